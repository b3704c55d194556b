//! Tables that ClickHouse derives from one with hidden columns.

use plumbline_proto::Code;
use plumbline_sql::{Hidden, HiddenColumns};
use plumbline_testkit::ClickHouse;

use super::{ask, job, login, shown};
use crate::{Config, Job, Scope, Warehouse};

const USERS: &str = "<users><wide><password>sesame</password><profile>default</profile>
    <grants><query>GRANT SELECT, dictGet ON crm.*</query><query>GRANT SHOW TABLES ON raw.copier</query></grants></wide>
    <narrow><password>sesame</password><profile>default</profile>
    <grants><query>GRANT SELECT ON crm.*</query></grants></narrow></users>";

/// Each statement works while nothing is hidden, and must be refused afterwards.
const REFUSED: &str = "SELECT email FROM everything
SELECT address FROM renamed
SELECT address FROM shouted
SELECT id FROM filtered
SELECT address FROM a_second_view
SELECT address FROM by_pattern
SELECT id FROM with_parameter(address = 'secret@example.com')
SELECT address FROM listed
SELECT email FROM listed
SELECT id FROM unknown
SELECT address FROM stored
SELECT address FROM target
SELECT address FROM copy
SELECT address FROM before_target
SELECT address FROM feeder
SELECT email FROM merged
SELECT shout FROM merged
SELECT * FROM buffered
SELECT 1 FROM aliased WHERE email = ''
SELECT email FROM by_function
SELECT email FROM lookup
SELECT dictGet('crm.lookup', 'email', 1)
SELECT buyer FROM orders
SELECT phone FROM staff_local
SELECT phone FROM staff_again
SELECT number FROM phones
SELECT 'secret@example.com' IN crm.target";

const ALLOWED: [(&str, &str); 9] = [
    ("SELECT * FROM clean", "1|Ada|desk@example.com"),
    ("SELECT * FROM firms", "1|desk@example.com"),
    ("SELECT * FROM counts", "Ada"),
    ("SELECT id FROM listed", "1"),
    ("SELECT count(*), max(id) FROM merged", "2|1"),
    ("SELECT id FROM buffered", "1"),
    ("SELECT name FROM aliased", "Ada"),
    ("SELECT id FROM orders", "1"),
    ("SELECT sum(id) FROM staff_again", "2"),
];

#[tokio::test]
async fn a_derived_table_hides_what_its_source_hides_or_is_refused() {
    let shards = ClickHouse::pair(USERS).await;
    for shard in &shards {
        shard.script(include_str!("derived.sql")).await;
    }
    let hosts = vec![shards[0].url()];
    let warehouse = Warehouse::new(Config { hosts, reader: login("wide"), ..Config::default() });
    let hidden = [("crm.people", "email"), ("crm.listed", "address"), ("crm.staff", "phone")];
    let hidden: Hidden = hidden.map(|(table, it)| (table.into(), HiddenColumns::new([it]))).into();
    let open = Job { tables: vec!["crm.*".into()], ..job() };
    let (job, mut wrong) = (Job { hidden: hidden.clone(), ..open.clone() }, Vec::new());
    for sql in REFUSED.lines() {
        if let Err(error) = ask(&warehouse, &open, sql).await {
            wrong.push(format!("{sql} fails with nothing hidden: {error}"));
        }
        match ask(&warehouse, &job, sql).await {
            Err(error) if error.code == Code::AccessDenied && error.message.contains("hidden") => {}
            other => wrong.push(format!("{sql} gives {other:?}")),
        }
    }
    for (sql, expected) in ALLOWED {
        let given = ask(&warehouse, &job, sql).await.map(|rows| shown(&rows));
        if given.as_deref() != Ok(expected) {
            wrong.push(format!("{sql} gives {given:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let described = warehouse.describe(&job, "buffered").await.unwrap();
    assert!(described.firsts().eq(["id"]));

    // The catalogue that was read a moment ago doesn't have this view.
    shards[0].sql("CREATE VIEW crm.fresh AS SELECT email AS address FROM crm.people").await;
    let refusal = ask(&warehouse, &job, "SELECT address FROM fresh").await.unwrap_err();
    assert!(refusal.message.contains("crm.fresh may read them from crm.people"), "{refusal}");

    let tables = ["crm.target", "crm.clean"].map(str::to_owned).into();
    let scope = Scope { tables: [(None, tables)].into(), hidden, ..Scope::default() };
    let warnings = warehouse.sources_within(&scope).await.remove(0).warnings.concat();
    let named = ["crm.target could", "crm.clean"];
    assert_eq!(named.map(|it| warnings.contains(it)), [true, false], "{warnings}");

    // This reader can't see the view that fills crm.copy.
    let hosts = vec![shards[0].url()];
    let narrow = Warehouse::new(Config { hosts, reader: login("narrow"), ..Config::default() });
    let refusal = ask(&narrow, &job, "SELECT address FROM copy").await.unwrap_err();
    assert!(refusal.message.contains("view raw.copier reads them"), "{refusal}");
    assert_eq!(shown(&ask(&narrow, &job, "SELECT name FROM people").await.unwrap()), "Ada");
}

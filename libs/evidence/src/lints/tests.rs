use plumbline_context::Context;
use plumbline_proto::{
    ColumnFacts, DeleteMarker, Merging, Receipt, ReceiptKind, Storage, TableFacts,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Lint, LintKind};

const TABLES: &[&str] = &[
    "{table: d.orders, grain: [id], metrics: [{name: revenue, expr: sum(total)}], joins: [{name: p, table: d.people, on: {email: email}}]}",
    "{table: d.lines, grain: [order_id, line], columns: {amount: Net.}}",
    "{table: d.items, grain: [shop, code]}",
    "{table: d.people, grain: [id]}",
    "{table: d.old, status: deprecated, use_instead: d.orders}",
    "{table: d.extra, status: supporting}",
    "{table: d.events, grain: [id], final: true}",
    "{table: d.payments, grain: [id], dedupe_latest: revision}",
    "{table: d.stock, grain: [at, code], time: at, snapshot: {entity: [code]}}",
    "{table: d.seats, grain: [day, seat], time: day, snapshot: {entity: [seat], kind: periodic}}",
    "{table: d.notes, joins: [{name: o, table: d.orders, on: {order_id: id}}]}",
    "{table: d.visits, grain: [id], filter: \"is_bot = 0 AND source != 'test'\"}",
    "{table: d.users}",
    "{table: d.tickets}",
    "{table: d.sharded}",
    "{table: d.ledger}",
    "{table: d.daily}",
    "{table: d.overview}",
];

/// What the sql-executor would say of the tables whose files say nothing.
fn storage(table: &str) -> Option<Storage> {
    let marker = |column: &str, by_engine| {
        vec![DeleteMarker {
            column: column.into(),
            live: format!("{column} = 0"),
            by_engine,
            marks_current: false,
        }]
    };
    let stored = |merging: Merging, version: &str| Storage {
        table: table.into(),
        merging: merging.into(),
        sorting_key: vec!["id".into()],
        version: version.into(),
        named_columns: "id ver x plan sign gone _deleted calls callers"
            .split(' ')
            .map(Into::into)
            .collect(),
        ..Storage::default()
    };
    let replacing = stored(Merging::Replacing, "ver");
    Some(match table {
        "d.users" => Storage {
            delete_markers: [marker("_deleted", false), marker("_op", false)].concat(),
            ..replacing
        },
        "d.tickets" => Storage { delete_markers: marker("gone", true), ..replacing },
        "d.sharded" => Storage { scattered: true, ..replacing },
        "d.ledger" => Storage { sign: "sign".into(), ..stored(Merging::Collapsing, "") },
        "d.daily" => Storage {
            combined: [("calls".into(), "sum".into()), ("callers".into(), "uniq".into())].into(),
            ..stored(Merging::Aggregating, "")
        },
        "d.overview" => Storage { unresolved: vec!["d.users".into()], ..stored(Merging::None, "") },
        _ => return None,
    })
}

fn lint(context: &Context, sql: &str, tables: &[String]) -> Vec<Lint> {
    crate::lint(context, &receipt(sql, tables), "")
}

fn receipt(sql: &str, tables: &[String]) -> Receipt {
    Receipt {
        kind: ReceiptKind::Sql.into(),
        sql: sql.into(),
        tables: tables.into(),
        storage: tables.iter().filter_map(|table| storage(table)).collect(),
        ..Receipt::default()
    }
}

fn context() -> Context {
    let tables =
        TABLES.iter().enumerate().map(|(n, text)| (format!("domains/a/tables/t{n}.yaml"), *text));
    let rest = [
        ("context.yaml", "format: 1"),
        ("domains/a/domain.yaml", "{description: Orders., owner: a}"),
    ];
    let files = tables.chain(rest.map(|(path, text)| (path.to_owned(), text)));
    Context::load(files.map(|(path, text)| (path, text.to_owned())).collect()).unwrap()
}

#[test]
fn each_statement_gets_the_lints_of_its_heading() {
    let (context, mut expected, mut wrong) = (context(), "", Vec::new());
    for line in include_str!("cases.sql").lines().skip(1).filter(|line| !line.is_empty()) {
        if let Some(heading) = line.strip_prefix("-- ") {
            expected = heading;
            continue;
        }
        let names = context.tables().map(|(_, table)| table.table.clone());
        let tables: Vec<_> = names.filter(|name| line.contains(&name[2..])).collect();
        let kinds: Vec<_> = lint(&context, line, &tables).iter().map(|lint| lint.kind).collect();
        if format!("{kinds:?}") != expected {
            wrong.push(format!("{line} gave {kinds:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_lint_says_what_to_write_and_how_much_it_matters() {
    let lints = lint(&context(), "SELECT count() FROM d.old", &["d.old".into()]);
    assert_eq!(lints[0].message, "d.old is deprecated. Use d.orders.");
    assert!(lints[0].kind.makes_result_wrong());
    assert!(!LintKind::NotAuthoritative.makes_result_wrong());
}

#[test]
fn the_wording_says_what_a_bare_count_of_a_join_counts() {
    let sql = "SELECT count() FROM d.orders o JOIN d.lines l ON l.order_id = o.id";
    let (context, receipt) = (context(), receipt(sql, &["d.orders".into(), "d.lines".into()]));
    for (wording, expected) in [
        ("How many orders had a line?", &[LintKind::FanOut][..]),
        ("There were 12 paid orders.", &[LintKind::FanOut]),
        ("There were 12 order lines.", &[]),
        ("It is 12.", &[LintKind::MaybeFanOut]),
    ] {
        let lints = crate::lint(&context, &receipt, wording);
        assert_eq!(lints.iter().map(|it| it.kind).collect::<Vec<_>>(), expected, "{wording}");
    }
}

#[test]
fn the_tables_columns_settle_whose_an_unqualified_one_is() {
    let sql = "SELECT sum(weight) FROM d.orders o JOIN d.lines l ON l.order_id = o.id";
    let lints = |columns: Option<&[&str]>| {
        let facts = columns.map(|names| TableFacts {
            storage: Some(Storage { table: "d.orders".into(), ..Storage::default() }),
            columns: names
                .iter()
                .map(|it| ColumnFacts { name: (*it).into(), ..Default::default() })
                .collect(),
            ..TableFacts::default()
        });
        let storage =
            facts.and_then(|facts| plumbline_sql::storage(&facts, sql)).into_iter().collect();
        let receipt = Receipt { storage, ..receipt(sql, &["d.orders".into(), "d.lines".into()]) };
        crate::lint(&context(), &receipt, "")
    };
    assert!(lints(None)[0].message.contains("If weight is a column of d.lines"));
    assert_eq!(lints(Some(&["id"])), []);
    assert!(!lints(Some(&["id", "weight"]))[0].message.contains("If weight"));
}

#[test]
fn the_right_answers_of_the_question_banks_are_not_called_wrong() {
    let folders = ["context-repo", "tests/real/onchain/context"];
    assert!(folders.map(right_answers_that_pass).iter().sum::<usize>() > 150);
}

fn right_answers_that_pass(folder: &str) -> usize {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let context = Context::load(plumbline_context::read_folder(&root).unwrap()).unwrap();
    let questions = context.domains.values().flat_map(|domain| &domain.questions);
    let statements: Vec<_> = questions.filter_map(|question| question.sql.as_deref()).collect();
    let mut wrong = Vec::new();
    for sql in &statements {
        let names = context.tables().map(|(_, table)| table.table.clone());
        let tables: Vec<_> = names.filter(|name| sql.contains(name)).collect();
        let lints = lint(&context, sql, &tables).into_iter();
        wrong.extend(
            lints.filter(|lint| lint.kind.makes_result_wrong()).map(|lint| (sql, lint.message)),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    statements.len()
}

#[test]
fn ctes_that_double_at_each_step_are_followed_in_bounded_work() {
    let step = |n: usize| format!(", c{} AS (SELECT a.v + b.v AS v FROM c{n} a, c{n} b)", n + 1);
    let steps = String::from_iter((0..200).map(step));
    let sql = |first: &str| format!("WITH c0 AS ({first}){steps} SELECT sum(v) FROM c200");
    assert_eq!(lint(&context(), &sql("SELECT 1 AS v"), &[]), []);
    let lints = lint(&context(), &sql("SELECT amount AS v FROM d.lines"), &["d.lines".into()]);
    assert_eq!(lints[0].kind, LintKind::TooComplex);
}

#[test]
fn any_jumble_of_sql_can_be_linted() {
    const WORDS: &str = "SELECT FROM WITH AS JOIN ON USING WHERE GROUP BY ALL UNION DISTINCT CASE WHEN THEN \
        ELSE END IN AND ARRAY LIMIT OVER HAVING ORDER PARTITION DESC FINAL OR row_number argMax arrayJoin \
        sum if count d.stock d.lines x at 1 0 'é' * , , . = ? : -> ;";
    let word = proptest::sample::select(Vec::from_iter(WORDS.split(' '))).prop_map(str::to_owned);
    let group = word.prop_recursive(3, 30, 6, |inner| {
        proptest::collection::vec(inner, 0..6).prop_map(|words| format!("({})", words.join(" ")))
    });
    let (context, tables) = (context(), ["d.stock".to_owned(), "d.lines".to_owned()]);
    let seeded = Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::with_cases(1500)
    };
    proptest!(seeded, |(words in proptest::collection::vec(group, 0..14))| {
        let lints = lint(&context, &format!("SELECT {}", words.join(" ")), &tables);
        prop_assert!(lints.iter().all(|lint| !lint.message.is_empty()));
    });
}

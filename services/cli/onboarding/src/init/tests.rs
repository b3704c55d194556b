//! The steps that need no warehouse. tests/drafts has those that do.

use std::fs;

use plumbline_context::{Context, Status, Table};
use serde_json::json;

use super::catalogue::{Column, Found};
use super::dbt::Manifest;
use super::layout::Draft;
use super::links::{Evidence, Verdict, judge};
use super::model::Proposal;
use super::names::Words;
use super::survey::{Matches, Range};
use super::{authority, study};

/// Columns are written `name:Type`.
fn found(name: &str, engine: &str, columns: &[&str]) -> Found {
    let column = |text: &&str| text.split_once(':').map(|(name, kind)| Column::new(name, kind));
    let (database, name) = name.split_once('.').unwrap();
    Found {
        database: database.into(),
        name: name.into(),
        engine: engine.split('(').next().unwrap().into(),
        engine_full: engine.into(),
        columns: columns.iter().filter_map(column).collect(),
        ..Found::default()
    }
}

fn studied(found: &[Found]) -> Vec<Found> {
    let mut all = found.to_vec();
    study::read(&mut all);
    authority::decide(&mut all);
    all
}

fn drafted(found: &[Found]) -> Context {
    Context::load(Draft::new(&studied(found), None, None).files().unwrap()).unwrap()
}

fn table<'a>(context: &'a Context, name: &str) -> &'a Table {
    context.table(name).unwrap().1
}

fn metrics(table: &Table) -> Vec<String> {
    let all = table.metrics.iter();
    all.map(|metric| format!("{} = {}", metric.name, metric.expr.as_ref().unwrap())).collect()
}

fn orders() -> Found {
    let columns = [
        "id:UInt64",
        "customerID:UInt32",
        "updated_at:DateTime",
        "shipped_at:Nullable(DateTime64(3))",
        "ordered_at:DateTime('UTC')",
        "country:String",
        "note:String",
        "is_gift:UInt8",
        "Net Total:Decimal(18, 2)",
        "tax_usd_cents:Int64",
        "unit_price:Float64",
        "version:UInt32",
        "raw:UInt256",
        "tags:Array(String)",
    ];
    let mut orders = found("shop.fct_orders", "ReplicatedReplacingMergeTree(version)", &columns);
    (orders.keys.id, orders.keys.grain) = (Some("id".into()), vec!["id".into()]);
    orders
}

#[test]
fn keys_types_and_names_shape_a_draft() {
    let context = drafted(&[orders()]);
    let orders = table(&context, "shop.fct_orders");
    assert_eq!((orders.time.as_deref(), orders.use_final), (Some("ordered_at"), true));
    let dimensions = orders.dimensions.iter().map(|it| (&*it.name, it.identifier));
    assert_eq!(
        dimensions.collect::<Vec<_>>(),
        [
            ("order_id", true),
            ("customer_id", true),
            ("country", false),
            ("is_gift", false),
            ("tags", false)
        ]
    );
    assert_eq!(
        metrics(orders),
        [
            "orders = count()",
            "unique_customers = uniqExact(customerID)",
            "net_total = sum(`Net Total`)",
            "tax_usd = sum(tax_usd)",
            "average_unit_price = avg(unit_price)",
        ]
    );
    assert_eq!(
        (&*orders.amounts[0].decimals, orders.metrics[3].unit.as_deref()),
        ("2", Some("USD"))
    );
    assert!(orders.metrics.iter().all(|metric| metric.draft));
}

#[test]
fn prefixes_abbreviations_and_joined_words_are_read() {
    let all = studied(&[
        found("a.tb_supplier", "Log", &["s_suppkey:Int8", "s_acctbal:Int8"]),
        found(
            "a.xyOrders",
            "Log",
            &[
                "oOrdQty:Int8",
                "oCustkey:Int8",
                "oShipdate:Date",
                "oMonkey:Int8",
                "oUsername:String",
            ],
        ),
        found("b.sums", "Log", &["total_in:Int8", "total_out:Int8"]),
    ]);
    let words = all.iter().flat_map(|it| &it.columns).map(|it| it.words.spoken());
    assert_eq!(
        words.collect::<Vec<_>>().join(", "),
        "supp key, acctbal, order quantity, customer key, ship date, monkey, username, total in, total out"
    );
    for (one, many) in [
        ("address", "addresses"),
        ("status", "statuses"),
        ("warehouse", "warehouses"),
        ("company", "companies"),
        ("day", "days"),
        ("salesperson", "salespeople"),
    ] {
        assert_eq!(
            [Words::of(many).singular().slug(), Words::of(one).plural().slug()],
            [one, many]
        );
    }
}

#[test]
fn secrets_and_contact_details_are_hidden_and_their_lookalikes_are_not() {
    let private = [
        "passwordHash:String",
        "api_key:String",
        "work_email:String",
        "phone_number:UInt64",
        "address2:String",
        "last_ip:String",
        "peer:IPv4",
        "date_of_birth:Date",
    ];
    let public = [
        "email_verified:Bool",
        "has_phone:UInt8",
        "email_campaign:String",
        "token:String",
        "token_address:FixedString(42)",
        "last_email:DateTime",
        "city:String",
    ];
    let context = drafted(&[found("crm.people", "Log", &[&private[..], &public].concat())]);
    assert_eq!(
        table(&context, "crm.people").hidden_columns,
        private.map(|it| it.split(':').next().unwrap())
    );
}

#[test]
fn weaker_evidence_needs_more_of_the_rows() {
    let numbered = |reach| Some(Range { density: 1.0, reach, offset: 0.0 });
    for (evidence, matched_keys, range, verdict) in [
        (Evidence::Name, 92, numbered(0.01), Verdict::Holds),
        (Evidence::Name, 60, numbered(1.0), Verdict::Fails),
        (Evidence::Declared, 60, numbered(1.0), Verdict::Holds),
        (Evidence::Hint, 100, numbered(0.1), Verdict::MayBeChance),
        (Evidence::Hint, 100, numbered(0.9), Verdict::Holds),
        (Evidence::Values, 100, numbered(1.0), Verdict::MayBeChance),
        (Evidence::Values, 100, None, Verdict::Holds),
        (Evidence::Values, 92, None, Verdict::Fails),
    ] {
        let found =
            Matches { rows: 100, matched_rows: matched_keys, keys: 100, matched_keys, range };
        assert_eq!(judge(evidence, &found), verdict, "{evidence:?} {found:?}");
    }
}

#[test]
fn a_comment_gives_the_meanings_of_numbers() {
    let labels = |comment: &str| {
        let labels = Column { comment: comment.into(), ..Column::new("c", "Int8") }.labels();
        labels
            .iter()
            .map(|(number, label)| format!("{number}={label}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(labels("State: 0 for new, 1 = on hold; -1: lost."), "0=new 1=on hold -1=lost");
    assert_eq!(labels("From 1-5, in steps of 1"), "");
    assert_eq!(labels("Ünï 9é, -, 99999999999999999999 = x"), "");
}

#[test]
fn copies_and_shards_get_no_metrics() {
    let front = Found {
        columns: orders().columns,
        ..found("shop.orders", "Distributed('main', 'shop', 'fct_orders', rand())", &[])
    };
    let context = drafted(&[orders(), front, found("shop.orders_old", "Log", &["total:UInt8"])]);
    for name in ["shop.fct_orders", "shop.orders_old"] {
        let table = table(&context, name);
        assert_eq!((table.status, table.metrics.len()), (Status::Supporting, 0));
    }
    assert_eq!(table(&context, "shop.orders").status, Status::Authoritative);
}

#[test]
fn a_time_that_is_not_the_events_is_not_guessed() {
    let context =
        drafted(&[found("crm.people", "Log", &["expires_on:Date", "updated_at:DateTime"])]);
    assert_eq!(table(&context, "crm.people").time, None);
}

#[test]
fn a_name_that_tables_share_is_given_to_neither() {
    let tables = ["shop.bills", "shop.refunds", "eu.bills"]
        .map(|name| found(name, "Log", &["amount:Float64"]));
    let context = drafted(&tables);
    assert_eq!(metrics(table(&context, "shop.refunds"))[1], "refund_amount = sum(amount)");
    assert_eq!(metrics(table(&context, "eu.bills"))[0], "eu_bills = count()");
    assert_eq!(context.domains.keys().collect::<Vec<_>>(), ["eu", "shop"]);
}

#[test]
fn odd_names_and_comments_stay_text_and_stay_in_the_folder() {
    let mut odd = found(
        "2024 Données.Ventes /été",
        "Log",
        &["Région:String", "a`b:Int8", "null:Int8", "数量:Int8"],
    );
    odd.comment = "yes: \"no\"\n# - {x}\n".into();
    odd.sorting_key = "a\ntable: other.table".into();
    let context = drafted(std::slice::from_ref(&odd));
    let table = table(&context, &odd.full_name());
    assert_eq!(table.description.trim(), odd.comment.trim());
    assert_eq!(table.file, "domains/n2024_donnes/tables/ventes_été.yaml");
    assert!(metrics(table).contains(&"average_a_b = avg(`a\\`b`)".to_owned()));
}

#[test]
fn a_second_draft_adds_only_new_tables() {
    let first = drafted(&[orders()]);
    let old = Found { is_described: true, ..orders() };
    let all = studied(&[old, found("shop.returns", "Log", &["net_total:Float64"])]);
    let added = Draft::new(&all, None, Some(&first)).files().unwrap();
    assert_eq!(added.keys().collect::<Vec<_>>(), ["domains/shop/tables/returns.yaml"]);
    assert!(added.values().all(|text| text.contains("name: return_net_total")));
}

#[test]
fn a_model_cannot_replace_a_comment_give_a_word_two_meanings_or_lose_a_table() {
    let refunds =
        Found { comment: "Ours.".into(), ..found("shop.refunds", "Log", &["fee:Float64"]) };
    let all = studied(&[orders(), refunds]);
    let proposal = json!({
        "tables": {
            "shop.refunds": {"description": "Theirs.", "synonyms": {"fee": ["Net total", "order", "charge\ntable: x"], "gone": ["a"]}},
            "shop.fct_orders": {"synonyms": {"country": ["market", "tags", "Market"]}}},
        "domains": {"sales": {"description": "Sales.", "tables": ["shop.refunds"]}, "../up": {"description": "Up.", "tables": ["shop.fct_orders"]}}
    });
    let mut draft = Draft::new(&all, None, None);
    serde_json::from_value::<Proposal>(proposal).unwrap().apply(&mut draft, true);
    let context = Context::load(draft.files().unwrap()).unwrap();
    let refunds = table(&context, "shop.refunds");
    assert_eq!(
        (&*refunds.description, &refunds.metrics[1].synonyms[..]),
        ("Ours.", &["charge table: x".to_owned()][..])
    );
    assert_eq!(
        table(&context, "shop.fct_orders").dimension("country").unwrap().synonyms,
        ["market"]
    );
    assert_eq!(
        (context.domains.keys().collect::<Vec<_>>(), context.warnings.len()),
        (vec![&"shop".to_owned()], 0)
    );
}

#[test]
fn dbt_describes_models_by_alias_and_sources_by_identifier() {
    let manifest = json!({
        "nodes": {
            "model.p.o": {"resource_type": "model", "schema": "dev", "name": "o", "alias": "fct_orders",
                "description": "One row per order.", "columns": {"COUNTRY": {"description": "Shipped to."}}},
            "test.p.t": {"resource_type": "test", "schema": "shop", "name": "fct_orders", "description": "A test."}},
        "sources": {"source.p.v": {"resource_type": "source", "schema": "web", "name": "v", "identifier": "visits", "description": "Raw."}}
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("\u{feff}{manifest}")).unwrap();
    let mut tables = [
        orders(),
        found("web.visits", "Log", &["n:Int8"]),
        found("app.visits", "Log", &["n:Int8"]),
    ];
    assert_eq!(Manifest::read(file.path()).unwrap().describe(&mut tables), 2);
    assert_eq!(tables.each_ref().map(|table| &*table.comment), ["One row per order.", "Raw.", ""]);
    assert_eq!(table(&drafted(&tables), "shop.fct_orders").columns["country"], "Shipped to.");

    fs::write(&file, "{}").unwrap();
    assert!(
        Manifest::read(file.path()).err().unwrap().to_string().contains("isn't a dbt manifest")
    );
}

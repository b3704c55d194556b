use std::fs;

use plumbline_context::{Context, Status, Table};
use serde_json::json;

use crate::init::catalogue::{Column, Found};
use crate::init::dbt::Manifest;
use crate::init::layout::draft;

/// Columns are written `name:Type`, or `name:Type:distinct`.
fn found(name: &str, engine: &str, columns: &[&str]) -> Found {
    let column = |text: &&str| {
        let parts: Vec<_> = text.split(':').collect();
        let distinct = parts.get(2).map(|count| count.parse().unwrap());
        Column { name: parts[0].into(), r#type: parts[1].into(), distinct, ..Column::default() }
    };
    let (database, name) = name.split_once('.').unwrap();
    Found {
        database: database.into(),
        name: name.into(),
        engine: engine.split('(').next().unwrap().into(),
        engine_full: engine.into(),
        columns: columns.iter().map(column).collect(),
        sampled: 1000,
        ..Found::default()
    }
}

fn drafted(found: &[Found]) -> Context {
    Context::load(draft(found, None, None).unwrap()).unwrap()
}

fn table<'a>(context: &'a Context, name: &str) -> &'a Table {
    context.table(name).unwrap().1
}

fn metrics(table: &Table) -> Vec<String> {
    table
        .metrics
        .iter()
        .map(|metric| format!("{} = {}", metric.name, metric.expr.as_ref().unwrap()))
        .collect()
}

fn orders() -> Found {
    let columns = [
        "id:UInt64",
        "customerID:UInt32",
        "updated_at:DateTime",
        "shipped_at:Nullable(DateTime64(3))",
        "ordered_at:DateTime('UTC')",
        "country:String:40",
        "note:String:900",
        "channel:LowCardinality(Nullable(String))",
        "is_gift:UInt8",
        "Net Total:Decimal(18, 2)",
        "unit_price:Float64",
        "version:UInt32",
        "raw:UInt256",
        "tags:Array(String)",
    ];
    Found {
        sorting_key: "country, id".into(),
        partition_key: "toYYYYMM(ordered_at)".into(),
        ..found("shop.fct_orders", "ReplicatedReplacingMergeTree(version)", &columns)
    }
}

#[test]
fn keys_types_and_names_shape_a_draft() {
    let context = drafted(&[orders()]);
    let orders = table(&context, "shop.fct_orders");
    assert_eq!((orders.time.as_deref(), orders.use_final), (Some("ordered_at"), true));
    assert_eq!(orders.grain, ["country", "id"]);
    let dimensions: Vec<_> =
        orders.dimensions.iter().map(|it| (&*it.name, it.identifier)).collect();
    assert_eq!(
        dimensions,
        [
            ("id", true),
            ("customer_id", true),
            ("country", false),
            ("channel", false),
            ("is_gift", false)
        ]
    );
    assert_eq!(
        metrics(orders),
        [
            "orders = count()",
            "unique_customer = uniqExact(customerID)",
            "net_total = sum(`Net Total`)",
            "average_net_total = avg(`Net Total`)",
            "average_unit_price = avg(unit_price)",
        ]
    );
    assert!(orders.metrics.iter().all(|metric| metric.draft));
}

#[test]
fn copies_and_shards_get_no_metrics() {
    let front = Found {
        columns: orders().columns,
        ..found("shop.orders", "Distributed('main', 'shop', 'fct_orders', rand())", &[])
    };
    let context = drafted(&[orders(), front, found("shop.orders_old", "Log", &["total:UInt8"])]);
    for name in ["shop.fct_orders", "shop.orders_old"] {
        assert_eq!(
            (table(&context, name).status, table(&context, name).metrics.len()),
            (Status::Supporting, 0)
        );
    }
    let front = table(&context, "shop.orders");
    assert_eq!((front.use_final, front.time.as_deref()), (true, Some("ordered_at")));
}

#[test]
fn a_time_that_is_not_the_events_is_not_guessed() {
    let context =
        drafted(&[found("crm.people", "Log", &["birth_date:Date", "updated_at:DateTime"])]);
    assert_eq!(table(&context, "crm.people").time, None);
}

#[test]
fn a_name_that_tables_share_is_given_to_neither() {
    let tables = ["shop.bills", "shop.refunds", "eu.bills"]
        .map(|name| found(name, "Log", &["amount:Float64"]));
    let context = drafted(&tables);
    assert_eq!(metrics(table(&context, "shop.refunds"))[1], "refunds_amount = sum(amount)");
    assert_eq!(metrics(table(&context, "eu.bills"))[0], "eu_bills = count()");
    assert_eq!(context.domains.keys().collect::<Vec<_>>(), ["eu", "shop"]);
}

#[test]
fn odd_names_and_comments_stay_text_and_stay_in_the_folder() {
    let mut odd = found(
        "2024 Données.Ventes /été",
        "Log",
        &["Région:String:3", "a`b:Int8", "null:Int8", "数量:Int8"],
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
    let more = [orders(), found("shop.returns", "Log", &["net_total:Float64"])];
    let added = draft(&more, None, Some(&first)).unwrap();
    assert_eq!(added.keys().collect::<Vec<_>>(), ["domains/shop/tables/returns.yaml"]);
    assert!(added.values().all(|text| text.contains("name: returns_net_total")));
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

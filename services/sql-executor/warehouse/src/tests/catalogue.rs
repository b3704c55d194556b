use plumbline_proto::{Code, Column, row};

use super::{job, reader, server, shown};
use crate::catalogue::join;
use crate::{Job, Rows};

#[tokio::test]
async fn a_table_is_described() {
    let warehouse = reader("strict").await;
    let described = warehouse.describe(&job(), "orders").await.unwrap();
    assert_eq!(
        shown(&described),
        "id|UInt64|The key.\ntotal|Decimal(18, 2)|\nchannel|LowCardinality(String)|"
    );
    assert_eq!(
        warehouse.describe(&job(), "shop.hidden").await.unwrap_err().code,
        Code::TableNotAllowed
    );
}

#[tokio::test]
async fn the_catalogue_lists_what_the_reader_can_see() {
    let catalogue = shown(&reader("strict").await.catalogue(&job(), &[]).await.unwrap());
    assert!(catalogue.lines().all(|line| line.starts_with("shop|")), "{catalogue}");
    assert!(catalogue.contains("|One row per order.|id||50000|id|UInt64|The key."), "{catalogue}");
}

#[tokio::test]
async fn every_column_of_a_wide_table_is_described() {
    let columns: Vec<_> = (0..1500).map(|n| format!("c{n} UInt8")).collect();
    server()
        .await
        .sql(&format!("CREATE TABLE private.wide ({}) ENGINE = Null", columns.join(", ")))
        .await;
    let job = Job { tables: vec!["private.*".into()], ..job() };
    assert_eq!(reader("full").await.describe(&job, "private.wide").await.unwrap().rows.len(), 1500);
}

#[test]
fn a_field_that_the_server_lacks_is_null() {
    let rows = |names: &str, cells: &str| Rows {
        columns: names
            .split(' ')
            .map(|name| Column { name: name.into(), r#type: String::new() })
            .collect(),
        rows: vec![row(cells.split(' ').map(Some))],
        ..Rows::default()
    };
    let joined = join(
        &rows("database name engine", "d t Log"),
        rows("database table name type", "d t x Int8"),
    );
    assert_eq!(shown(&joined), "d|t|Log|NULL|NULL|NULL|NULL|NULL|x|Int8|NULL");
}

//! The decisions, on model-written cases. `tests/drift.rs` runs the whole on real servers.

mod board;
mod data;
mod schema;

use plumbline_catalog::Catalog;
use plumbline_context::Files;

use crate::watched_table::WatchedTable;

const ORDERS: &str = "domains/sales/tables/orders.yaml";

fn context_with(orders: &str) -> Catalog {
    let files = [
        ("context.yaml", "format: 1"),
        ("domains/sales/domain.yaml", "{description: Orders., owner: sales-data}"),
        ("domains/sales/tables/shops.yaml", "table: s.shops"),
        (ORDERS, orders),
    ];
    let files = files.map(|(path, text)| (path.to_owned(), text.to_owned()));
    Catalog::load(Files::from(files), "plumbline").unwrap()
}

fn context() -> Catalog {
    context_with(include_str!("orders.yaml"))
}

fn orders(context: &Catalog) -> WatchedTable<'_> {
    WatchedTable::find(context, "s.orders").unwrap()
}

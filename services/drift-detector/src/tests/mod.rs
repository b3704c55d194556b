//! The decisions, on model-written cases. `tests/drift.rs` runs the whole on real servers.

mod board;
mod data;
mod schema;

use plumbline_context::{Context, Files};

use crate::watched_table::WatchedTable;

const ORDERS: &str = "domains/sales/tables/orders.yaml";

fn context_with(orders: &str) -> Context {
    let files = [
        ("context.yaml", "format: 1"),
        ("domains/sales/domain.yaml", "{description: Orders., owner: sales-data}"),
        ("domains/sales/tables/shops.yaml", "table: s.shops"),
        (ORDERS, orders),
    ];
    let files = files.map(|(path, text)| (path.to_owned(), text.to_owned()));
    Context::load(Files::from(files)).unwrap()
}

fn context() -> Context {
    context_with(include_str!("orders.yaml"))
}

fn orders(context: &Context) -> WatchedTable<'_> {
    WatchedTable::find(context, "s.orders").unwrap()
}

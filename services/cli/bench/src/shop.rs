//! The benchmark's warehouse, context and questions. All of it is synthetic.

use std::collections::BTreeMap;

pub const ROWS: usize = 5_000;
pub const GOVERNED: &str = "order count by country";
/// The parser can do nothing with this one, so it goes straight to the models.
pub const OPEN: &str = "Which market would lead if we ignored ticket";
/// The parser finds a metric here, and looks for the rest among the values before it gives up.
pub const NEARLY_GOVERNED: &str = "order count by country zorp";
/// What the model says of [`grouped_count`]. The critic must trace it.
pub const FINDING: &str = "DE leads, with 1,250 orders.";

pub const USERS: &str = "<roles>
    <clerk><grants><query>GRANT SELECT ON shop.*</query></grants></clerk>
    <manager><grants><query>GRANT SELECT ON shop.*</query></grants></manager>
  </roles><users>
    <by_role><password>{password}</password><profile>default</profile>
        <grants><query>GRANT clerk, manager</query></grants><databases><shop><visits>
        <filter>country != 'DE' OR has(currentRoles(), 'manager')</filter></visits></shop></databases></by_role>
    <reader><password>{password}</password><profile>default</profile>
        <grants><query>GRANT SELECT ON shop.*</query></grants></reader>
    <writer><password>{password}</password><profile>default</profile><grants>
        <query>GRANT CREATE DATABASE, CREATE TABLE, INSERT, SELECT ON plumbline.*</query>
        <query>GRANT TABLE ENGINE ON MergeTree, TABLE ENGINE ON ReplacingMergeTree</query>
    </grants></writer>
</users>";

/// A statement that no other `n` gives, with the same result for all.
pub fn grouped_count(n: usize) -> String {
    format!(
        "SELECT country, count() AS orders FROM shop.orders WHERE order_id != {} \
         GROUP BY country ORDER BY orders DESC, country",
        ROWS + n
    )
}

pub fn create(table: &str, rows: usize) -> String {
    format!(
        "CREATE TABLE shop.{table} ENGINE = MergeTree ORDER BY order_id AS SELECT number AS order_id, \
         toDateTime('2025-01-01') + number * 60 AS ordered_at, \
         ['DE', 'DE', 'FR', 'ES', 'IT', 'NL', 'PL', 'SE'][number % 8 + 1] AS country, \
         toDecimal64(number % 997, 2) AS total FROM numbers({rows})"
    )
}

pub fn table_file(domain: &str, name: &str, metric: &str) -> (String, String) {
    let text = format!(
        "table: shop.{name}\ndescription: One row for each of the {name}.\ngrain: [order_id]\n\
         time: ordered_at\ndimensions: [{{name: country}}]\nmetrics:\n\
         - {{name: {metric}_count, expr: count()}}\n\
         - {{name: {metric}_value, expr: sum(total), unit: EUR}}\n"
    );
    (format!("domains/{domain}/tables/{name}.yaml"), text)
}

pub fn domain_file(name: &str, about: &str) -> (String, String) {
    (format!("domains/{name}/domain.yaml"), format!("description: {about}\nowner: {name}\n"))
}

/// Two domains, so that the router has a choice to make, and `more` tables beside the orders.
pub fn context(more: &[String]) -> BTreeMap<String, String> {
    let files = [
        ("context.yaml".to_owned(), "format: 1\n".to_owned()),
        domain_file("sales", "Orders and their value."),
        domain_file("stock", "Parcels in the warehouse."),
        table_file("sales", "orders", "order"),
        table_file("stock", "parcels", "parcel"),
    ];
    files.into_iter().chain(more.iter().map(|name| table_file("sales", name, name))).collect()
}

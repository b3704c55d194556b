use plumbline_bus::Recalled;
use plumbline_context::{Context, Status};
use plumbline_proto::Proposal;

use super::{BANK, ORDERS, context, edited, files};
use crate::fix::{Rename, authority, definition, words};
use crate::{changes, patch_rules};

/// The lines that a rename changes, which must keep to the limits.
fn renamed(rename: Rename) -> Vec<String> {
    let patch = rename.patch(&context()).unwrap();
    let (before, after) = (files(), &patch.files);
    let loaded = Context::load(after.clone()).unwrap();
    assert_eq!(patch_rules::in_files(&context(), &loaded, "sales", &patch), [""; 0]);
    let lines = before.iter().flat_map(|(path, text)| text.lines().zip(after[path].lines()));
    lines.filter(|(old, new)| old != new).map(|(_, new)| new.trim().to_owned()).collect()
}

fn column(table: &str, from: &str, to: &str) -> Vec<String> {
    renamed(Rename::Column { table: table.into(), from: from.into(), to: to.into() })
}

#[test]
fn a_column_is_renamed_in_sql_but_not_in_comments_texts_or_other_tables() {
    let expected = [
        "SELECT sum(o.gross) -- the total",
        "gross: The total, with tax.",
        "expr: sum(gross)  # Not the net total.",
        "gross > 0 AND",
        "- {column: gross, min: 0}",
    ];
    assert_eq!(column("shop.orders", "total", "gross"), expected);
}

#[test]
fn a_dimension_keeps_its_name_and_joins_follow() {
    let dimension = "- {name: country, expr: \"`ship to`\"}  # As shipped.";
    assert_eq!(column("shop.orders", "country", "ship to"), [dimension]);
    assert_eq!(column("shop.buyers", "tier", "level"), ["- {name: tier, expr: buyer.level}"]);
    let join = "- {name: buyer, table: shop.buyers, on: {buyer_id: uid}}";
    assert_eq!(column("shop.buyers", "id", "uid"), ["grain: [uid]", join]);
}

#[test]
fn a_table_is_renamed_wherever_it_is_named() {
    let lines = renamed(Rename::Table { from: "shop.orders".into(), to: "store.sales".into() });
    assert_eq!(lines, ["FROM store.sales AS o", "use_instead: store.sales", "table: store.sales"]);
}

#[test]
fn a_new_authority_gains_the_metric_its_parts_and_the_dimensions_that_fit() {
    let before = context();
    let [wrong, right] = ["shop.orders", "shop.archive"].map(|it| before.table(it).unwrap().1);
    let columns = ["day", "country", "total", "note"].map(String::from);
    let patch = authority::patch(&before, wrong, right, &["basket"], &columns).unwrap();
    let after = Context::load(patch.files).unwrap();
    let archive = after.table("shop.archive").unwrap().1;
    assert_eq!((archive.status, archive.time.as_deref()), (Status::Authoritative, Some("day")));
    assert_eq!((archive.metrics.len(), archive.dimensions.len()), (3, 1));
    assert_eq!(changes::metrics(&before, &after, "sales"), ["basket", "orders", "revenue"]);
}

#[test]
fn a_definition_leaves_out_the_questions_own_period_and_values() {
    let context = context();
    let read = |sql| {
        let found = definition::from_sql(
            context.table("shop.orders").unwrap().1,
            "orders",
            sql,
            "country = 'Peru'",
        );
        found.map(|it| format!("{} if {}", it.expr, it.filter.unwrap_or_default()))
    };
    let sql = "SELECT country, uniqExact(id) AS n FROM shop.orders WHERE day BETWEEN '2026-01-01' AND '2026-01-31' \
               AND country = 'Peru' AND (state = 'paid' OR total = 0) GROUP BY country";
    assert_eq!(read(sql).unwrap(), "uniqExact(id) if (state = 'paid' OR total = 0)");
    for sql in [
        "",
        "SELECT count(), sum(total) FROM shop.orders",
        "SELECT count() FROM shop.orders JOIN shop.buyers USING id",
        "SELECT count() FROM shop.orders WHERE paid_at >= '2026-01-01'",
        "SELECT count() FROM shop.orders WHERE paid_at > now() - 7",
    ] {
        assert_eq!(read(sql), None, "{sql}");
    }
}

#[test]
fn a_synonym_must_be_a_word_of_the_question_for_something_known() {
    let context = context();
    let title = |text| {
        let patch =
            words::synonym(&context, &context.domains["sales"], "Gross takings by market?", text);
        patch.map(|patch| patch.unwrap().title)
    };
    assert_eq!(
        title("No, by \"gross takings\" I mean revenue.").unwrap(),
        "Add \"gross takings\" as a word for revenue"
    );
    assert_eq!(
        title("by market I meant the country").unwrap(),
        "Add \"market\" as a word for country"
    );
    for text in ["turnover means revenue", "takings means profit", "takings means revenue less tax"]
    {
        assert_eq!(title(text), None, "{text}");
    }
}

#[test]
fn a_changed_definition_recalls_what_is_computed_from_it_and_a_reworded_one_nothing() {
    let recalled =
        |old, new| changes::recalled(&Proposal::default(), &context(), &edited(ORDERS, old, new));
    let metrics =
        ["shop.orders.orders", "shop.orders.basket"].map(|it| Recalled::Metric(it.into()));
    assert_eq!(recalled("count()", "uniqExact(id)"), metrics);
    assert_eq!(recalled("buyer.tier", "buyer.id"), [Recalled::Subset("shop.orders.tier".into())]);
    assert_eq!(recalled("name: orders,", "name: orders, synonyms: [sales],"), []);
    assert!(changes::is_prose(&context(), &edited(ORDERS, "with tax", "without tax")));
    assert!(
        changes::gold(&context(), &edited(BANK, "o.total", "o.net"))[0].after.contains("o.net")
    );
}

//! Each mistake is reported on its line, with its fix.

use super::*;

fn problems(changes: &[(&str, &str)]) -> Vec<String> {
    let problems = Context::load(repo(changes)).err().into_iter().flat_map(|all| all.0);
    problems.map(|problem| problem.to_string()).collect()
}

/// Each text has one problem, which is on its last line.
fn each_is_reported(file: &str, head: &str, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(text, words)| {
        let text = format!("{head}{text}");
        let (found, place) =
            (problems(&[(file, &text)]), format!("{file}:{}: ", text.lines().count()));
        let is_right =
            matches!(&found[..], [one] if one.starts_with(&place) && one.contains(words));
        (!is_right).then(|| format!("{text}\nlacks {words}: {found:?}\n"))
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn mistakes_in_a_table() {
    let cases = [
        ("metrcs: []", "Did you mean `metrics`?"),
        ("status: main", "Use one of `authoritative`, `supporting`, `deprecated`."),
        ("grain: id", "must be a list"),
        ("grain: null", "`[]`"),
        ("final: maybe", "`true` or `false`"),
        ("description: One: row", "put quotes"),
        ("time: a\ntime: b", "Keep one"),
        ("record:\n\tnames: []", "Indent with spaces"),
        ("status: deprecated", "Add `use_instead"),
        ("status: deprecated\nuse_instead: shop.new", "No file describes"),
        ("dedupe_latest: version", "Add `grain`"),
        ("snapshot: {entity: [id]}", "Add `time`"),
        ("time: at\nfreshness: 1 month", "`26h`"),
        ("record:\n  names: [order]\n  key: id", "no dimension `id`"),
        ("dimensions:\n  - name: a\n  - name: a", "declared twice"),
        ("dimensions:\n  - {name: a, expr: f(x, y)}", "holds a comma"),
        ("dimensions:\n  - {name: a, groups: {none: []}}", "no values"),
        ("amounts:\n  - {name: raw, raw: raw, decimals: 18}", "name of its own"),
        ("joins:\n  - {name: j, table: shop.order, on: {a: b}}", "Did you mean `shop.orders`?"),
        ("joins:\n  - {name: j, table: shop.orders, on: {j.a: b}}", "isn't joined yet"),
        (
            "joins:\n  - {name: j, table: shop.orders, on: {a: b}, ignore_case: [a]}",
            "Use one of `b`",
        ),
        ("joins:\n  - {name: my join, table: shop.orders, on: {a: b}}", "can't refer"),
        ("caveats:\n  - text: x\n    from: 03/04/2026", "YYYY-MM-DD"),
        ("caveats:\n  - {text: x, from: 2026-02-01, to: 2026-01-01}", "Swap"),
        ("checks:\n  - {column: a}", "make no check"),
        ("checks:\n  - {column: a, min: 2, max: 1}", "`min` at most `max`"),
    ];
    each_is_reported(TABLE, "table: shop.orders\n", &cases);
    each_is_reported(
        TABLE,
        "",
        &[("table: orders", "`database.table`"), ("time: at", "`table` is missing")],
    );
}

#[test]
fn mistakes_in_a_metric() {
    let deep = format!("    expr: sum{}a{}", "(".repeat(51), ")".repeat(51));
    let cases = [
        ("", "exactly one of"),
        ("    expr: sum(a – b)", "plain dashes"),
        ("    expr: total", "no aggregate"),
        ("    expr: sum(total", "brackets"),
        ("    expr: sum(total) AS t", "no alias"),
        ("    expr: sum(a), sum(b)", "one expression"),
        ("    derived: 2 * saels", "Did you mean `sales`?"),
        ("    ratio: {numerator: m, denominator: sales}", "built from itself"),
        ("    expr: count()\n    filter: a = 'b", "never ends"),
        ("    expr: count()\n    filter: a = ‘b’", "straight quotes"),
        ("    expr: count()\n    filter: WHERE a", "only the expression"),
        ("    expr: count()\n    filter: a) OR (b", "brackets"),
        ("    expr: count()\n    filter: a SETTINGS b = 1", "at `SETTINGS`"),
        ("    expr: count()\n    per: [token]", "no dimension `token`"),
        ("    expr: count()\n    format: {decimals: two}", "whole number"),
        (&deep, "nested over 50"),
    ];
    each_is_reported(
        TABLE,
        "table: shop.orders\nmetrics:\n  - {name: sales, expr: count()}\n  - name: m\n",
        &cases,
    );
}

#[test]
fn mistakes_in_the_other_files() {
    let deep = format!("format: 1\nnotice: {}{}", "[".repeat(100_000), "]".repeat(100_000));
    let settings = [
        ("format: 2", "upgrade"),
        ("a_later_key: 1\nformat: 2", "upgrade"),
        ("format: 1\ntimezone: Paris", "IANA"),
        ("format: 1\ndocuments:\n  - {name: a, path: ../b}", "outside the repo"),
        ("format: 1\ndocuments:\n  - {name: a}", "exactly one"),
        (&deep, "nested"),
    ];
    each_is_reported("context.yaml", "", &settings);
    each_is_reported(
        "glossary.yaml",
        "terms:\n",
        &[("  - {term: a, means: [b]}", "no metric `b`")],
    );
    each_is_reported(
        "domains/shop/domain.yaml",
        "description: A.\n",
        &[("uses: [a.b]", "No file describes")],
    );
    each_is_reported("domains/Shop/domain.yaml", "", &[("description: A.", "Rename the folder")]);
    each_is_reported("domains/shop/tables/z.yml", "", &[("table: shop.orders", "also described")]);
    each_is_reported("domains/shop/questions.yaml", "", &[("as_of: 2026-01-01", "with an offset")]);
}

#[test]
fn all_problems_come_at_once_and_none_is_a_mere_consequence() {
    let found = problems(&[
        (TABLE, "table: shop.orders\ngrain: id\nmetrics:\n  - nmae: a\n    exp: count()\n"),
        ("glossary.yaml", "terms: [{term: t, means: [a]}]"),
        (
            "domains/shop/tables/b.yaml",
            "table: shop.b\njoins: [{name: o, table: shop.orders, on: {}}]",
        ),
        (
            "domains/web/tables/c.yaml",
            "table: web.c\njoins: [{name: b, table: shop.b, on: {a: a}}]",
        ),
    ]);
    let places =
        found.iter().map(|problem| problem.split(": ").next().unwrap().rsplit('/').next().unwrap());
    assert_eq!(
        Vec::from_iter(places),
        ["b.yaml:2", "orders.yaml:2", "orders.yaml:4", "orders.yaml:5", "domain.yaml:1"]
    );
}

#[test]
fn a_join_to_another_domain_needs_uses() {
    let join = (
        "domains/web/tables/c.yaml",
        "table: web.c\njoins: [{name: o, table: shop.orders, on: {a: a}}]",
    );
    let with = |spec| problems(&[join, ("domains/web/domain.yaml", spec)]).concat();
    assert!(with("description: A.").contains("Add it to `uses` in domains/web/domain.yaml."));
    assert_eq!(with("description: A.\nuses: [shop.orders]"), "");
}

#[test]
fn aliases_that_multiply_are_refused() {
    let level = |n: usize| format!("  - &a{} [{}]\n", n + 1, vec![format!("*a{n}"); 10].join(", "));
    let text =
        format!("table: shop.orders\ngrain:\n  - &a0 x\n{}", String::from_iter((0..9).map(level)));
    assert!(problems(&[(TABLE, &text)]).concat().contains("too many values"));
}

#[test]
fn warnings_leave_the_repo_usable() {
    let text = "table: shop.orders\nmetrics:\n  - {name: net_sales, expr: sum(a)}\n  \
        - {name: b, expr: uniq(b), synonyms: [Net Sales]}";
    let warnings = |glossary| {
        let files =
            repo(&[(TABLE, text), ("glossary.yaml", glossary), ("domains/shop/stray.yaml", "")]);
        Context::load(files)
            .unwrap()
            .warnings
            .into_iter()
            .map(|w| (w.line, w.message))
            .collect::<Vec<_>>()
    };
    let wanted = [
        (1, "Nothing reads this file."),
        (4, "`uniq` only estimates."),
        (
            4,
            "\"net sales\" means both the metric shop.orders.net_sales and the metric shop.orders.b.",
        ),
    ];
    assert_eq!(warnings(""), wanted.map(|(line, message)| (line, message.to_owned())));
    assert_eq!(warnings("terms: [{term: net sales, means: [net_sales, b]}]").len(), 2);
}

#[test]
fn a_word_that_implies_a_grain_is_warned_of_until_a_term_declares_it() {
    let warnings = |synonym: &str, glossary| {
        let text = format!(
            "table: shop.orders\nmetrics: [{{name: users, expr: uniqExact(a), synonyms: [{synonym}]}}]"
        );
        let context = Context::load(repo(&[(TABLE, &text), ("glossary.yaml", glossary)])).unwrap();
        String::from_iter(context.warnings.iter().map(ToString::to_string))
    };
    assert!(warnings("DAU", "").contains("{term: DAU, means: [users], grain: day}"));
    assert!(warnings("weekly active teams", "").contains("grain: week"));
    assert!(warnings("", "terms: [{term: MAU, means: [users]}]").contains("grain: month"));
    assert!(warnings("", "terms: [{term: MAU, grain: month}]").contains("applies to no metric"));
    assert_eq!(warnings("DAU", "terms: [{term: dau, means: [users], grain: day}]"), "");
    assert_eq!(warnings("MRR, monthly recurring revenue, average DAU, DAU/MAU", ""), "");
}

#[test]
fn nothing_in_a_table_file_may_read_a_hidden_column() {
    let reads = "which shop.orders hides";
    each_is_reported(
        TABLE,
        "table: shop.orders\nhidden_columns: [email, contact.phone]\n",
        &[
            ("dimensions: [{name: email}]", reads),
            ("dimensions: [{name: host, expr: domain(`email`)}]", reads),
            ("dimensions: [{name: reach, expr: toString(contact)}]", reads),
            ("metrics: [{name: last, expr: max(email)}]", reads),
            ("metrics: [{name: known, expr: count(), filter: email != ''}]", reads),
            ("segments: [{name: known, filter: notEmpty(email)}]", reads),
            ("record: {names: [order], show: [id, email]}", reads),
            ("grain: [email]", reads),
        ],
    );
    let buyers = ("domains/shop/tables/buyers.yaml", "table: shop.buyers\nhidden_columns: [name]");
    let orders = |rest: &str| {
        let text = format!("table: shop.orders\njoins: [{{name: buyer, table: shop.buyers, {rest}");
        problems(&[buyers, (TABLE, &text)]).concat()
    };
    assert_eq!(orders("on: {name: id}}]\ndimensions: [{name: name}]"), "");
    for rest in ["on: {id: name}}]", "on: {id: id}}]\ndimensions: [{name: who, expr: buyer.name}]"]
    {
        assert!(orders(rest).contains("`name`, which shop.buyers hides"), "{rest}");
    }
    let noted = table("table: shop.orders\nhidden_columns: [email]\ncolumns: {email: a, id: b}");
    assert_eq!(Vec::from_iter(noted.columns.keys()), ["id"]);
}

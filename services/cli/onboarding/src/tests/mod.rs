mod bundles;
mod imports;
mod ossie;

use crate::check::line_of;

#[test]
fn a_failed_live_check_points_at_its_declaration() {
    let text = "# Orders\ntable: shop.orders\ngrain: [id]\ndimensions:\n  - {name: total}\n\
        metrics:\n  - name: total_net\n  - name: total\nchecks:\n  - {not_null: id}\n  - {column: total, min: 0}\n";
    for (check, line) in [
        ("the table can be read", 2),
        ("one row for each id", 3),
        ("dimension total runs", 5),
        ("metric total runs by total", 8),
        ("total is at least 0", 11),
        ("segment large runs", 1),
    ] {
        assert_eq!(line_of(text, check), line, "{check}");
    }
}

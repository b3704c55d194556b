use plumbline_proto::Code;

use super::{READERS, ask, job, reader, shown};
use crate::Guarded;

#[tokio::test]
async fn cells_are_exact_for_every_kind_of_reader() {
    let cases = [
        (
            "toUInt64(9007199254740993), toUInt256('1000000000000000000001')",
            "9007199254740993|1000000000000000000001",
        ),
        ("toDecimal128('12345678901.123456789012345678', 18)", "12345678901.123456789012345678"),
        ("truncate(1.239, 2), 'Insert', 0 / 0, -1 / 0", "1.23|Insert|nan|-inf"),
        (r"'a', '', NULL, '\\N', 'ᴺᵁᴸᴸ', 'a\tb\r\n\\\''", "a||NULL|\\N|ᴺᵁᴸᴸ|a\tb\r\n\\'"),
        (r"['it\'s', NULL], (1, 'a\\b'), map('k', 1)", r"['it\'s',NULL]|(1,'a\\b')|{'k':1}"),
        (r"uniqExact(1), match('12?', '\\d+\\?'), unhex('41FF')", r"1|1|A\xFF"),
        ("toYYYYMM(toDateTime('2026-03-01 02:30:00', 'UTC'), 'America/New_York')", "202602"),
        ("arrayJoin(['', 'a', ''])", "\na\n"),
        ("1 FORMAT JSON;", "1"),
    ];
    for user in READERS {
        let warehouse = reader(user).await;
        for (items, expected) in cases {
            let rows = ask(&warehouse, &job(), &format!("SELECT {items}")).await.unwrap();
            assert_eq!((shown(&rows).as_str(), rows.truncated), (expected, false), "{user}");
            assert_eq!(rows.warnings, [""; 0]);
        }
    }
}

#[tokio::test]
async fn an_empty_result_keeps_its_columns() {
    let (warehouse, sql) =
        (reader("strict").await, "SELECT total AS `a\tb` FROM orders WHERE 0 -- none");
    let rows = ask(&warehouse, &job(), sql).await.unwrap();
    assert_eq!((&*rows.columns[0].name, &*rows.columns[0].r#type), ("a\tb", "Decimal(18, 2)"));
    assert_eq!((rows.rows.len(), rows.tables.concat()), (0, "shop.orders".into()));
    assert_eq!(warehouse.result_columns(&job(), sql).await.unwrap(), rows.columns);
}

#[tokio::test]
async fn an_error_after_some_rows_fails_the_query() {
    // The second statement's rows outgrow the server's buffer, so its error comes under HTTP 200.
    let mut config = super::config("strict").await;
    config.limits.bytes = 64 << 20;
    let warehouse = crate::Warehouse::new(config);
    for width in [1, 900_000] {
        let branch = |n| {
            format!(
                "SELECT concat(repeat('x', {width}), toString(throwIf(sleep({n} / 10) + {n} = 4))) FROM numbers(1)"
            )
        };
        let sql = (1..=4).map(branch).collect::<Vec<_>>().join(" UNION ALL ");
        let error = ask(&warehouse, &job(), &sql).await.unwrap_err();
        assert_eq!(error.code, Code::SqlError, "{error}");
        assert!(error.message.contains("throwIf"), "{error}");
    }
}

#[tokio::test]
async fn a_cell_that_quotes_an_error_is_a_cell() {
    let text = "Code: 60. DB::Exception: No table. (UNKNOWN_TABLE) (version 26.7 (official build))";
    for user in ["granted", "settable"] {
        let rows = ask(&reader(user).await, &job(), &format!("SELECT '{text}'")).await;
        assert_eq!(shown(&rows.unwrap()), text);
    }
}

#[tokio::test]
async fn parameters_stay_text() {
    let text = "a'\\N\t\n}; --";
    let statement =
        Guarded::fixed("SELECT {v:String}, {n:UInt8}").with_params([("v", text), ("n", "7")]);
    let rows = reader("strict").await.run(&job(), &statement).await.unwrap();
    assert_eq!(shown(&rows), format!("{text}|7"));
}

#[tokio::test]
async fn an_outer_join_gives_nulls_or_a_warning() {
    let sql =
        "SELECT price FROM shop.orders o LEFT JOIN shop.items i ON o.id = i.id WHERE o.id = 2";
    for user in READERS {
        let rows = ask(&reader(user).await, &job(), sql).await.unwrap();
        let expected = if user == "strict" { ("0", 1) } else { ("NULL", 0) };
        assert_eq!((shown(&rows).as_str(), rows.warnings.len()), expected, "{user}");
    }
}

#[tokio::test]
async fn a_truncated_quotient_is_warned_of_even_inside_a_cast() {
    let warehouse = reader("strict").await;
    for (item, warns) in
        [("toFloat64(total / 3)", true), ("toFloat64(total) / 3, total", false), ("id / 3", false)]
    {
        let sql = format!("SELECT {item} FROM shop.orders WHERE id = 1");
        let rows = ask(&warehouse, &job(), &sql).await.unwrap();
        assert_eq!(rows.warnings.concat().contains("2 decimals"), warns, "{item}");
    }
}

#[tokio::test]
async fn totals_come_as_a_last_row_with_a_warning() {
    let warehouse = reader("strict").await;
    for (items, expected) in [
        ("channel, count()", "store|25000\nweb|25000\n|50000"),
        ("count()", "25000\n25000\n50000"),
        ("channel", "store\nweb\n"),
    ] {
        let sql =
            format!("SELECT {items} FROM orders GROUP BY channel WITH TOTALS ORDER BY channel");
        let rows = ask(&warehouse, &job(), &sql).await.unwrap();
        assert_eq!((shown(&rows).as_str(), rows.warnings.len()), (expected, 1));
    }
}

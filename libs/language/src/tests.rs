use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{date, name_words, number, stem, tokenize};

#[test]
fn numbers_dates_and_dotted_names_stay_whole() {
    for (text, expected) in [
        ("What’s net_total, São-Paulo?", "what|'s|net|_|total|,|sao|-|paulo|?"),
        ("over $1,200.50 on 2025-03-04.", "over|$|1,200.50|on|2025-03-04|."),
        ("1–15 May,2024 or 03/04 10:30", "1|-|15|may|,|2024|or|03/04|10:30"),
        ("didn't a.b.c .5 1e-3 12,34,567", "didn't|a.b.c|.5|1e-3|12,34,567"),
        ("1\u{202f}500 1\u{200b}2 １２ ٤٢ ४२ 10² m²", "1,500|12|12|42|42|10|²|m2"),
    ] {
        let words: Vec<_> = tokenize(text).into_iter().map(|token| token.text).collect();
        assert_eq!(words.join("|"), expected);
    }
    assert_eq!(name_words("shop.orderID_v2"), ["shop", "order", "id", "v2"]);
}

#[test]
fn each_stem_joins_only_its_own_forms() {
    for (one, many) in
        [("city", "cities"), ("status", "statuses"), ("case", "cases"), ("sku", "skus")]
    {
        assert_eq!(stem::noun(one), stem::noun(many));
        assert!(!stem::is_plural(one) && stem::is_plural(many), "{one}");
    }
    for (a, b) in [
        ("ship", "shipped"),
        ("sell", "sold"),
        ("rates", "rating"),
        ("copy", "copied"),
        ("close", "closed"),
        ("process", "processing"),
        ("bookings", "booked"),
    ] {
        assert_eq!(stem::verb(a), stem::verb(b));
        assert_ne!(stem::noun(a), stem::noun(b));
    }
    for (a, b) in [("customer", "custom"), ("active", "activation")] {
        assert_eq!(stem::search(a), stem::search(b));
        assert_ne!(stem::verb(a), stem::verb(b));
    }
}

#[test]
fn numbers_are_read_exactly() {
    for (text, expected) in [
        ("1,000 orders", Some((1, "1000"))),
        ("1.25m", Some((1, "1250000"))),
        ("3 million", Some((2, "3000000"))),
        ("9007199254740993", Some((1, "9007199254740993"))),
        (".50", Some((1, "0.50"))),
        ("1e-3", Some((1, "0.001"))),
        ("twenty-five", Some((3, "25"))),
        ("a million", Some((2, "1000000"))),
        ("two thousand three hundred and five", Some((6, "2305"))),
        ("one thousand and two thousand", Some((2, "1000"))),
        ("one hundred and two hundred", Some((2, "100"))),
        ("one point two million", Some((4, "1200000"))),
        ("1.2.3", None),
        ("2025-03", None),
        ("1e999999", None),
        ("a", None),
    ] {
        let read = number::leading(&tokenize(text));
        let read = read.map(|(length, number)| (length, number.value.to_plain_string()));
        assert_eq!(read, expected.map(|(length, value)| (length, value.to_owned())), "{text}");
    }
    assert_eq!(number::in_digits("1.20m").unwrap().value.fractional_digit_count(), -4);
    assert_eq!(number::in_digits("24h").unwrap().suffix, "h");
}

#[test]
fn dates_are_read_as_far_as_they_are_written() {
    for (text, expected) in [
        ("2025-03-04", "2025 0 3 4"),
        ("03/04", "0 0 3 4, 0 0 4 3"),
        ("13.04.2025", "2025 0 4 13"),
        ("3rd of May, 2024", "2024 0 5 3"),
        ("May 3", "0 0 5 3"),
        ("May '26", "2026 0 5 0"),
        ("2025 Q2", "2025 2 0 0"),
        ("second quarter of 2025", "2025 2 0 0"),
        ("2025", ""),
        ("3.4", ""),
    ] {
        let tokens = tokenize(text);
        let (length, dates) = date::leading(&tokens).unwrap_or((tokens.len(), Vec::new()));
        let show = |date: &date::Date| {
            let [quarter, month, day] =
                [date.quarter, date.month, date.day].map(|it| it.unwrap_or(0));
            format!("{} {quarter} {month} {day}", date.year.unwrap_or(0))
        };
        assert_eq!(dates.iter().map(show).collect::<Vec<_>>().join(", "), expected, "{text}");
        assert_eq!(length, tokens.len(), "{text}");
    }
    assert_eq!(date::time(&tokenize("2:30 p.m.")), Some((2, 14, Some(30))));
    assert_eq!(date::time(&tokenize("12am")), Some((1, 0, None)));
    assert_eq!(date::time(&tokenize("3:1")), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_tokens_in_order_that_every_parser_accepts(
        text in r"(\PC|[0-9]{1,4}|[-.,/:'e ]| (a|one|twenty|hundred|million|and|point|may|of|q1) ){0,16}",
    ) {
        let tokens = tokenize(&text);
        prop_assert!(tokens.windows(2).all(|pair| pair[0].end <= pair[1].start));
        for (at, token) in tokens.iter().enumerate() {
            prop_assert!(text.get(token.start..token.end).is_some_and(|it| !it.is_empty()));
            let rest = &tokens[at..];
            let lengths = [
                number::leading(rest).map(|read| read.0),
                date::leading(rest).map(|read| read.0),
                date::time(rest).map(|read| read.0),
            ];
            prop_assert!(lengths.iter().flatten().all(|length| (1..=rest.len()).contains(length)));
            prop_assert_eq!(stem::verb(&token.text).is_empty(), token.text.is_empty());
        }
    }
}

use plumbline_proto::{Code, Column};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{Allowed, constant_columns, guard, postgres, quote_name, quote_text, tokens};

const WORDS: &str = "SELECT FROM WITH AS JOIN ON USING WHERE GROUP BY ALL UNION DISTINCT CASE WHEN THEN \
    ELSE END IN AND ARRAY LIMIT APPLY FORMAT OVER HAVING ORDER PARTITION DESC FINAL OR row_number argMax arrayJoin sum if count d.stock d.lines x at 1 0 'é' * , , . = ? : -> ;";

fn runner() -> TestRunner {
    TestRunner::new(Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })
}

fn soup() -> impl Strategy<Value = String> {
    let word =
        proptest::sample::select(WORDS.split(' ').collect::<Vec<_>>()).prop_map(str::to_owned);
    let group = word.prop_recursive(3, 30, 6, |inner| {
        proptest::collection::vec(inner, 0..6).prop_map(|words| format!("({})", words.join(" ")))
    });
    proptest::collection::vec(group, 0..14).prop_map(|words| format!("SELECT {}", words.join(" ")))
}

#[test]
fn any_jumble_of_sql_gets_an_answer_in_range() {
    let tables = ["d.stock".to_owned(), "d.lines".to_owned()];
    let (allowed, columns) = (Allowed::new(&tables, None), vec![Column::default(); 2]);
    let check = |sql: String| {
        prop_assert!(constant_columns(&sql, &columns).iter().all(|index| *index < 2));
        let refusals = [guard::begin(&sql, &allowed).err(), postgres::check(&sql, &allowed).err()];
        prop_assert!(refusals.iter().flatten().all(|refusal| !refusal.message.is_empty()));
        Ok(())
    };
    runner().run(&soup(), check).unwrap();
}

#[test]
fn quoted_text_stays_one_token() {
    let check = |text: String| {
        for quoted in [quote_text(&text), quote_name(&text)] {
            let tokens = tokens::paired(&quoted).unwrap();
            prop_assert_eq!(
                tokens.iter().map(|token| token.value()).collect::<Vec<_>>(),
                [text.as_str()]
            );
        }
        Ok(())
    };
    runner().run(&"[a'\"`\\\\;é \n-]{0,12}", check).unwrap();
}

#[test]
fn size_and_nesting_have_limits() {
    let deep = format!("SELECT {}1{}", "(".repeat(5000), ")".repeat(5000));
    for sql in [deep, format!("SELECT '{}'", "a".repeat(200_000))] {
        assert_eq!(guard::begin(&sql, &Allowed::default()).unwrap_err().code, Code::SqlTooLarge);
        assert_eq!(postgres::check(&sql, &Allowed::default()).unwrap_err().code, Code::SqlTooLarge);
    }
}

#[test]
fn ctes_that_double_at_each_step_are_traced_in_bounded_work() {
    let step = |n: usize| format!(", c{} AS (SELECT a.v + b.v AS v FROM c{n} a, c{n} b)", n + 1);
    let sql = format!(
        "WITH c0 AS (SELECT 1 AS v){} SELECT sum(v) FROM c200",
        String::from_iter((0..200).map(step))
    );
    assert_eq!(constant_columns(&sql, &[Column::default()]), [0]);
}

//! The guard must see the same strings, comments and words as the server.

use plumbline_sql_lexer::{TokenKind, quote_text, tokens_with_operators};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::server;

const PIECES: &str = "a SETTINGS x b e E p F _ 0 1 7 0x 0b 1e .5 . . ' ' 'a' '' \\ \" ` `a` ‘ ’ “ ” ‘a’ “a” $ $$ \
    $a$ /* */ /**/ / * -- - + # #! // ( ) ] { , ; < > = ! : | @ − é \n \n \t \u{a0} \u{200b} \u{feff} \u{3000}";

/// The kind, first byte and length of each token.
fn own_tokens(sql: &str) -> Vec<String> {
    let tokens = tokens_with_operators(sql).into_iter();
    tokens.map(|it| format!("{:?} {} {}", it.kind, it.start_in(sql), it.text.len())).collect()
}

fn in_own_terms(token: &str) -> Option<String> {
    let (name, place) = token.split_once(' ')?;
    let kind = match name {
        "Whitespace" | "Comment" => return None,
        "BareWord" => TokenKind::Word,
        "QuotedIdentifier" => TokenKind::Quoted,
        "StringLiteral" | "HereDoc" => TokenKind::Text,
        "Number" => TokenKind::Number,
        _ => TokenKind::Symbol,
    };
    Some(format!("{kind:?} {place}"))
}

#[tokio::test]
async fn any_text_that_the_server_can_split_is_split_in_the_same_places() {
    let piece = proptest::sample::select(Vec::from_iter(PIECES.split(' ').chain([" "; 4])));
    let (pieces, mut runner) =
        (proptest::collection::vec(piece, 1..9), TestRunner::deterministic());
    // The server has special cases for the first and last bytes of a text, so each is padded.
    let mut text =
        || format!("({}\n     ", pieces.new_tree(&mut runner).unwrap().current().concat());
    let (mut compared, mut wrong) = (0, Vec::new());
    for _ in 0..5 {
        let texts: Vec<_> = (0..4_000).map(|_| text()).collect();
        let listed: Vec<_> = texts.iter().map(|it| quote_text(it)).collect();
        let query = format!(
            "SELECT arrayStringConcat(arrayMap(t -> concat(t.type, ' ', t.begin, ' ', t.end - t.begin), \
             tokenizeQuery(arrayJoin([{}]))), ',')",
            listed.join(",")
        );
        for (sql, theirs) in texts.iter().zip(server().await.sql(&query).await.lines()) {
            // The server takes a `$tag$` with no partner for a name. The guard refuses it.
            let is_refused = tokens_with_operators(sql)
                .last()
                .is_some_and(|it| it.kind == TokenKind::Unclosed && it.text.starts_with('$'));
            if !is_refused && !theirs.contains("Error") {
                compared += 1;
                let theirs: Vec<_> = theirs.split(',').filter_map(in_own_terms).collect();
                wrong.extend(
                    (own_tokens(sql) != theirs).then(|| (sql.clone(), own_tokens(sql), theirs)),
                );
            }
        }
    }
    assert!(wrong.is_empty(), "{} differ, such as {:?}", wrong.len(), &wrong[..wrong.len().min(5)]);
    assert!(compared > 5_000, "{compared}");
}

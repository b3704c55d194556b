//! What must be refused before the server sees the text: even `EXPLAIN AST` applies a query's
//! settings, and runs a statement joined to it by `PARALLEL WITH`.

use plumbline_proto::Code;

use crate::Refusal;
use crate::lists::{HARMLESS, OUTSIDE};
use crate::tokens::{Kind, Token, at, before};

/// The number of tokens in the only statement, which is at least one.
pub(super) fn one_statement(tokens: &[Token]) -> Result<usize, Refusal> {
    let count = tokens.iter().position(|token| token.is(";")).unwrap_or(tokens.len());
    if tokens[count..].iter().any(|token| !token.is(";")) {
        return Err(Refusal::several());
    }
    if count == 0 { Err(Refusal::empty()) } else { Ok(count) }
}

/// Refuses settings, output files, parallel statements and functions that reach outside.
pub(super) fn clauses(tokens: &[Token]) -> Result<(), Refusal> {
    for (index, token) in tokens.iter().enumerate() {
        let next = |texts: &[&str]| at(tokens, index + 1, texts);
        if token.is("SETTINGS") && assigns(&tokens[index + 1..]) {
            return Err(Refusal::settings());
        }
        if token.is("INTO") && next(&["OUTFILE"]) {
            let message = "A query may not write a file. Send it again without INTO OUTFILE.";
            return Err(Refusal::new(Code::NotARead, message));
        }
        let modifier = at(tokens, index + 2, &["TOTALS", "ROLLUP", "CUBE", "FILL", "TIES"]);
        if token.is("PARALLEL") && next(&["WITH"]) && !modifier {
            return Err(Refusal::several());
        }
        let applied = before(tokens, index, &["APPLY"])
            || (before(tokens, index, &["("]) && before(tokens, index - 1, &["APPLY"]));
        if token.is_name() && (next(&["("]) || (applied && !next(&["->"]))) {
            let name = token.value();
            // An escape such as \x66 could spell any name.
            if (OUTSIDE.has(&name) && !HARMLESS.has(&name)) || name.contains('\\') {
                return Err(Refusal::outside(&name));
            }
        }
    }
    Ok(())
}

/// Whether the tokens start with `name =`, where the name may have dots.
fn assigns(tokens: &[Token]) -> bool {
    let parts = tokens.chunks_exact(2).take_while(|pair| pair[0].is_name());
    parts.map(|pair| pair[1]).find(|after| !after.is(".")).is_some_and(|after| after.is("="))
}

/// The tokens without a trailing `FORMAT name`. A column may be called `format` too.
pub(super) fn without_format<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let [.., previous, format, name] = tokens else { return tokens };
    let awaits_value = match previous.kind {
        Kind::Symbol => !previous.is_any(&[")", "]", "}", "*"]),
        _ => previous.is_any(&["SELECT", "DISTINCT", "BY", "AS", "FROM", "JOIN"]),
    };
    let keyword = name.is_any(&["ASC", "DESC", "ASCENDING", "DESCENDING", "END", "FINAL"]);
    let is_clause = format.is("FORMAT") && name.is_name() && !keyword && !awaits_value;
    if is_clause { &tokens[..tokens.len() - 2] } else { tokens }
}

//! SQL that an answer shows. Its intervals, limits and thresholds claim nothing about the data.

use crate::figures::text::{Block, Class, Kind, Text, Token};

/// For each token, whether it is an operand in a statement or a piece of one.
pub fn operands(text: &Text) -> Vec<bool> {
    let together = |a: &Token, b: &Token| {
        let is_fenced = text.lines[a.line].block == Block::Fenced;
        a.code == b.code && (is_fenced || a.line == b.line)
    };
    let runs = text.tokens.chunk_by(together);
    runs.flat_map(|run| if run[0].code { in_code(run) } else { vec![false; run.len()] }).collect()
}

fn in_code(run: &[Token]) -> Vec<bool> {
    let mut operands = vec![false; run.len()];
    let (mut is_sql, mut comment, mut previous) = (None, None, None::<&Token>);
    let (mut is_selecting, mut depth) = (false, 0_usize);
    for (at, token) in run.iter().enumerate() {
        let next = run.get(at + 1);
        if token.is("#") || (token.is("-") && next.is_some_and(|it| it.is_attached("-"))) {
            comment = Some(token.line);
        }
        if comment == Some(token.line) {
            continue;
        }
        let is_sql = *is_sql.get_or_insert_with(|| {
            token.has(Class::STATEMENT) || run.iter().any(|word| word.is("interval"))
        });
        is_selecting = token.among(&["select", "with"]) || (is_selecting && !token.is("from"));
        depth = (depth + usize::from(token.is("("))).saturating_sub(usize::from(token.is(")")));
        // In `SELECT 987654 AS revenue` the number is the result.
        let is_result = is_selecting
            && depth == 0
            && previous.is_some_and(|it| it.among(&["select", "with", ","]));
        let follows = previous.is_some_and(|it| {
            it.has(Class::OPERATOR)
                || (it.kind == Kind::Mark && !it.among(&[":", ";", "|", "$", ")"]))
        });
        operands[at] = is_sql && follows && !is_result;
        previous = Some(token);
    }
    operands
}

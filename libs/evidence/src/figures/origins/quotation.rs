//! Figures that an answer quotes from a document, a file or a statement.

use std::ops::Range;

use plumbline_proto::{Figure, FigureOrigin};

use crate::figures::claims::Claim;
use crate::figures::report::{Outcome, figure_from};
use crate::figures::sources::{Passage, wording};
use crate::figures::text::{Block, Class, Token};

/// The quotation marks, block quotation or code that the figure is inside.
fn enclosure(claim: Claim) -> Option<Range<usize>> {
    let (text, at) = (claim.text(), claim.number.at);
    let (line, sentence) = (text.line(at), text.sentence(at));
    if text.tokens[at].code {
        let plain = |at: &usize| !text.tokens[*at].code;
        let start = (sentence.start..at).rfind(plain).map_or(sentence.start, |before| before + 1);
        return Some(start..(at..sentence.end).find(plain).unwrap_or(sentence.end));
    }
    let mark = |at: &usize| text.tokens[*at].is("\"");
    let open = (text.in_line(at).start..at).filter(mark).count() % 2 == 1;
    if open {
        let start = (sentence.start..at).rfind(mark).unwrap_or(sentence.start);
        return Some(start..(at..sentence.end).find(mark).unwrap_or(sentence.end));
    }
    (line.block == Block::Quote).then_some(sentence)
}

/// Whether the figure is in SQL that the answer shows as it ran.
pub fn is_in_statement(claim: Claim) -> bool {
    let Some(range) = enclosure(claim).filter(|_| claim.token().code) else {
        return false;
    };
    let shown = wording(&claim.text().tokens[range]);
    let constant =
        shown.starts_with(" select ") && claim.text().line(claim.number.at).block != Block::Fenced;
    !constant
        && shown.split_whitespace().count() > 1
        && claim.sources.statements.iter().any(|sql| sql.contains(&shown))
}

/// `None` unless an opened passage has the number.
pub fn find(claim: Claim) -> Option<Outcome> {
    let holds = |passage: &&Passage| passage.numbers.iter().any(|it| it.equals(claim.number));
    let holding = Vec::from_iter(claim.sources.passages.iter().filter(holds));
    let id = holding.first()?.receipt;
    let quoted = enclosure(claim).map(|range| wording(&claim.text().tokens[range]));
    let quoted = quoted.filter(|words| words.split_whitespace().count() > 1);
    let verbatim =
        holding.iter().find(|it| quoted.as_ref().is_some_and(|words| it.wording.contains(words)));
    Some(match verbatim.or_else(|| holding.iter().find(|it| is_attributed(claim, it))) {
        Some(it) => {
            Ok(Figure { row: it.index as u32, ..figure_from(FigureOrigin::Quotation, it.receipt) })
        }
        None => Err(format!(
            "is in the text of {id}, not in the data. Quote that text and name its source, or \
             query the data."
        )),
    })
}

/// Whether the nearest source that the text names is a document or a file, and not a query.
fn is_attributed(claim: Claim, passage: &Passage) -> bool {
    let (text, at) = (claim.text(), claim.number.at);
    let file =
        passage.path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    let source = |word: &Token| match word.has(Class::QUERIED) {
        true => Some(false),
        false => (word.has(Class::ATTRIBUTES)
            || word.text.split('.').next().is_some_and(|it| it.eq_ignore_ascii_case(file)))
        .then_some(true),
    };
    let verdict =
        |tokens: &mut dyn Iterator<Item = &Token>| tokens.filter_map(source).reduce(|a, b| a && b);
    let sentence = text.sentence(at);
    let lead = text.lead(at);
    // With no query to confuse it with, a source named anywhere will do.
    let wider = if claim.sources.results.is_empty() {
        0..text.tokens.len()
    } else {
        text.in_line(at).start..sentence.end
    };
    let places = [sentence, lead, wider].into_iter();
    let mut verdicts = places.map(|place| verdict(&mut text.tokens[place].iter().take(2_000)));
    verdict(&mut text.clause(at)).or_else(|| verdicts.find_map(|verdict| verdict)).unwrap_or(false)
}

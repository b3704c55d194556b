//! Expressions with `arrayJoin`, rewritten so that a row counts once however many elements match.

use plumbline_sql_lexer::tokens;

use super::text::{closing, spell, subquery_end, tidy};

const ITEM: &str = "_item";

/// An expression over each element of an array.
#[derive(Clone, Debug, PartialEq)]
pub struct Unnested {
    pub array: String,
    /// With `_item` for the element.
    body: String,
}

impl Unnested {
    /// None if the SQL has no `arrayJoin`. Of several arrays, it takes the first.
    pub fn of(sql: &str) -> Option<Self> {
        let tokens = tokens(sql);
        let (mut array, mut body, mut at) = (None, String::new(), 0);
        while let Some(token) = tokens.get(at) {
            let call = closing(&tokens, at + 1).filter(|_| token.is("arrayJoin"));
            let argument = |end: &usize| spell(&tokens[at + 2..*end]);
            let call = call.filter(|end| *array.get_or_insert(argument(end)) == argument(end));
            let end = call.or(subquery_end(&tokens, at)).unwrap_or(at);
            body += if token.spaced && at > 0 { " " } else { "" };
            body += &if call.is_some() { ITEM.to_owned() } else { spell(&tokens[at..=end]) };
            at = end + 1;
        }
        Some(Self { array: array?, body })
    }

    /// Whether the expression unnests a second array too.
    pub fn has_another(&self) -> bool {
        Self::of(&self.body).is_some()
    }

    /// The array of the expression's values.
    pub fn mapped(&self) -> String {
        match self.body == ITEM {
            true => self.array.clone(),
            false => format!("arrayMap({ITEM} -> {}, {})", self.body, self.array),
        }
    }

    /// Whether the expression, which is a condition, holds for any element.
    pub fn any(&self) -> String {
        format!("arrayExists({ITEM} -> {}, {})", self.body, self.array)
    }

    /// A row for each of the expression's values, but only one for a value that is repeated.
    pub fn each_once(&self) -> String {
        format!("arrayJoin(arrayDistinct({}))", self.mapped())
    }
}

/// A condition that keeps or drops a whole row, even if it is on the elements of an array.
pub fn per_row(condition: &str) -> String {
    Unnested::of(condition).map_or_else(|| tidy(condition), |unnested| unnested.any())
}

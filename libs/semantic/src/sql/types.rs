//! ClickHouse types, and what is known of those of a statement's expressions.

use std::collections::BTreeMap;

use plumbline_sql_lexer::{Token, tokens};

use super::text::{split, tidy};

#[derive(Clone, Debug, Default)]
pub struct Type {
    /// Without wrappers or parameters, such as `DateTime64`. Empty if it isn't known.
    pub family: String,
    pub nullable: bool,
    /// The aggregate function of an `AggregateFunction` or a `SimpleAggregateFunction`.
    pub function: Option<String>,
    /// A decimal's digits in all, and after the point.
    pub precision: u32,
    pub scale: u32,
}

impl Type {
    pub fn parse(text: &str) -> Self {
        let tokens = tokens(text);
        let family = tokens.first().and_then(Token::name).unwrap_or_default();
        let mut arguments =
            split(tokens.get(2..tokens.len().saturating_sub(1)).unwrap_or_default());
        // The state of some functions has a version, which is printed first.
        if family == "AggregateFunction" && arguments.first().is_some_and(|it| is_count(it)) {
            arguments.remove(0);
        }
        let argument = |at: usize| arguments.get(at).cloned().unwrap_or_default();
        let own = Self { family: family.to_owned(), ..Self::default() };
        match family {
            "LowCardinality" => Self::parse(&argument(0)),
            "Nullable" => Self { nullable: true, ..Self::parse(&argument(0)) },
            "SimpleAggregateFunction" => {
                Self { function: Some(argument(0)), ..Self::parse(&argument(1)) }
            }
            "AggregateFunction" => Self { function: Some(argument(0)), ..own },
            "Decimal" => {
                let [precision, scale] = [0, 1].map(|at| argument(at).parse().unwrap_or(0));
                Self { precision, scale, ..own }
            }
            _ => own,
        }
    }

    pub fn is_any(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.family.starts_with(prefix))
    }

    pub fn may_be(&self, prefixes: &[&str]) -> bool {
        self.family.is_empty() || self.is_any(prefixes)
    }

    /// The size of an integer. None for any other type.
    pub fn bits(&self) -> Option<u32> {
        self.family.trim_start_matches('U').strip_prefix("Int")?.parse().ok()
    }

    pub fn is_number(&self) -> bool {
        self.bits().is_some() || self.is_any(&["Float", "Decimal"])
    }

    pub fn is_text(&self) -> bool {
        self.is_any(&["String", "FixedString", "Enum"])
    }

    /// A day, with no time of day.
    pub fn is_date(&self) -> bool {
        matches!(self.family.as_str(), "Date" | "Date32")
    }
}

fn is_count(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

/// The types of expressions. The default knows nothing, which leads to the most careful SQL.
#[derive(Clone, Debug, Default)]
pub struct Known(BTreeMap<String, Type>);

impl Known {
    pub fn of(&self, sql: &str) -> Type {
        self.0.get(&tidy(sql)).cloned().unwrap_or(Type { nullable: true, ..Type::default() })
    }

    pub fn learn(&mut self, sql: &str, found: Type) {
        self.0.insert(tidy(sql), found);
    }
}

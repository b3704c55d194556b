//! Reads a table's engine and keys from the text in which the server prints them.

use plumbline_sql_lexer::{Token, TokenKind, tokens};

use crate::sql::{closing, split};

/// The words that begin a clause after the engine. The server prints them in capitals.
const CLAUSES: [&str; 11] = [
    "PARTITION",
    "PRIMARY",
    "ORDER",
    "SAMPLE",
    "TTL",
    "SETTINGS",
    "COMMENT",
    "DEFINER",
    "SQL",
    "POPULATE",
    "AS",
];

#[derive(Debug, Default, PartialEq)]
pub struct Definition {
    pub engine: String,
    pub arguments: Vec<String>,
    pub sorting_key: Vec<String>,
    pub partition_key: Vec<String>,
}

impl Definition {
    /// From `ENGINE(arguments) PARTITION BY … ORDER BY …`.
    pub fn parse(text: &str) -> Self {
        Self::of(&tokens(text))
    }

    /// The engine of a materialized view that holds its own rows.
    pub fn of_view(create: &str) -> Option<Self> {
        let tokens = tokens(create);
        let at = outermost(&tokens).find(|at| tokens[*at].text == "ENGINE")?;
        Some(Self::of(tokens.get(at + 2..)?))
    }

    fn of(tokens: &[Token]) -> Self {
        let mut starts: Vec<_> =
            outermost(tokens).filter(|at| CLAUSES.contains(&tokens[*at].text)).collect();
        starts.push(tokens.len());
        let clauses = starts.windows(2).map(|ends| &tokens[ends[0]..ends[1]]);
        let clauses: Vec<_> = clauses.take_while(|clause| clause[0].text != "AS").collect();
        let key = |word: &str| {
            clauses
                .iter()
                .find(|clause| clause[0].text == word)
                .and_then(|it| it.get(2..))
                .map(list)
        };
        Self {
            engine: tokens.first().map(|token| token.text.to_owned()).unwrap_or_default(),
            arguments: closing(tokens, 1).map(|end| split(&tokens[2..end])).unwrap_or_default(),
            sorting_key: key("ORDER").or_else(|| key("PRIMARY")).unwrap_or_default(),
            partition_key: key("PARTITION").unwrap_or_default(),
        }
    }

    /// The engine's name without `Replicated` or `Shared`.
    pub fn family(&self) -> &str {
        self.engine.trim_start_matches("Replicated").trim_start_matches("Shared")
    }

    /// The columns that the engine is given, without a replica's path and name.
    pub fn columns(&self) -> Vec<String> {
        let named = self.arguments.iter().filter(|argument| !argument.starts_with('\''));
        named.flat_map(|argument| list(&tokens(argument))).map(|name| unquoted(&name)).collect()
    }

    /// An argument that names a cluster, a database or a table.
    pub fn name(&self, index: usize) -> String {
        self.arguments.get(index).map(|argument| unquoted(argument)).unwrap_or_default()
    }
}

/// The table after a materialized view's `TO`.
pub fn target(create: &str) -> Option<String> {
    let tokens = tokens(create);
    let mut head = outermost(&tokens).take_while(|at| tokens[*at].text != "AS");
    table_at(&tokens, head.find(|at| tokens[*at].text == "TO")? + 1)
}

/// The `db.table` that begins at this token.
pub fn table_at(tokens: &[Token], at: usize) -> Option<String> {
    let [database, dot, table] = tokens.get(at..at + 3)? else { return None };
    dot.is(".").then_some(format!("{}.{}", database.name()?, table.name()?))
}

fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |at| {
        depth += i32::from(tokens[*at].is("(")) - i32::from(tokens[*at].is(")"));
        depth == 0
    })
}

/// The members of `(a, b)`, `tuple(a, b)` or `a`.
fn list(tokens: &[Token]) -> Vec<String> {
    let open = usize::from(tokens.first().is_some_and(|token| token.is("tuple")));
    let is_tuple = closing(tokens, open).is_some_and(|close| close + 1 == tokens.len());
    let members = split(if is_tuple { &tokens[open + 1..tokens.len() - 1] } else { tokens });
    members.iter().map(|member| member.trim_end_matches(" DESC").to_owned()).collect()
}

fn unquoted(sql: &str) -> String {
    match tokens(sql)[..] {
        [Token { kind: TokenKind::Text | TokenKind::Quoted, text, .. }] => {
            text[1..text.len() - 1].replace("\\\\", "\\")
        }
        _ => sql.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replicated_and_shared_engines_give_the_same_columns_and_keys() {
        for engine in [
            "ReplacingMergeTree(ver, `is deleted`)",
            "ReplicatedReplacingMergeTree('/ch/{shard}/t', '{replica}', ver, `is deleted`)",
            "SharedReplacingMergeTree('/clickhouse/tables/{uuid}/{shard}', '{replica}', ver, `is deleted`)",
        ] {
            let found = Definition::parse(&format!(
                "{engine} PARTITION BY toYYYYMM(at) PRIMARY KEY a ORDER BY (a, f(b, c) DESC) SETTINGS x = 1"
            ));
            assert_eq!(found.family(), "ReplacingMergeTree");
            assert_eq!(found.columns(), ["ver", "is deleted"]);
            assert_eq!(found.sorting_key, ["a", "f(b, c)"]);
            assert_eq!(found.partition_key, ["toYYYYMM(at)"]);
        }
    }

    #[test]
    fn a_view_has_a_target_or_an_engine_of_its_own() {
        let to = "CREATE MATERIALIZED VIEW d.v TO d.`t 1` (`TO` UInt8) AS SELECT 1";
        assert_eq!((target(to).unwrap().as_str(), Definition::of_view(to)), ("d.t 1", None));
        let own = "CREATE MATERIALIZED VIEW d.v (a UInt8) ENGINE = SummingMergeTree((a, b)) \
                   ORDER BY tuple() AS SELECT a FROM d.t ORDER BY a";
        let found = Definition::of_view(own).unwrap();
        assert_eq!(target(own), None);
        assert_eq!((found.columns(), found.sorting_key), (vec!["a".into(), "b".into()], vec![]));
    }
}

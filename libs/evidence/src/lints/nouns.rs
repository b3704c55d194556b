//! What a `count()` is taken to count, going by its alias and by the words around it.

use std::collections::HashSet;

use plumbline_sql::TableName;
use plumbline_sql::lineage::Profile;

/// How many words after a number may name what it counts, as in "5 paid orders".
const REACH: usize = 2;

/// The nouns that follow a number, "how many", "number of" or "count of".
pub(super) struct Counted(HashSet<String>);

fn words(text: &str) -> impl Iterator<Item = String> {
    plumbline_language::words(text).map(|word| plumbline_language::stem::noun(&word))
}

impl Counted {
    pub fn new(wording: &str) -> Self {
        let (mut nouns, mut left, mut last) = (HashSet::new(), 0, String::new());
        for word in words(wording) {
            let is_number = word.starts_with(|c: char| c.is_ascii_digit());
            if is_number
                || word == "many"
                || (word == "of" && (last == "number" || last == "count"))
            {
                left = REACH;
            } else if left > 0 {
                left -= 1;
                nouns.insert(word.clone());
            }
            last = word;
        }
        Self(nouns)
    }

    /// Whether the alias or the wording has one of these nouns.
    pub fn has(&self, alias: &str, nouns: &[&str]) -> bool {
        let is_used = |noun: String| self.0.contains(&noun) || words(alias).any(|it| it == noun);
        nouns.iter().filter_map(|noun| words(noun).last()).any(is_used)
    }

    /// Whether they call what is counted by the name of a table's rows.
    pub fn names(&self, alias: &str, table: &Profile) -> bool {
        let name = TableName::parse(table.name).name;
        let records = table.file.iter().flat_map(|it| &it.record).flat_map(|it| &it.names);
        self.has(alias, &records.chain([&name]).map(String::as_str).collect::<Vec<_>>())
    }
}

//! The word lists of `data/calendar.txt` and `data/lists.txt`.

use std::sync::LazyLock;

use plumbline_language::stem;

use super::phrases::{Phrases, entries};
use super::token::Token;

macro_rules! lists {
    ($($name:ident)*) => {
        /// A section of one of the files, which says what it is for: `[money words]` is `MoneyWords`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum List { $($name),* }
        const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}
lists!(
    AbsenceEndings AbsenceLinks Absences Adverse After Ago AllTime AmountLinks Amounts ArrivingVerbs
    AsOf AtEndOf Before Beginnings Between BetweenAnd Buyers Buying Calendar Cases Categories Common Complete
    Counting Currencies Rises Definitions Denials Denominations Departures DescriptionAlternatives
    DescriptionEnds Destinations Divisions DurationBounds Durations Earlier EndOf Ends Falls Favourable
    First Fiscal FiscalYear Flags Forecasts FunctionWords Functions GainingVerbs Greetings HandlingVerbs
    Having HavingOne IncludingToday Inclusive Individuals Joinings Keys Kinds Lacking Last Lasting
    LaterEvents Lengths Levels LinkingVerbs Longest Measures MoneyWords MonthNoun Motions
    NameEndings NameNoise Naming NearDays Negations Neutral NounEndings NounVerbs Now Of OftenMisspelt One Onwards
    Origins Outcomes Over OwnerLinks Parts Past Paying People Percent Percentile Period
    PluralPronouns Possessives Previous Purchases Qualifiers QuantityWords RangeFrom RangeTo Rates
    Relatives Reply RowIntros RowValues Same Scores Sellers Selling Sendings Since SingleAmounts SoFar Sorts
    StartOf States StativeVerbs Statuses Taking Tallies The This TimeEndings TimeParts Times ToDate
    Totals True UnitsOfDuration Until UsualPeriods ValuesToo VerbLinks WeekOf Weekend Wholes
    WindowSums Windows Worth YearNoun
);

#[derive(Default)]
pub(super) struct Entries {
    /// The first spelling of each entry, and its root.
    usual: Vec<&'static str>,
    roots: Vec<String>,
    /// Every spelling, with the position of its entry.
    phrases: Phrases<usize>,
}

pub(super) static LISTS: LazyLock<Vec<Entries>> = LazyLock::new(|| {
    load(&[include_str!("../../data/calendar.txt"), include_str!("../../data/lists.txt")])
});

/// Panics unless the files' sections are exactly the variants of [`List`].
fn load(files: &[&'static str]) -> Vec<Entries> {
    let mut lists: Vec<_> = NAMES.iter().map(|_| Entries::default()).collect();
    for (section, entry) in files.iter().copied().flat_map(entries) {
        let name = section.replace(' ', "");
        let at = NAMES.iter().position(|known| known.eq_ignore_ascii_case(&name));
        let list = &mut lists[at.unwrap_or_else(|| panic!("[{section}] is no `List`"))];
        entry.split('|').for_each(|spelling| list.phrases.insert(spelling, list.usual.len()));
        list.usual.extend(entry.split('|').next());
        list.roots.extend(entry.split('|').next().map(stem::verb));
    }
    for (name, list) in NAMES.iter().zip(&lists) {
        assert!(!list.usual.is_empty(), "`List::{name}` has no section under data/");
    }
    lists
}

/// The longest entry of a list with which the tokens begin: its length and position.
pub fn leading(list: List, tokens: &[Token]) -> Option<(usize, usize)> {
    LISTS[list as usize].phrases.starting(tokens).max_by_key(|(length, _)| *length)
}

/// The position in a list of the entry spelt as one word.
pub fn position(list: List, word: &str) -> Option<usize> {
    LISTS[list as usize].phrases.word(word)
}

pub fn has(list: List, word: &str) -> bool {
    position(list, word).is_some()
}

/// Whether a list has a word, in the singular or the plural.
pub fn is_in(list: List, token: &Token) -> bool {
    has(list, &token.word)
        || has(list, &token.stem)
        || token.word.strip_suffix('s').is_some_and(|singular| has(list, singular))
}

/// Whether a list has a word with this root.
pub fn has_root(list: List, root: &str) -> bool {
    LISTS[list as usize].roots.iter().any(|own| own == root)
}

/// The usual spelling of each entry of a list.
pub fn usual(list: List) -> &'static [&'static str] {
    &LISTS[list as usize].usual
}

/// Every spelling of one entry of a list.
pub fn spellings(list: List, entry: usize) -> Vec<String> {
    LISTS[list as usize].phrases.standing_for(entry)
}

/// The usual spelling of a word of a list.
pub fn respell(list: List, word: &str) -> Option<&'static str> {
    Some(usual(list)[position(list, word)?])
}

/// The unit of money or measure with which the tokens begin: its length and usual spelling.
pub fn unit(tokens: &[Token]) -> Option<(usize, &'static str)> {
    [List::Currencies, List::Measures].into_iter().find_map(|list| {
        let (length, position) = leading(list, tokens)?;
        Some((length, usual(list)[position]))
    })
}

pub fn is_person(noun: &Token) -> bool {
    [List::People, List::Buyers, List::Sellers].into_iter().any(|list| is_in(list, noun))
}

/// Whether a word changes a question's meaning in a way that the grammar can't express.
pub fn changes_meaning(word: &str) -> bool {
    let lists = [List::Negations, List::Forecasts, List::Definitions, List::Qualifiers];
    lists.into_iter().any(|list| has(list, word))
}

#[cfg(test)]
mod tests {
    #[test]
    #[should_panic(expected = "[mony words] is no `List`")]
    fn a_misspelt_section_is_refused() {
        super::load(&["[mony words]\nfee"]);
    }

    #[test]
    #[should_panic(expected = "has no section")]
    fn a_missing_section_is_refused() {
        super::load(&["[money words]\nfee"]);
    }
}

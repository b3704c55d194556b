//! The words for a dimension and for its declared values.

use plumbline_context::{Context, Dimension};
use plumbline_proto::Grain;

use super::text::{name_words, roots, sql_words};
use crate::words::{self, List, Token, key, tokenize};

/// What a whole phrase stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Sense {
    /// A metric's name, or a part of one, that holds several words.
    Name,
    Dimension(usize),
    Value {
        dimension: usize,
        value: String,
        group: bool,
    },
    Segment(String),
    /// What a row with a key is called.
    Record,
    /// What a related thing is called.
    Owner(usize),
}

/// Something to group by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Dimension(usize),
    Time(Grain),
}

/// One of the two sides of a sale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Buyer,
    Seller,
}

impl Side {
    const BOTH: [Self; 2] = [Self::Buyer, Self::Seller];

    pub fn of(noun: &[Token]) -> Option<Self> {
        let head = noun.last()?;
        Self::BOTH.into_iter().find(|side| words::is_in(side.nouns(), head))
    }

    /// The side that does what a verb says.
    pub fn doing(verb: &Token) -> Option<Self> {
        let mut verbs = Self::BOTH.into_iter().zip([List::Buying, List::Selling]);
        verbs.find(|(_, list)| words::has_root(*list, &verb.root)).map(|(side, _)| side)
    }

    pub fn nouns(self) -> List {
        if self == Self::Buyer { List::Buyers } else { List::Sellers }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    From,
    To,
}

#[derive(Debug)]
pub struct DimensionWords {
    /// As a query gives it, such as `channel`, `buyer.tier` or `weekday(time)`.
    pub name: String,
    /// As a question gives it.
    pub spoken: String,
    /// The joins that lead to the thing that it describes.
    pub path: Vec<String>,
    /// The table that declares it and its name there, if that is a related table.
    pub source: Option<(String, String)>,
    pub side: Option<Side>,
    /// If each of its values is one customer, product or the like, the key to count those by.
    pub entity: Option<String>,
    /// It is a part of the time, such as the day of the week.
    pub of_time: bool,
    pub identifier: bool,
    /// Set if it could be one end of a journey.
    pub direction: Option<Direction>,
    /// Its values are currencies or the like.
    pub denomination: bool,
    /// Its values are kinds of row.
    pub kind_of_row: bool,
    /// A row can pass from one of its values to another.
    pub state: bool,
    /// It holds a row's state now, which may not have been its state in a period.
    pub status: bool,
    /// If it is true or false, the words for being true: "gift" for `is_gift`.
    pub flag: Vec<Token>,
    /// The names of its value groups, each with its members.
    pub groups: Vec<(String, Vec<String>)>,
    /// The roots of the words in its name and its column's.
    roots: Vec<String>,
    /// The column, or else the expression.
    pub sql: String,
}

impl DimensionWords {
    /// `declared` is the table's own declaration, then the shared one if there is any.
    pub fn new(declared: &[&Dimension]) -> Self {
        let name = declared[0].name.clone();
        let tokens = name_words(&name);
        let has = |list| tokens.iter().any(|token| words::is_in(list, token));
        let sql = declared.iter().find_map(|d| d.expr.clone()).unwrap_or_else(|| name.clone());
        let ends = [(List::Origins, Direction::From), (List::Destinations, Direction::To)];
        let identifier = declared.iter().any(|d| d.identifier);
        let noun = tokens.iter().rfind(|token| !words::has(List::NameEndings, &token.word));
        let is_thing = noun.is_some_and(|noun| {
            words::is_person(noun)
                || words::is_in(List::Lasting, noun) && !words::is_in(List::Categories, noun)
        });
        Self {
            spoken: name.replace('_', " "),
            path: Vec::new(),
            source: None,
            side: Side::of(noun.map_or(&[][..], std::slice::from_ref)),
            entity: (identifier || is_thing).then(|| name.clone()),
            of_time: false,
            identifier,
            direction: ends.into_iter().find(|(list, _)| has(*list)).map(|(_, end)| end),
            flag: tokens
                .split_first()
                .filter(|(first, _)| words::is_in(List::Flags, first))
                .map_or(Vec::new(), |(_, rest)| rest.to_vec()),
            denomination: has(List::Denominations),
            state: has(List::States),
            status: has(List::Statuses),
            kind_of_row: tokens.last().is_some_and(|last| words::is_in(List::Kinds, last)),
            groups: declared.iter().flat_map(|d| d.groups.clone()).collect(),
            roots: roots(&[tokens, sql_words(&sql)].concat()),
            sql,
            name,
        }
    }

    /// The same dimension, as seen from a table that some joins lead from.
    pub(super) fn at_end_of(self, path: Vec<String>, table: &str) -> Self {
        let (name, roles) =
            (format!("{}.{}", path.join("."), self.name), name_words(&path.join(" ")));
        let ends = [(List::Origins, Direction::From), (List::Destinations, Direction::To)];
        let end = ends.into_iter().find(|(list, _)| roles.iter().any(|it| words::is_in(*list, it)));
        Self {
            direction: end.map(|(_, end)| end).or(self.direction),
            entity: self.entity.map(|_| name.clone()),
            sql: format!("{}.{}", path.join("."), self.sql),
            source: Some((table.to_owned(), self.name)),
            kind_of_row: false,
            name,
            path,
            ..self
        }
    }

    pub(super) fn of_time(self, name: &str, spoken: String) -> Self {
        Self { name: name.to_owned(), sql: name.to_owned(), spoken, of_time: true, ..self }
    }

    /// Whether a verb points to this dimension, as "paid" does to `payment_method`.
    pub fn is_object_of(&self, verb: &Token) -> bool {
        let ends = [(List::Origins, Direction::From), (List::Destinations, Direction::To)];
        let is_end = |(list, end): &(List, Direction)| {
            self.direction == Some(*end) && words::has_root(*list, &verb.root)
        };
        verb.root.len() > 2 && self.roots.iter().any(|own| own.starts_with(&verb.root))
            || ends.iter().any(is_end)
    }

    /// Whether some words spell this dimension's column.
    pub fn is_column(&self, tokens: &[Token]) -> bool {
        key(&sql_words(&self.sql)) == key(tokens)
    }

    /// Whether some SQL names this dimension's column.
    pub fn is_used_in(&self, sql: &str) -> bool {
        sql.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'))
            .any(|w| w.eq_ignore_ascii_case(&self.sql))
    }

    /// The stored values behind a value or a group's name.
    pub fn members<'a>(&'a self, value: &'a String) -> &'a [String] {
        let group = self.groups.iter().find(|(name, _)| name == value);
        group.map_or(std::slice::from_ref(value), |(_, members)| members)
    }
}

/// A table's own declaration of a dimension, then the shared one if there is any.
pub fn declarations<'a>(context: &'a Context, own: &'a Dimension) -> Vec<&'a Dimension> {
    let shared = context.settings.dimensions.iter().filter(|shared| shared.name == own.name);
    [own].into_iter().chain(shared).collect()
}

/// The phrases for a dimension, each with how far it is from a declared one.
pub fn names(declared: &[&Dimension], nouns: &[Vec<Token>]) -> Vec<(String, u32)> {
    let given =
        declared.iter().flat_map(|d| [&d.name].into_iter().chain(&d.label).chain(&d.synonyms));
    let mut names = Vec::new();
    for spelling in given {
        let tokens = name_words(spelling);
        names.extend([(key(&tokenize(spelling)), 0), (key(&tokens), 0)]);
        let nouns = nouns.iter().filter_map(|noun| noun.last());
        names.extend(nouns.map(|noun| (format!("{} {}", noun.stem, key(&tokens)), 1)));
        names.push((format!("{} name", key(&tokens)), 1));
    }
    let tokens = name_words(&declared[0].name);
    if let Some((last, rest)) = tokens.split_last().filter(|(_, rest)| !rest.is_empty()) {
        let ending = words::position(List::NameEndings, &last.word);
        let plain = |tokens: &[Token]| !words::is_grammar(tokens) && tokens[0].word != "is";
        names.push((format!("{} of {}", last.stem, key(rest)), 1));
        for sort in words::usual(List::Sorts).iter().filter(|_| words::is_in(List::Sorts, last)) {
            names.extend([
                (format!("{} {sort}", key(rest)), 3),
                (format!("{sort} of {}", key(rest)), 3),
            ]);
        }
        if rest.len() == 1 && words::is_in(List::Ends, &rest[0]) {
            names.push((key(rest), 4));
        }
        // In a table of orders, "orders" are first of all what is counted.
        let is_own = nouns
            .iter()
            .any(|noun| noun.last().map(|head| &head.stem) == rest.last().map(|last| &last.stem));
        match ending {
            // A name is a better label than an id.
            Some(position) if plain(rest) => {
                names.push((key(rest), 1 + u32::from(position > 0) + 8 * u32::from(is_own)))
            }
            None if plain(&tokens[rest.len()..])
                && plain(rest)
                && !words::changes_meaning(&rest[0].word) =>
            {
                names.push((last.stem.clone(), 4));
            }
            _ => {}
        }
    }
    // "Customer ID" is a `customer` that holds keys, but not one that holds names.
    let sql = sql_words(declared[0].expr.as_ref().unwrap_or(&declared[0].name));
    let is_key = |token: &Token| words::is_in(List::Keys, token);
    if declared.iter().any(|d| d.identifier) || sql.last().is_some_and(is_key) {
        let own = declared.iter().flat_map(|d| [&d.name].into_iter().chain(&d.synonyms));
        for mut tokens in own.map(|spelling| name_words(spelling)) {
            tokens.pop_if(|last| is_key(last));
            let is_named = !tokens.is_empty();
            names.extend(is_named.then(|| (format!("{} id", key(&tokens)), 2)));
        }
    }
    let column = declared[0].expr.as_ref().filter(|sql| !sql.contains(['(', ' ', '.']));
    names.extend(column.map(|column| (key(&sql_words(column)), 3)));
    names
}

/// The phrases for a dimension's declared values and value groups.
pub fn values(declared: &[&Dimension], dimension: usize) -> Vec<(String, Sense)> {
    let mut phrases = Vec::new();
    let mut add = |phrase: &str, value: &String, group| {
        phrases.push((
            key(&tokenize(phrase)),
            Sense::Value { dimension, value: value.clone(), group },
        ));
    };
    for declared in declared {
        for (value, synonyms) in &declared.values {
            synonyms.iter().chain([value]).for_each(|phrase| add(phrase, value, false));
        }
        for (value, label) in &declared.labels {
            [value, label].into_iter().for_each(|phrase| add(phrase, value, false));
        }
        for (name, members) in &declared.groups {
            add(name, name, true);
            members.iter().for_each(|value| add(value, value, false));
        }
    }
    // The stemmer leaves a word with a digit alone, but "L2" is the singular of "L2s".
    let singulars = phrases.iter().filter_map(|(phrase, sense)| {
        let singular = phrase.strip_suffix('s')?;
        singular
            .ends_with(|c: char| c.is_ascii_digit())
            .then(|| (singular.to_owned(), sense.clone()))
    });
    singulars.collect::<Vec<_>>().into_iter().chain(phrases).collect()
}

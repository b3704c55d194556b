//! All the words that mean something in a question about one table.

use std::collections::{HashMap, HashSet};

use plumbline_context::{Context, Dimension, Domain, Metric, Status, Table};
use plumbline_language::stem;

use super::amount::{Amount, Optional};
use super::dimension::{self, DimensionWords, Direction, Sense};
use super::metric::{MetricWords, Surroundings};
use super::name::Naming;
use super::referrer::Referrer;
use super::related::Owner;
use super::shape::Kind;
use super::text::{
    column_words, columns_in, first_sentence, name_words, plain_start, roots, sql_words,
    time_words, verbs_of,
};
use crate::words::{self, List, Token, key, tokenize};

/// In the order of `[time parts]` in `data/lists.txt`.
const TIME_PARTS: [&str; 3] = ["weekday(time)", "hour_of_day(time)", "day_of_month(time)"];

#[derive(Debug, Default)]
pub struct TableWords {
    pub name: String,
    /// The owner, then the domains that use the table.
    pub domains: Vec<String>,
    pub supporting: bool,
    pub snapshot: bool,
    pub timed: bool,
    /// The roots in the name of its time column.
    pub time_words: Vec<String>,
    pub metrics: Vec<MetricWords>,
    /// Its own, those of related tables, and the parts of its time.
    pub dimensions: Vec<DimensionWords>,
    pub segments: Vec<String>,
    pub amounts: Vec<Amount>,
    pub optionals: Vec<Optional>,
    /// Each join's name, and the table that it leads to.
    pub joins: Vec<(String, String)>,
    pub owners: Vec<Owner>,
    pub referrers: Vec<Referrer>,
    /// The columns that a list of its rows shows. Empty means all.
    pub shown: Vec<String>,
    /// What exactly one row is called.
    pub row_noun: Option<String>,
    /// The roots of the last words of all such nouns. A trade is no row of a table of its legs.
    pub row_heads: HashSet<String>,
    /// The dimension that identifies a record.
    pub key: Option<usize>,
    /// Each row is one distinct thing, so "distinct" adds nothing to a count of rows.
    pub unique_rows: bool,
    /// What the rows are called.
    pub nouns: Vec<Vec<Token>>,
    /// The roots of the nouns' last words.
    pub heads: HashSet<String>,
    /// The roots of the nouns and of the domain's name.
    pub topic: HashSet<String>,
    /// The roots by which a question can be about this table.
    pub subjects: HashSet<String>,
    /// The roots that may be said in naming a metric.
    pub metric_words: HashSet<String>,
    /// Roots that tell rows or metrics apart here, so they are never ignored.
    pub reserved: HashSet<String>,
    /// The roots in the names of its time columns.
    pub events: HashSet<String>,
    /// By key, each with how far it is from a declared phrase.
    pub phrases: HashMap<String, Vec<(Sense, u32)>>,
}

impl TableWords {
    /// `entities` are the roots of the nouns that have a table of their own.
    pub fn new(
        context: &Context,
        domain: &Domain,
        table: &Table,
        entities: &HashSet<String>,
    ) -> Self {
        let users = context.domains.values().filter(|other| other.spec.uses.contains(&table.table));
        let (nouns, row_nouns) = nouns(table);
        let heads: HashSet<_> =
            nouns.iter().filter_map(|noun| Some(noun.last()?.root.clone())).collect();
        let glossary = &context.glossary;
        let around =
            Surroundings { table, glossary, row_nouns: &row_nouns, heads: &heads, entities };
        let metric_words = |metric| {
            let mut words = MetricWords::new(metric, &around);
            words.add_names(metric, &around);
            words.add_implied(metric);
            words
        };
        let record_key = table.record.as_ref().and_then(|record| record.key.as_ref());
        let mut words = Self {
            name: table.table.clone(),
            domains: [domain].into_iter().chain(users).map(|domain| domain.name.clone()).collect(),
            supporting: table.status == Status::Supporting,
            snapshot: table.snapshot.is_some(),
            timed: table.time.is_some(),
            time_words: table.time.as_deref().map(time_words).unwrap_or_default(),
            metrics: table.metrics.iter().map(metric_words).collect(),
            segments: table.segments.iter().map(|segment| segment.name.clone()).collect(),
            key: table.dimensions.iter().position(|dimension| Some(&dimension.name) == record_key),
            joins: table.joins.iter().map(|join| (join.name.clone(), join.table.clone())).collect(),
            shown: table.record.iter().flat_map(|record| record.show.clone()).collect(),
            unique_rows: table.grain.len() == 1,
            topic: nouns.iter().chain([&name_words(&domain.name)]).flat_map(|n| roots(n)).collect(),
            nouns,
            heads: heads.clone(),
            row_heads: row_nouns
                .iter()
                .filter_map(|noun| Some(noun.last()?.root.clone()))
                .collect(),
            ..Self::default()
        };
        // In a table of payments, "paid" says nothing new.
        words.topic.extend(words.heads.iter().flat_map(|head| verbs_of(head)));
        words.topic.extend(verbs(table));
        words.add_dimensions(context, table);
        words.add_related(context, domain, table);
        words.add_time_parts(table);
        words.add_amounts(table, &around);
        words.add_row_count(table, &around);
        words.add_metrics(&row_nouns);
        words.add_subsets(table);
        words.reserve(table);
        words.metrics.shrink_to_fit();
        words.dimensions.shrink_to_fit();
        words.amounts.shrink_to_fit();
        words
    }

    pub(super) fn add(&mut self, phrase: String, sense: Sense, cost: u32) {
        let senses = self.phrases.entry(phrase).or_insert_with(|| Vec::with_capacity(1));
        match senses.iter_mut().find(|(known, _)| *known == sense) {
            Some((_, known)) => *known = cost.min(*known),
            None => senses.push((sense, cost)),
        }
    }

    fn add_dimensions(&mut self, context: &Context, table: &Table) {
        for (at, own) in table.dimensions.iter().enumerate() {
            let declared = dimension::declarations(context, own);
            let words = DimensionWords::new(&declared);
            for (phrase, cost) in dimension::names(&declared, &self.nouns) {
                self.subjects
                    .extend(phrase.rsplit(' ').next().filter(|_| cost == 0).map(stem::verb));
                self.add(phrase, Sense::Dimension(at), cost);
            }
            for (phrase, sense) in dimension::values(&declared, at) {
                self.subjects.extend(words.kind_of_row.then(|| stem::verb(&phrase)));
                self.add(phrase, sense, 0);
            }
            self.dimensions.push(words);
        }
        if self.has_kinds() {
            self.subjects.extend(words::usual(List::Counting).iter().map(|word| stem::verb(word)));
        }
    }

    fn add_time_parts(&mut self, table: &Table) {
        let Some(time) = table.time.as_ref().filter(|_| !self.snapshot) else { return };
        let is_date = sql_words(time).iter().any(|word| matches!(&*word.word, "date" | "day"));
        for (at, name) in TIME_PARTS.into_iter().enumerate() {
            if is_date && name.starts_with("hour") {
                continue;
            }
            for phrase in words::spellings(List::TimeParts, at) {
                self.add(key(&tokenize(&phrase)), Sense::Dimension(self.dimensions.len()), 1);
            }
            let words = DimensionWords::new(&[&Dimension::default()]);
            let spoken = words::usual(List::TimeParts)[at].to_owned();
            self.dimensions.push(words.of_time(name, spoken));
        }
    }

    /// A list of things, such as products, can be counted even if it declares no metric for that.
    fn add_row_count(&mut self, table: &Table, around: &Surroundings) {
        let is_list = table.record.is_some() && !self.timed && self.unique_rows;
        let Some(noun) = self.row_noun.as_ref().filter(|_| is_list) else { return };
        if self.metrics.iter().any(|metric| metric.kind.counts()) {
            return;
        }
        let metric = Metric { name: "n".into(), expr: Some("count()".into()), ..Metric::default() };
        let mut words = MetricWords::new(&metric, around);
        words.add_row_nouns(around);
        words.names.iter_mut().for_each(|name| name.naming = Naming::Inferred);
        (words.id, words.spellings) = (format!("count({})", self.name), vec![format!("{noun}s")]);
        self.metrics.push(MetricWords { is_formula: true, ..words });
    }

    fn add_metrics(&mut self, row_nouns: &[Vec<Token>]) {
        let per_row =
            row_nouns.iter().filter_map(|noun| Some(format!("per {}", noun.last()?.stem)));
        let per_row: Vec<_> = per_row.collect();
        self.subjects.extend(self.heads.iter().cloned());
        self.metric_words.extend(self.topic.iter().cloned());
        self.metric_words.extend(words::usual(List::Amounts).iter().map(|word| stem::verb(word)));
        self.metric_words.extend(per_row.iter().filter(|_| !self.amounts.is_empty()).cloned());
        let is_trade = self.is_trade();
        self.metric_words.extend(["buy", "sell"].into_iter().filter(|_| is_trade).map(stem::verb));
        self.subjects.extend(is_trade.then(|| stem::verb("buy")));
        for metric in &mut self.metrics {
            if metric.kind == Kind::Average {
                metric.implied.extend(per_row.iter().cloned());
            }
            let named = metric.names.iter().flat_map(|name| &name.words);
            self.subjects.extend(named.clone().flat_map(|word| word.split(' ')).map(str::to_owned));
            self.metric_words.extend(
                named.chain(&metric.implied).chain(&metric.rate_of).chain(&metric.unit).cloned(),
            );
        }
        let phrases: Vec<_> =
            self.metric_words.iter().filter(|w| w.contains(' ')).cloned().collect();
        phrases.into_iter().for_each(|phrase| self.add(phrase, Sense::Name, 0));
    }

    fn add_subsets(&mut self, table: &Table) {
        for segment in &table.segments {
            for spelling in segment.synonyms.iter().chain([&segment.name]) {
                let sense = Sense::Segment(segment.name.clone());
                let tokens = name_words(spelling);
                // "Large orders" also says what is counted, so "large" is the segment's own part.
                if let Some((_, own)) =
                    tokens.split_last().filter(|(last, _)| self.heads.contains(&last.root))
                {
                    self.add(key(own), sense.clone(), 1);
                }
                self.add(key(&tokens), sense, 0);
            }
        }
        for noun in self.nouns.clone().iter().filter(|_| table.record.is_some()) {
            self.add(key(noun), Sense::Record, 0);
        }
    }

    fn reserve(&mut self, table: &Table) {
        let of_metrics = table
            .metrics
            .iter()
            .flat_map(|m| [&m.name].into_iter().chain(&m.filter).chain(&m.time));
        let names = table.dimensions.iter().map(|d| &d.name).chain(table.columns.keys());
        let texts =
            of_metrics.chain(names).chain(table.segments.iter().map(|segment| &segment.filter));
        self.reserved = texts.flat_map(|text| roots(&sql_words(text))).collect();
        // Any column that the file mentions may be another event's time.
        let of_metrics = table.metrics.iter().flat_map(|m| m.expr.iter().chain(&m.filter));
        let sql = of_metrics
            .chain(table.dimensions.iter().flat_map(|dimension| &dimension.expr))
            .chain(table.segments.iter().map(|segment| &segment.filter))
            .chain(table.record.iter().flat_map(|record| &record.show))
            .chain(table.columns.keys());
        let is_time = |name: &&str| {
            name_words(name).last().is_some_and(|last| words::has(List::TimeEndings, &last.word))
        };
        let others = sql.flat_map(|sql| columns_in(sql)).filter(is_time);
        let own = table.metrics.iter().flat_map(|metric| &metric.time).map(String::as_str);
        self.events = own.chain(others).flat_map(time_words).collect();
        self.reserved
            .extend(self.events.iter().filter(|event| !self.time_words.contains(event)).cloned());
    }

    /// A metric by its name, alone or after the table's.
    pub fn metric(&self, name: &str) -> Option<usize> {
        let bare = |metric: &MetricWords| {
            metric.id.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('.')) == Some(name)
        };
        self.metrics.iter().position(|metric| metric.id == name || bare(metric))
    }

    pub fn dimension(&self, name: &str) -> Option<&DimensionWords> {
        self.dimensions.iter().find(|dimension| dimension.name == name)
    }

    /// The table that declares one of the dimensions, and its name there.
    pub fn declared<'a>(&'a self, dimension: &'a DimensionWords) -> (&'a str, &'a str) {
        match &dimension.source {
            Some((table, name)) => (table.as_str(), name.as_str()),
            None => (self.name.as_str(), dimension.name.as_str()),
        }
    }

    /// Whether its rows are things that last, as customers are and orders are not.
    pub fn lasts(&self) -> bool {
        self.heads.iter().any(|head| words::has_root(List::Lasting, head))
    }

    /// Whether its rows are bought and sold.
    pub fn is_trade(&self) -> bool {
        self.heads.iter().any(|head| words::has_root(List::Purchases, head))
    }

    /// Whether a value can name a kind of row to count, as in "how many refunds".
    pub fn has_kinds(&self) -> bool {
        self.dimensions.iter().any(|dimension| dimension.kind_of_row)
            && self.metrics.iter().any(|metric| metric.counts_rows)
    }

    /// Whether rows have an origin and a destination.
    pub fn has_journeys(&self) -> bool {
        let has = |end| self.dimensions.iter().any(|dimension| dimension.direction == Some(end));
        has(Direction::From) && has(Direction::To)
    }
}

/// The meaningful words of a table's name.
pub fn own_name(table: &Table) -> Vec<Token> {
    column_words(&table.table)
}

/// The roots of what the description says of every row: "sold" in "one row per ticket sold".
fn verbs(table: &Table) -> Vec<String> {
    let sentence = first_sentence(&table.description);
    let intro = words::leading(List::RowIntros, &sentence).map_or(0, |(length, _)| length);
    let verbs = plain_start(&sentence[intro..]).iter().filter(|token| token.is_participle());
    verbs.map(|verb| verb.root.clone()).collect()
}

/// All that a table's rows are called, and those of the nouns that mean exactly one row.
pub(super) fn nouns(table: &Table) -> (Vec<Vec<Token>>, Vec<Vec<Token>>) {
    let sentence = first_sentence(&table.description);
    let described =
        words::leading(List::RowIntros, &sentence).map(|(length, _)| &sentence[length..]);
    let single = table.grain.len() <= 1 && table.snapshot.is_none();
    let described = described.and_then(|rest| {
        let ends = |at: &usize| {
            *at > 0 && (words::roles(&rest[*at..]).next().is_some() || rest[*at].is_participle())
        };
        let end = (0..rest.len()).find(ends).unwrap_or(rest.len());
        // "One row per order and day" is no order.
        let compound = rest[end..]
            .iter()
            .any(|token| matches!(token.word.as_str(), "and" | "per" | "each" | "every"));
        (end <= 3 && !compound && table.snapshot.is_none()).then(|| rest[..end].to_vec())
    });
    let own = own_name(table);
    let agrees = |noun: &Vec<Token>| match &described {
        Some(described) if described.last().map(|t| &t.root) == noun.last().map(|t| &t.root) => {
            true
        }
        // A customer account is a customer, but an order line is no order.
        Some(described) => {
            single
                && (described.last().is_some_and(words::is_person)
                    || !described.iter().any(|t| roots(noun).contains(&t.root)))
        }
        None => {
            single
                && words::leading(List::RowIntros, &sentence).is_none()
                && !sentence.iter().any(|word| {
                    words::is_in(List::Parts, word) && !roots(noun).contains(&word.root)
                })
        }
    };
    let records = table.record.iter().flat_map(|record| &record.names).map(|name| tokenize(name));
    let mut nouns: Vec<_> = records.chain([own]).chain(described.clone()).collect();
    nouns.retain(|noun| !noun.is_empty());
    let rows = nouns.iter().filter(|noun| agrees(noun)).cloned().collect();
    (nouns, rows)
}

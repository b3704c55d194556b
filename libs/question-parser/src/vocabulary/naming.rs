//! The names of a metric: those declared, and those that follow from its SQL and description.

use plumbline_context::{Metric, TermGrain};
use plumbline_language::stem;
use plumbline_proto::Grain;

use super::metric::{MetricWords, Surroundings};
use super::name::{Name, Naming};
use super::shape::{Kind, Shape};
use super::text::{column_words, first_sentence, is_aggregate, name_words, plain_start, roots};
use crate::words::{self, Aggregate, List, Role, Token, key, spelling, tokenize};

impl MetricWords {
    pub(super) fn add_names(&mut self, metric: &Metric, around: &Surroundings) {
        self.add_declared(metric, around);
        self.add_terms(metric, around);
        self.add_quotients(metric, around);
        if let Some(column) = Shape::of(metric).column.filter(|_| metric.time.is_none()) {
            self.add_column(&column, around);
            self.add_row_nouns(around);
        }
        let sentence = first_sentence(&metric.description);
        if sentence.len() > 1 && plain_start(&sentence).len() == sentence.len() {
            let grain = implied_grain(&spelling(&sentence), metric, around).map(grain_of);
            self.add_in_any_order(&sentence, Name { grain, ..Name::inferred(Name::PROSE) }, around);
        }
        let is_measure = self.kind == Kind::Sum && !self.money && metric.filter.is_none();
        if let Some(unit) = self.unit.clone().filter(|_| is_measure) {
            self.names.push(Name { words: vec![unit], ..Name::inferred(Name::PROSE) });
        }
        self.add_verbs(around);
        // A name such as `n` or `count` says nothing to an asker.
        let is_mute = self.counts_rows
            && (metric.name.len() <= 3 || name_words(&metric.name).iter().all(is_aggregate));
        if let Some(noun) = around.row_nouns.first().filter(|_| is_mute) {
            self.spellings.insert(0, format!("number of {}", spelling(noun)));
        }
    }

    /// "How much did we sell" and "how much did customers spend" both ask for sales.
    fn add_verbs(&mut self, around: &Surroundings) {
        let is_sales = |name: &Name| matches!(&name.words[..], [word] if word == &stem::verb("revenue") || word == &stem::verb("sales"));
        let sells = around.heads.iter().any(|head| words::has_root(List::Purchases, head));
        if sells && self.money && self.kind == Kind::Sum && self.names.iter().any(is_sales) {
            let verb = |word| Name { words: vec![stem::verb(word)], ..Name::inferred(Name::PROSE) };
            self.names.push(Name { needs: Some(Aggregate::Amount), ..verb("sell") });
            self.names.push(Name { needs_buyers: true, ..verb("spend") });
        }
    }

    fn add_declared(&mut self, metric: &Metric, around: &Surroundings) {
        let name = metric.name.replace('_', " ");
        for spelling in metric.label.iter().chain([&name]).chain(&metric.synonyms) {
            let grain = implied_grain(spelling, metric, around).map(grain_of);
            self.add_spelling(spelling, Name { grain, ..Name::costing(1) }, around);
        }
        self.add_whole(&tokenize(&self.id), &Name::defined());
        let spell = |word: &str| match word.strip_prefix('p').map(str::parse::<u8>) {
            Some(Ok(percentile)) => format!("{percentile}th percentile"),
            _ => word.to_owned(),
        };
        let spelt = name.split(' ').map(spell).collect::<Vec<_>>().join(" ");
        if spelt != name {
            self.add_in_any_order(&tokenize(&spelt), Name::costing(Name::DECLARED), around);
        }
    }

    /// The glossary's word outranks a metric that happens to have the same name.
    fn add_terms(&mut self, metric: &Metric, around: &Surroundings) {
        for term in &around.glossary.terms {
            if term.means.iter().any(|meant| *meant == metric.name || *meant == self.id) {
                for spelling in term.synonyms.iter().chain([&term.term]) {
                    let grain = term
                        .grain
                        .or_else(|| implied_grain(spelling, metric, around))
                        .map(grain_of);
                    let name = Name { shared: term.means.len() > 1, grain, ..Name::defined() };
                    self.add_spelling(spelling, name, around);
                }
            }
        }
    }

    /// A ratio is also "revenue per order".
    fn add_quotients(&mut self, metric: &Metric, around: &Surroundings) {
        let Some(ratio) = &metric.ratio else { return };
        let spellings = |name: &str| {
            let part = around.table.metrics.iter().filter(|part| part.name == name);
            let all = part.flat_map(|part| part.synonyms.iter().chain([&part.name]));
            all.map(|spelling| name_words(spelling)).collect::<Vec<_>>()
        };
        for mut below in spellings(&ratio.denominator) {
            below.retain(|token| !is_aggregate(token) && token.word != "of");
            for above in spellings(&ratio.numerator) {
                let bare = &above[above.iter().take_while(|token| token.word == "total").count()..];
                let phrases =
                    [&above[..], bare].map(|above| format!("{} per {}", key(above), key(&below)));
                self.names.extend(phrases.map(|phrase| Name {
                    words: vec![phrase],
                    ..Name::costing(Name::DECLARED + 1)
                }));
            }
        }
    }

    fn add_column(&mut self, column: &str, around: &Surroundings) {
        let tokens = column_words(column);
        // Neither `monthly_usd` nor the mean of `is_late` is named by its column.
        let is_flag =
            name_words(column).first().is_some_and(|first| words::is_in(List::Flags, first));
        let is_grain = words::roles(&tokens).any(|(_, role)| matches!(role, Role::Every(_)));
        if self.kind == Kind::Count || is_grain || is_flag && self.kind != Kind::Sum {
            return;
        }
        let is_elsewhere = |token: &Token| {
            around.entities.contains(&token.root) && !around.heads.contains(&token.root)
        };
        let needs_topic = self.kind.counts() && tokens.iter().any(is_elsewhere);
        let name = Name { needs: self.kind.word(), needs_topic, ..Name::inferred(Name::COLUMN) };
        // As written, it costs what its words would one by one.
        let written = tokenize(column.rsplit('.').next().unwrap_or(column));
        let is_level =
            self.kind == Kind::Sum && tokens.iter().any(|word| words::is_in(List::Levels, word));
        let needs = name.needs.or(is_level.then_some(Aggregate::Total));
        let cost = name.cost + 2 * written.len().saturating_sub(1) as u32;
        self.add_whole(&written, &Name { needs, cost, ..name.clone() });
        self.add_in_any_order(&tokens, name, around);
    }

    pub(super) fn add_row_nouns(&mut self, around: &Surroundings) {
        let counting =
            |words, cost| Name { words, needs: Some(Aggregate::Count), ..Name::costing(cost) };
        for noun in around.row_nouns.iter().filter(|_| self.counts_rows) {
            self.names.push(counting(roots(noun), Name::NOUN));
            // The "items" of a table of order items may as well be their quantity.
            let head = noun.last().filter(|head| !words::is_in(List::QuantityWords, head));
            self.names.extend(head.map(|head| counting(vec![head.root.clone()], Name::NOUN + 2)));
        }
    }

    fn add_spelling(&mut self, spelling: &str, name: Name, around: &Surroundings) {
        self.spellings.push(spelling.to_owned());
        self.add_whole(&tokenize(spelling), &name);
        self.add_in_any_order(&name_words(spelling), name, around);
    }

    fn add_whole(&mut self, tokens: &[Token], like: &Name) {
        if tokens.len() > 1 {
            self.names.push(Name { words: vec![key(tokens)], ..like.clone() });
        }
    }

    fn add_in_any_order(&mut self, tokens: &[Token], mut name: Name, around: &Surroundings) {
        let kept = self.own_words(tokens, &mut name);
        let nouns = || kept.iter().filter(|token| !token.is_participle());
        let Some(head) =
            nouns().find(|noun| noun.is_plural()).or(nouns().next_back()).or(kept.last())
        else {
            return;
        };
        name.head = Some(head.root.clone());
        name.cost += u32::from(kept.len() < tokens.len());
        // "The price" isn't a sum of prices.
        if self.kind == Kind::Sum && name.cost > 1 && words::is_in(List::Levels, head) {
            name.needs = Some(Aggregate::Total);
        }
        // "Average trip distance" is also "average distance"; "cancelled trips" aren't "cancelled".
        let specific: Vec<_> =
            kept.iter().filter(|word| !around.heads.contains(&word.root)).cloned().collect();
        let stands_alone = specific.last().is_some_and(|last| !words::changes_meaning(&last.word));
        if specific.len() < kept.len() && stands_alone && !self.kind.counts() {
            let (cost, naming) = (name.cost + 4, Naming::Inferred);
            self.names.push(Name { words: roots(&specific), cost, naming, ..name.clone() });
        }
        // The shipping cost is what was spent on shipping.
        if self.kind == Kind::Sum && kept.len() > 1 && head.stem == "cost" {
            let spent =
                |word: &Token| stem::verb(if word.stem == "cost" { "spend" } else { &word.word });
            let words = kept.iter().map(spent).collect();
            self.names.push(Name {
                words,
                head: None,
                cost: name.cost + 4,
                naming: Naming::Inferred,
                ..name.clone()
            });
        }
        self.names.push(Name { words: roots(&kept), ..name });
    }

    /// A name's words less those that the grammar supplies, such as "average", "of" or a unit.
    fn own_words(&mut self, mut rest: &[Token], name: &mut Name) -> Vec<Token> {
        let mut kept = Vec::new();
        while let Some(first) = rest.first() {
            let is_last = rest.len() == 1;
            let aggregate = words::roles(rest).find_map(|(length, role)| match role {
                Role::Aggregate(Aggregate::Total) if is_last => None,
                Role::Aggregate(word) if self.accepts(word) => Some((length, word)),
                _ => None,
            });
            let unit =
                words::unit(rest).filter(|_| is_last && !kept.is_empty() && !self.kind.counts());
            match (aggregate, unit) {
                (Some((_, Aggregate::Total)), _) => {}
                (Some((_, word)), _) if self.kind.counts() => {
                    name.needs = Some(Aggregate::Count);
                    name.distinct |= word == Aggregate::Distinct && !self.counts_rows;
                }
                (Some((_, word)), _) => name.needs = Some(word),
                (_, Some((_, unit))) => self.unit = self.unit.take().or(Some(unit.to_owned())),
                _ if matches!(first.word.as_str(), "of" | "the") => {}
                _ => kept.push(first.clone()),
            }
            rest = &rest[aggregate.map_or(1, |(length, _)| length)..];
        }
        kept
    }
}

/// A snapshot is read at one moment, and a ratio's parts have their own names.
fn implied_grain(phrase: &str, metric: &Metric, around: &Surroundings) -> Option<TermGrain> {
    TermGrain::implied_by(phrase)
        .filter(|_| metric.expr.is_some() && around.table.snapshot.is_none())
}

fn grain_of(grain: TermGrain) -> Grain {
    words::grain(grain.name()).unwrap_or_default()
}

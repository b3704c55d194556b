//! Which metrics some words can name.

use plumbline_language::stem;
use plumbline_proto::Grain;

use crate::stage1_input::Input;
use crate::stage3_clauses::{Mention, Word};
use crate::vocabulary::{Kind, MetricWords, Name, Naming, TableWords};
use crate::words::{self, Aggregate, List, Token};

/// What a word costs that is taken to add nothing, though it is no part of a name.
const IMPLIED: u32 = 4;
/// What a part of a name costs. It is only ever offered as a choice.
const PARTIAL: u32 = 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    pub metric: usize,
    pub cost: u32,
    /// The asker has to confirm it.
    pub tentative: bool,
    /// A word was taken to add nothing, though the data may hold it as a value.
    pub needs_lookup: bool,
    pub naming: Naming,
    /// The verbs and implied words that add nothing, with a bit for each token.
    pub ignored: u64,
    /// The unit of time that the name implies.
    pub grain: Option<Grain>,
}

/// The metrics that fit best.
pub fn fits(mention: &Mention, input: &Input, table: &TableWords) -> Vec<Fit> {
    let chosen = table.domains.first().map(String::as_str) == input.question.prefer;
    let mut fits = Vec::new();
    for (at, metric) in table.metrics.iter().enumerate() {
        let matcher = Matcher { mention, tokens: &input.tokens, table, metric, chosen };
        let names: Vec<_> = metric.names.iter().filter_map(|name| matcher.fit(name)).collect();
        let naming = names.iter().map(|fit| fit.naming).min().unwrap_or_default();
        let grain = names.iter().filter(|fit| !fit.tentative).find_map(|fit| fit.grain);
        let best = names.into_iter().min_by_key(|fit| (fit.cost, fit.tentative));
        fits.extend(best.map(|fit| Fit {
            metric: at,
            naming,
            grain: fit.grain.or(grain),
            cost: fit.cost + 3 * u32::from(metric.draft),
            ..fit
        }));
    }
    let least = fits.iter().map(|fit| fit.cost).min();
    fits.retain(|fit| Some(fit.cost) == least);
    fits
}

/// Whether the words are no more than what the table's rows are called.
pub fn names_rows(mention: &Mention, table: &TableWords) -> bool {
    let mut nouns = mention.words.iter().filter(|word| !word.verb);
    nouns.next_back().is_some_and(|head| table.heads.contains(&head.root))
        && mention.words.iter().all(|word| table.topic.contains(&word.root))
}

struct Matcher<'a> {
    mention: &'a Mention,
    tokens: &'a [Token],
    table: &'a TableWords,
    metric: &'a MetricWords,
    /// The asker chose the table's domain.
    chosen: bool,
}

impl Matcher<'_> {
    fn says(&self, word: Aggregate) -> bool {
        self.mention.aggregates.contains(&word)
    }

    fn is_unit(&self, word: &Word) -> bool {
        self.metric.unit.as_ref() == Some(&word.root)
    }

    fn is_amount(&self, said: &str) -> bool {
        let amounts = words::usual(List::Amounts);
        let amounts = if self.metric.money { amounts } else { &amounts[..1] };
        !self.metric.kind.counts() && amounts.iter().any(|word| stem::verb(word) == said)
    }

    fn fit(&self, name: &Name) -> Option<Fit> {
        let said = |root: &&String| self.mention.words.iter().any(|word| word.root == **root);
        let missing: Vec<_> = name.words.iter().filter(|root| !said(root)).collect();
        let extra: Vec<_> =
            self.mention.words.iter().filter(|word| !name.words.contains(&word.root)).collect();
        // "How much was refunded" and "value of refunds" both say "amount".
        let how_much = self.says(Aggregate::Amount)
            || self.says(Aggregate::Total) && self.head().is_none() && extra.is_empty()
            || extra.iter().any(|word| self.is_unit(word) || self.is_amount(&word.root));
        let supplied = how_much && missing.iter().all(|root| self.is_amount(root));
        let supplied = supplied || missing.iter().all(|root| self.has_value_of(root));
        // A draft's name is a column's, and `value_usd` is not `amount_usd`.
        let swapped = self.metric.draft && missing.len() == name.words.len();
        let partial = !missing.is_empty() && (!supplied || swapped);
        let says_head = name.head.as_ref().is_some_and(|head| said(&head));
        if self.mention.words.is_empty() || partial && (!says_head || name.cost > Name::DECLARED) {
            return None;
        }
        // "How much did buyers spend" has no word of the refunds' `amount`, nor of the refunds.
        let names_rows = |word: &&Word| self.table.heads.contains(&word.root) || self.is_own(word);
        if missing.len() == name.words.len() && !extra.iter().any(names_rows) {
            return None;
        }
        let mut fit = Fit {
            cost: name.cost + u32::from(!missing.is_empty()),
            grain: name.grain,
            ..Fit::default()
        };
        for word in &extra {
            if self.is_unit(word)
                || self.is_amount(&word.root)
                || self.table.heads.contains(&word.root)
                || self.is_own(word)
            {
                fit.cost += 2;
            } else if self.is_topic(word) || self.is_implied(word) {
                fit.cost += IMPLIED;
                fit.needs_lookup = true;
                fit.ignored |= u64::from(word.verb || !self.is_topic(word)) << word.at.start;
            } else {
                return None;
            }
        }
        let on_topic = extra.iter().any(|word| self.table.topic.contains(&word.root));
        let unsaid = name.needs.is_some_and(|word| !self.says(word) && !self.counts_plainly(word));
        if !self.aggregates_hold() || !self.head_is_named(name) || name.needs_topic && !on_topic {
            return None;
        }
        let is_buyer =
            |word: &Token| words::is_in(List::Buyers, word) || words::is_in(List::People, word);
        let is_ours = || self.tokens.iter().any(|word| matches!(&*word.word, "we" | "we've"));
        if name.needs_buyers && (is_ours() || !self.tokens.iter().any(is_buyer)) {
            return None;
        }
        fit.tentative = partial || unsaid || name.shared && !on_topic && !self.chosen;
        fit.cost = if partial || unsaid { PARTIAL + fit.cost - name.cost } else { fit.cost };
        let shortened = !missing.is_empty() || name.distinct && !self.says(Aggregate::Distinct);
        fit.naming = match (partial || unsaid, shortened) {
            (true, _) => Naming::Partial,
            (_, true) => Naming::Inferred,
            _ => name.naming,
        };
        Some(fit)
    }

    /// A value stands for its dimension in the name of a count: "gold signups" are `tier_signups`.
    fn has_value_of(&self, word: &str) -> bool {
        let mut dimensions = self.mention.modifiers.iter().map(|at| &self.table.dimensions[*at]);
        self.metric.kind.counts() && dimensions.any(|dimension| stem::verb(&dimension.name) == word)
    }

    /// A general word such as "paid" is implied only where it doesn't tell metrics or rows apart.
    fn is_implied(&self, word: &Word) -> bool {
        let is_general =
            words::usual(List::Paying).iter().any(|general| stem::verb(general) == word.root);
        let in_filter = self.metric.filter.contains(&self.tokens[word.at.start].word);
        self.metric.implied.contains(&word.root)
            && (!is_general
                || in_filter
                || !self.table.reserved.contains(&word.root)
                || self.is_time(word))
    }

    /// Whether a word is part of another of the metric's names.
    fn is_own(&self, word: &Word) -> bool {
        self.metric
            .names
            .iter()
            .any(|name| name.cost <= Name::NOUN && name.words.contains(&word.root))
    }

    /// Over a table of order items, "the average order price" isn't the average of the rows.
    fn is_topic(&self, word: &Word) -> bool {
        let names_rows =
            self.mention.words.iter().any(|word| self.table.heads.contains(&word.root));
        let other_unit = words::is_in(List::Individuals, &self.tokens[word.at.start])
            && !self.metric.kind.adds_up()
            && !names_rows;
        self.table.topic.contains(&word.root) && !other_unit
    }

    fn is_time(&self, word: &Word) -> bool {
        self.metric.time_words.contains(&word.root)
    }

    /// "Orders" are counted unasked, but "payments" may as well be summed.
    fn counts_plainly(&self, needed: Aggregate) -> bool {
        let is_money = self
            .head()
            .is_none_or(|head| words::is_in(List::MoneyWords, &self.tokens[head.at.end - 1]));
        let is_plural = self.head().is_some_and(|head| self.tokens[head.at.end - 1].is_plural());
        // "The most payments" are counted, though "the most sales" may not be.
        let is_most = self.mention.counted
            && self
                .head()
                .is_some_and(|head| !words::is_in(List::Totals, &self.tokens[head.at.end - 1]));
        needed == Aggregate::Count
            && (self.says(Aggregate::Distinct) || is_plural && (is_most || !is_money))
    }

    fn aggregates_hold(&self) -> bool {
        let metric = self.metric;
        self.mention.aggregates.iter().all(|word| match word {
            Aggregate::Count if self.head().is_some_and(|head| self.is_unit(head)) => {
                metric.kind.adds_up()
            }
            // "How many sales" isn't answered by a sum of money, nor "average number of" by a count.
            Aggregate::Count if metric.kind == Kind::Average || metric.mean => {
                self.says(Aggregate::Average) && !metric.money
            }
            Aggregate::Distinct if metric.counts_rows => {
                self.table.unique_rows && names_rows(self.mention, self.table)
            }
            _ => metric.accepts(*word),
        })
    }

    /// The last of the first nouns that stand together: "orders" in "customer orders by region".
    fn head(&self) -> Option<&Word> {
        let mut nouns = self.mention.words.iter().skip_while(|word| word.verb);
        let mut head = nouns.next()?;
        for word in nouns {
            let after_plural = self.tokens[head.at.end - 1].is_plural()
                && self.metric.kind.counts()
                && !self.tokens[word.at.end - 1].is_plural();
            if word.verb || word.at.start != head.at.end || after_plural {
                break;
            }
            head = word;
        }
        Some(head)
    }

    /// "Orders with discounts" asks for orders, not for the discount.
    fn head_is_named(&self, name: &Name) -> bool {
        let counts = self.metric.kind.counts();
        match self.head() {
            None => !counts,
            Some(head) if counts && name.words.len() > 1 => {
                // "Bridge users" are not "user bridges", but "wallets active" are "active wallets".
                let is_plural = self.tokens[head.at.end - 1].is_plural();
                name.words.contains(&head.root)
                    && (!is_plural || name.head.as_ref().is_none_or(|own| *own == head.root))
            }
            Some(head) if name.words.contains(&head.root) => true,
            Some(head) => {
                let is_plural = self.tokens[head.at.end - 1].is_plural();
                let measures = self.is_unit(head)
                    || self.metric.is_formula && self.is_own(head)
                    || self.is_amount(&head.root)
                    || self.metric.implied.contains(&head.root)
                        && !is_plural
                        && !self.table.heads.contains(&head.root);
                !counts && (measures || self.says(Aggregate::Amount))
            }
        }
    }
}

//! Which metric a mention names or, if no metric is what it asks for, which figure can be made for it.

use plumbline_proto::Comparison;

use super::metric_names::{self, Fit};
use super::order::threshold_value;
use crate::stage1_input::{Divisor, Input};
use crate::stage3_clauses::{Axis, Bound, Derivation, Mention};
use crate::vocabulary::{Amount, Figure, Kind, MetricWords, Naming, Side, TableWords};
use crate::words::{self, Aggregate, List, Token};

/// What a figure costs that no owner has declared, so that one that is declared wins.
const MADE: u32 = 12;
/// A quotient costs less, so that "units per order" is no list of orders.
const DIVIDED: u32 = 8;

/// The figures made so far for one set of clauses. A [`Fit`] counts them after the table's metrics.
pub struct Figures<'a> {
    pub input: &'a Input<'a>,
    pub table: &'a TableWords,
    pub made: Vec<MetricWords>,
}

impl Figures<'_> {
    pub fn fits(&mut self, mention: &Mention) -> Vec<Fit> {
        match &mention.derivation {
            Some(Derivation::Divided(divisor, _)) => self.quotients(mention, divisor),
            Some(Derivation::OverGroups { axis, is_plain }) => {
                self.over_groups(mention, *axis, *is_plain)
            }
            Some(Derivation::Passing { axis, bounds, as_share }) => {
                self.passing(mention, *axis, bounds, *as_share)
            }
            None => {
                let declared = self.declared(mention);
                // Part of a declared average's name is asked about, rather than worked out anew.
                let is_declared = |fit: &Fit| !fit.tentative || statistic(mention).is_some();
                if declared.iter().any(is_declared) {
                    return declared;
                }
                let made = [self.of_rows(mention), self.of_term(mention)].concat();
                if made.is_empty() { declared } else { made }
            }
        }
    }

    fn declared(&self, mention: &Mention) -> Vec<Fit> {
        metric_names::fits(mention, self.input, self.table)
    }

    /// The sums and counts that a mention names in full, once a statistic is taken off it.
    fn totals(&self, mention: &Mention) -> Vec<Fit> {
        let mut bare = mention.clone();
        bare.aggregates.retain(|word| !word.is_statistic());
        let mut fits = self.declared(&bare);
        fits.retain(|fit| !fit.tentative && self.table.metrics[fit.metric].is_plain_total());
        fits
    }

    fn make(&mut self, figure: &Figure, like: Fit) -> Option<Fit> {
        self.made.push(figure.words(self.table, self.input.vocabulary)?);
        let metric = self.table.metrics.len() + self.made.len() - 1;
        Some(Fit { metric, cost: like.cost + MADE, grain: None, ..like })
    }

    /// "Median order value", or the total of a column that no metric sums.
    fn of_rows(&mut self, mention: &Mention) -> Vec<Fit> {
        let (table, tokens) = (self.table, &self.input.tokens);
        let amounts = named_amounts(mention, tokens, table).into_iter();
        let figures = amounts.filter_map(|amount| {
            let noun =
                mention.words.iter().rfind(|word| table.amounts[amount].has_word(&word.root));
            let is_many = noun.is_some_and(|noun| tokens[noun.at.start].is_plural());
            let is_total = mention
                .aggregates
                .iter()
                .all(|it| matches!(it, Aggregate::Total | Aggregate::Amount))
                && (is_many || !mention.aggregates.is_empty())
                && mention.words.iter().all(|word| !word.root.starts_with("per "));
            let total = (table.amounts[amount].wants_sum && is_total).then_some(Aggregate::Total);
            Some(Figure::OfRows { statistic: statistic(mention).or(total)?, amount })
        });
        let like = Fit { naming: Naming::Inferred, ..Fit::default() };
        Vec::from_iter(figures).iter().filter_map(|figure| self.make(figure, like)).collect()
    }

    /// "Average DAU" is the average of each day's figure.
    fn of_term(&mut self, mention: &Mention) -> Vec<Fit> {
        let Some(statistic @ (Aggregate::Average | Aggregate::Median)) = statistic(mention) else {
            return Vec::new();
        };
        let fits = self.totals(mention).into_iter().filter_map(|fit| {
            self.make(
                &Figure::OfGroups { statistic, metric: fit.metric, axis: Axis::Time(fit.grain?) },
                fit,
            )
        });
        fits.collect()
    }

    fn over_groups(&mut self, mention: &Mention, axis: Axis, is_plain: bool) -> Vec<Fit> {
        let is_bare = mention.aggregates.iter().all(|word| !word.is_statistic());
        let Some(statistic) = statistic(mention).or(is_bare.then_some(Aggregate::Average)) else {
            return Vec::new();
        };
        // "Average fare per day" may be each day's average fare.
        let is_of_rows =
            !is_bare && !named_amounts(mention, &self.input.tokens, self.table).is_empty();
        let mut totals = self.totals(mention);
        totals.retain(|fit| fit.grain.is_none_or(|grain| axis == Axis::Time(grain)));
        let fits = totals.into_iter().filter_map(|total| {
            let figure = Figure::OfGroups { statistic, metric: total.metric, axis };
            let fit = self.make(&figure, total)?;
            Some(match is_bare {
                true => Fit { cost: total.cost, tentative: true, ..fit },
                false if is_of_rows && !is_plain => Fit { cost: MADE - 1, tentative: true, ..fit },
                false => fit,
            })
        });
        fits.collect()
    }

    fn passing(
        &mut self,
        mention: &Mention,
        axis: Axis,
        bounds: &[Bound],
        as_share: bool,
    ) -> Vec<Fit> {
        let (table, tokens) = (self.table, &self.input.tokens);
        let is_about_rows = mention.words.iter().all(|word| {
            table.topic.contains(&word.root)
                || table.is_trade() && Side::doing(&tokens[word.at.start]).is_some()
        });
        let counts = bounds.iter().all(|bound| bound.number.times);
        let mut totals = self.totals(mention);
        totals.retain(|fit| {
            fit.grain.is_none() && (!counts || table.metrics[fit.metric].kind == Kind::Count)
        });
        if counts && totals.is_empty() && is_about_rows && mention.aggregates.is_empty() {
            let metric = table.metrics.iter().position(|it| it.counts_rows && it.is_plain_total());
            totals.extend(metric.map(|metric| Fit {
                metric,
                naming: Naming::Inferred,
                ..Fit::default()
            }));
        }
        // Those with no rows at all have fewer than any number too, and only a unit of time lists them.
        let is_lower = |bound: &Bound| {
            !matches!(bound.comparison, Comparison::Less | Comparison::AtMost)
                && (bound.number.value != "0" || bound.comparison == Comparison::Greater)
        };
        let is_whole =
            bounds.is_empty() || bounds.iter().any(is_lower) || matches!(axis, Axis::Time(_));
        let fits = totals
            .into_iter()
            .filter(|_| is_whole && statistic(mention).is_none())
            .filter_map(|fit| {
                let metric = &table.metrics[fit.metric];
                let test = |bound: &Bound| {
                    is_of_total(bound, mention, metric, tokens, table).then_some(())?;
                    Some((bound.comparison, threshold_value(bound, metric)?))
                };
                let mut tests: Vec<_> = bounds.iter().map(test).collect::<Option<_>>()?;
                tests.extend(bounds.is_empty().then(|| (Comparison::Greater, "0".to_owned())));
                self.make(&Figure::Passing { metric: fit.metric, axis, tests, as_share }, fit)
            });
        fits.collect()
    }

    fn quotients(&mut self, mention: &Mention, divisor: &Divisor) -> Vec<Fit> {
        let Divisor { metric: below, as_percentage } = divisor;
        let is_mean =
            mention.aggregates.iter().all(|it| !it.is_statistic() || *it == Aggregate::Average);
        let (table, tokens, mut totals) = (self.table, &self.input.tokens, self.totals(mention));
        let Some((other, whole)) = self.input.vocabulary.metric(below) else { return Vec::new() };
        let is_of_own_rows = other.name == table.name && whole.counts_rows;
        // "The average units per order" is that of each order's units.
        let is_of_rows = is_of_own_rows
            && statistic(mention).is_some()
            && totals
                .iter()
                .all(|fit| table.amounts.iter().any(|it| it.metric.base == Some(fit.metric)));
        totals.retain(|fit| {
            let above = &table.metrics[fit.metric];
            // "The average refund", and "refunds" beside revenue, are amounts rather than counts.
            let is_one = matches!(&mention.words[..], [noun] if noun.at.len() == 1 && !tokens[noun.at.start].is_plural());
 let is_unlike = (whole.money || is_one) && above.kind.counts()
                && mention.words.iter().any(|it| words::has_root(List::MoneyWords, &it.root));
            is_mean
                && !is_of_rows
                && !is_unlike
                && fit.grain.is_none()
                && above.id != *below
                && (!as_percentage || (&whole.unit, whole.money) == (&above.unit, above.money))
        });
        let fits = totals.into_iter().filter_map(|fit| {
            let (divisor, as_percentage) = (below.clone(), *as_percentage);
            let made =
                self.make(&Figure::Quotient { metric: fit.metric, divisor, as_percentage }, fit)?;
            // If revenue leaves out cancelled orders, "revenue per order" may do so twice.
            let above = &table.metrics[fit.metric];
            let has_other_rows =
                (&above.filter, &above.time_words) != (&whole.filter, &whole.time_words);
            let tentative = is_of_own_rows && has_other_rows && !above.kind.counts();
            Some(Fit { tentative, cost: fit.cost + DIVIDED, ..made })
        });
        fits.collect()
    }
}

/// The one word such as "median" that a mention has.
fn statistic(mention: &Mention) -> Option<Aggregate> {
    let mut said = mention.aggregates.iter().filter(|word| word.is_statistic());
    said.next().copied().filter(|_| said.next().is_none())
}

/// "More than $500 in refunds" is a total, but "a refund over $500" is one row's.
fn is_of_total(
    bound: &Bound,
    mention: &Mention,
    metric: &MetricWords,
    tokens: &[Token],
    table: &TableWords,
) -> bool {
    let mut before =
        mention.words.iter().filter(|word| !word.verb && word.at.end <= bound.at.start);
    let is_of_row = before.any(|word| {
        metric.kind.counts()
            || table.heads.contains(&word.root)
            || words::is_in(List::SingleAmounts, &tokens[word.at.start])
                && !words::has(List::Totals, &tokens[word.at.start].word)
    });
    bound.number.times || !is_of_row || mention.aggregates.contains(&Aggregate::Total)
}

/// The amounts of single rows that a mention's words name.
fn named_amounts(mention: &Mention, tokens: &[Token], table: &TableWords) -> Vec<usize> {
    let said = mention.words.iter().flat_map(|word| &tokens[word.at.clone()]);
    let said: Vec<_> = said.filter(|it| !matches!(&*it.word, "of" | "the" | "per")).collect();
    let row =
        said.iter().find(|token| table.row_heads.contains(&token.root) && !token.is_participle());
    let of_time =
        tokens[..mention.at.end].iter().any(|token| words::has(List::Longest, &token.word));
    // "The average number of" is no amount of money, and "average total" is over groups.
    let fits = |amount: &Amount| {
        mention.aggregates.iter().all(|word| match word {
            Aggregate::Count => !amount.metric.money && !amount.is_duration(),
            Aggregate::Total => {
                amount.wants_sum || amount.is_value && tokens[mention.at.end - 1].word == "total"
            }
            other => *other != Aggregate::Distinct,
        })
    };
    let is_named = |amount: &Amount| {
        let is_idle = |token: &&&Token| {
            let unit = words::unit(std::slice::from_ref(**token)).map(|(_, unit)| unit);
            table.row_heads.contains(&token.root)
                || unit.is_some() && unit == amount.metric.unit.as_deref()
                || token.is_participle()
                    && (amount.metric.implied.contains(&token.root)
                        || amount.metric.own_words.contains(&token.root))
        };
        let name: Vec<_> = said.iter().filter(|it| !is_idle(it)).map(|token| &token.root).collect();
        let is_it = |own: &[String]| {
            own.iter().all(|it| name.contains(&it)) && name.iter().all(|it| own.contains(it))
        };
        match row {
            // "The largest order" is the one that is worth most.
            Some(row) if name.is_empty() => {
                !row.is_plural()
                    && !mention.aggregates.contains(&Aggregate::Count)
                    && if of_time { amount.is_length() } else { amount.is_value }
            }
            // "The average revenue from orders" may be that of a day.
            _ => amount.names.iter().any(|own| {
                is_it(&own.words)
                    && (own.is_of_one
                        || row.is_some_and(|it| {
                            !it.is_plural()
                                || own.words.iter().all(|root| words::has_root(List::Amounts, root))
                        }))
            }),
        }
    };
    (0..table.amounts.len())
        .filter(|at| fits(&table.amounts[*at]) && is_named(&table.amounts[*at]))
        .collect()
}

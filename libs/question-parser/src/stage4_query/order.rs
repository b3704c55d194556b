//! Rankings, sorting and thresholds.

use std::ops::Range;

use plumbline_proto::{Grain, Order, Threshold};

use super::builder::{Builder, says_each};
use crate::stage3_clauses::{Axis, Bound, Checked, Group, Mention, Rank, Refusal, Word, require};
use crate::vocabulary::{Kind, MetricWords};
use crate::words::number::shift;
use crate::words::{self, List, Role, Superlative};

const WITHIN_GROUPS: &str = "I can't tell what to rank, and within what. Say “in each”.";

/// A bound's number as the metric holds it, if it is in the metric's unit.
pub fn threshold_value(bound: &Bound, metric: &MetricWords) -> Option<String> {
    let number = &bound.number;
    let in_unit = number
        .currency
        .is_none_or(|sign| metric.money && metric.unit.as_deref().is_none_or(|unit| unit == sign));
    let is_clear = !number.abbreviated || metric.money || metric.kind.counts() || metric.quantity;
    let scaled =
        number.percent == metric.percent || metric.percent && number.value.starts_with("0.");
    let holds = in_unit && is_clear && scaled && (!number.times || metric.kind == Kind::Count);
    holds.then(|| shift(&number.value, if number.percent { -2 } else { 0 }))
}

impl Builder<'_> {
    fn axes(&self) -> usize {
        self.query.group_by.len() + usize::from(self.query.grain() != Grain::Unspecified)
    }

    pub(super) fn thresholds(&mut self) -> Checked {
        if !self.clauses.bounds.is_empty() {
            self.query.thresholds.clear();
        }
        for bound in &self.clauses.bounds {
            let why = "I can't tell whether that is about single rows or about a total.";
            let metric =
                self.metric_of(bound.mention).filter(|metric| self.bounds_groups(bound, metric));
            let metric = metric.ok_or(Refusal { why, at: bound.at.clone() })?;
            let why = "That number isn't in the metric's unit.";
            let value =
                threshold_value(bound, metric).ok_or(Refusal { why, at: bound.at.clone() })?;
            self.query.thresholds.push(Threshold {
                metric: metric.id.clone(),
                comparison: bound.comparison.into(),
                value,
            });
        }
        let plain = self.query.thresholds.is_empty() || self.query.compare_to.is_none();
        require(plain, "I can't put a threshold on a change.", &self.everything())
    }

    /// "Countries with over 100 orders" bounds groups; "orders over 100 by country" bounds rows.
    fn bounds_groups(&self, bound: &Bound, metric: &MetricWords) -> bool {
        let clauses = self.clauses;
        let mention = &clauses.mentions[bound.mention];
        let has = |group: &Group| {
            let is_with = |(role, at): &(Role, Range<usize>)| {
                *role == Role::With && at.start >= group.at.end && at.end <= mention.at.start
            };
            group.at.end <= mention.at.start
                && (group.via.is_none() || clauses.keywords.iter().any(is_with))
        };
        let nouns = || mention.words.iter().filter(|word| !word.verb);
        let before: Vec<_> = nouns().filter(|word| word.at.end <= bound.at.start).collect();
        let is_row = |word: &&Word| {
            let token = &self.input.tokens[word.at.start];
            let is_single =
                words::is_in(List::SingleAmounts, token) && !words::has(List::Totals, &token.word);
            word.at.len() == 1
                && (metric.kind.counts()
                    || self.table.heads.contains(&word.root)
                    || is_single && metric.kind == Kind::Sum)
        };
        let is_one = mention.article == Some(Role::Indefinite) && metric.kind.adds_up();
        let of_total = !mention.aggregates.is_empty() || !is_one && !before.iter().any(is_row);
        let one_side = before.is_empty() || before.len() == nouns().count();
        self.axes() > 0
            && (self.follows || clauses.groups.iter().any(has))
            && (bound.number.times || of_total && one_side)
    }

    pub(super) fn order(&mut self) -> Checked {
        let clauses = self.clauses;
        let direction = clauses.keywords.iter().find_map(|(role, at)| match role {
            Role::Direction { ascending } => Some((*ascending, at)),
            _ => None,
        });
        let by_mention = clauses.mentions.iter().position(|mention| mention.orders);
        if let Some(rank) = clauses.rank.as_ref().filter(|_| !self.query.rows_of.is_empty()) {
            // `rows` has ranked them.
            let is_only = direction.is_none()
                && clauses.sort.is_none()
                && clauses.any(&[Role::InOrder, Role::Latest]).is_none();
            require(is_only && !self.follows, "I can't rank one way and sort another.", &rank.at)?;
        } else if let Some(rank) = &clauses.rank {
            let agrees = direction.is_none_or(|(ascending, _)| {
                ascending == rank.ascending && rank.kind != Superlative::Best
            }) && clauses.sort.is_none()
                && !clauses.has(Role::InOrder);
            require(agrees, "I can't rank one way and sort another.", &rank.at)?;
            self.rank(rank, by_mention)?;
        } else if let Some(rank) = self.extreme() {
            self.rank(&rank, None)?;
            // "The highest order value" may be the highest average.
            let word = &self.input.tokens[rank.at.start].word;
            let is_made = self.measured().any(|metric| metric.base.is_some());
            self.tentative |= is_made && matches!(word.as_str(), "highest" | "lowest");
        } else if let Some(at) = clauses.keyword(Role::Latest) {
            require(
                self.table.timed && !self.query.rows_of.is_empty(),
                "I can't tell which the latest would be.",
                at,
            )?;
            let plural = clauses
                .mentions
                .iter()
                .flat_map(|mention| &mention.words)
                .any(|word| self.input.tokens[word.at.end - 1].is_plural());
            self.query.order = Some(Order { by: "time".to_owned(), ascending: false });
            self.query.limit =
                clauses.count.as_ref().map_or(u32::from(!plural), |(count, _)| *count);
        } else if let Some((count, at)) = &clauses.count {
            require(self.query.drivers, "I can't tell which ones to keep.", at)?;
            self.query.limit = *count;
        } else if let Some(at) = clauses.keyword(Role::InOrder) {
            require(
                self.axes() == 1 && direction.is_none() && by_mention.is_none(),
                "I can't tell what to sort by.",
                at,
            )?;
            let by = self.query.group_by.first().map_or("time", String::as_str).to_owned();
            self.query.order = Some(Order { by, ascending: true });
        } else if let Some((axis, at)) = &clauses.sort {
            let by = match axis {
                Axis::Dimension(at) => self
                    .query
                    .group_by
                    .iter()
                    .find(|name| **name == self.table.dimensions[*at].name)
                    .cloned(),
                Axis::Time(_) => {
                    (self.query.grain() != Grain::Unspecified).then(|| "time".to_owned())
                }
            };
            let by =
                by.ok_or(Refusal { why: "I can sort only by what is shown.", at: at.clone() })?;
            self.query.order =
                Some(Order { by, ascending: direction.is_none_or(|(ascending, _)| ascending) });
        } else if by_mention.is_some() || direction.is_some() || clauses.has(Role::Sorted) {
            self.sort_by_metric(by_mention, direction.is_some_and(|(ascending, _)| ascending))?;
        }
        let ranks_one = self.axes() == self.query.within.len() + 1
            || self.query.limit == 0 && self.query.within.is_empty()
            || !self.query.rows_of.is_empty();
        require(ranks_one, WITHIN_GROUPS, clauses.rank.as_ref().map_or(&(0..0), |rank| &rank.at))
    }

    /// In "which shop had the largest order", a metric that is a maximum is the ranking too.
    fn extreme(&self) -> Option<Rank> {
        let clauses = self.clauses;
        let ([mention], [group]) = (&clauses.mentions[..], &clauses.groups[..]) else {
            return None;
        };
        let kind = self.metric_of(0)?.kind;
        let asks = group.via.is_none()
            && !mention.orders
            && clauses.bounds.is_empty()
            && (clauses.has(Role::Which) || !group.plural);
        let is_extreme = matches!(kind, Kind::Maximum | Kind::Minimum) && !clauses.has(Role::And);
        (asks && is_extreme).then(|| Rank {
            kind: Superlative::Highest,
            ascending: kind == Kind::Minimum,
            at: mention.at.clone(),
        })
    }

    fn sort_by_metric(&mut self, mention: Option<usize>, ascending: bool) -> Checked {
        let clauses = self.clauses;
        let at = mention.map_or_else(|| self.everything(), |at| clauses.mentions[at].at.clone());
        // In "revenue by month and by customer", customers are no metric to sort by.
        let asked = clauses.any(&[Role::Sort, Role::Sorted]).is_some()
            || mention.is_none() && self.query.grain() == Grain::Unspecified
            || mention == Some(0) && clauses.groups.iter().any(|group| group.via.is_none());
        let metric = self.metric_of(mention.unwrap_or(0)).filter(|_| asked && self.axes() > 0);
        let metric = metric.ok_or(Refusal { why: "That is no dimension to group by.", at })?;
        self.query.order = Some(Order { by: metric.id.clone(), ascending });
        Ok(())
    }

    fn rank(&mut self, rank: &Rank, by_mention: Option<usize>) -> Checked {
        let clauses = self.clauses;
        // "The highest daily revenue" ranks days.
        let is_subject = |group: &&Group| {
            group.via.is_none()
                || matches!(group.via, Some(Role::Every(_))) && group.at.start == rank.at.end
        };
        let subject = clauses.groups.iter().find(is_subject);
        // In "max order value", the noun says whose value it is.
        let is_attribute = |group: &Group| {
            let noun = &self.input.tokens[group.at.end - 1];
            let mut later = clauses.mentions.iter().flat_map(|mention| &mention.words);
            (self.is_rows(group)
                || words::is_in(List::Individuals, noun) && !words::is_person(noun))
                && !group.plural
                && later.any(|word| !word.verb && word.at.start == group.at.end)
        };
        require(!subject.is_some_and(is_attribute), "I can't tell what to rank.", &rank.at)?;
        let has_subject = subject.is_some()
            || rank.kind == Superlative::Top && clauses.count.is_some()
            || self.follows && clauses.groups.is_empty();
        require(
            self.axes() > 0 && has_subject,
            "I can rank the values of a dimension, but not single rows.",
            &rank.at,
        )?;
        if self.axes() > 1 && !clauses.groups.is_empty() {
            self.rank_within(subject, &rank.at)?;
        }
        require(self.axes() == self.query.within.len() + 1, WITHIN_GROUPS, &rank.at)?;
        let plural = subject.map_or(rank.kind == Superlative::Top, |subject| {
            subject.plural && !self.picks_one_of(subject)
        });
        self.query.limit = clauses.count.as_ref().map_or(u32::from(!plural), |(count, _)| *count);
        if self.query.drivers {
            return require(
                !rank.ascending && rank.kind != Superlative::Best,
                "I can give only the largest parts of a change.",
                &rank.at,
            );
        }
        require(self.query.compare_to.is_none(), "I can't rank by change.", &rank.at)?;
        let after = clauses.mentions.iter().position(|mention| mention.at.end > rank.at.end);
        // "Revenue of the top 3 countries and their orders" ranks by revenue.
        let follows_rank = subject.is_none_or(|subject| subject.at.start < rank.at.start);
        let ranked = by_mention.or(after.filter(|_| follows_rank)).unwrap_or(0);
        let mention = clauses.mentions.get(ranked).filter(|mention| !mention.orders);
        let metric = self.metric_of(ranked).filter(|metric| self.suits(rank, mention, metric));
        let metric =
            metric.ok_or(Refusal { why: "I can't tell what to rank by.", at: rank.at.clone() })?;
        let comparable =
            metric.per.iter().all(|name| self.query.group_by.contains(name) || self.is_fixed(name));
        require(comparable, "That metric can't be ranked across different things.", &rank.at)?;
        let ascending = self.is_ascending(rank, metric);
        self.query.order = Some(Order { by: metric.id.clone(), ascending });
        Ok(())
    }

    /// "The top 3 products in each category". With a bare "by category", they may be the top 3 of all.
    fn rank_within(&mut self, subject: Option<&Group>, at: &Range<usize>) -> Checked {
        let (clauses, tokens) = (self.clauses, &self.input.tokens);
        let (ranked, outer): (Vec<_>, Vec<_>) =
            clauses.groups.iter().partition(|it| it.via.is_none());
        let holds = matches!(ranked[..], [only] if subject.is_some_and(|it| it.at == only.at))
            && outer.iter().all(|group| matches!(group.via, Some(Role::By | Role::Per)))
            && !self.query.drivers;
        require(holds, WITHIN_GROUPS, at)?;
        let is_unclear = |group: &&Group| match group.via {
            // "By orders per day" may rank by the daily average.
            Some(Role::Per) => {
                matches!(group.axis, Axis::Time(unit) if unit <= Grain::Day)
                    && clauses
                        .mentions
                        .iter()
                        .any(|it| it.orders && it.at.end + 1 == group.at.start)
            }
            _ => !says_each(tokens, group),
        };
        if outer.iter().any(is_unclear) {
            self.doubt("That could be one ranking, or one within each group.");
        }
        let name = |group: &&Group| match group.axis {
            Axis::Dimension(at) => self.table.dimensions[at].name.clone(),
            Axis::Time(_) => "time".to_owned(),
        };
        let within: Vec<_> = outer.iter().map(name).collect();
        self.query.group_by.sort_by_key(|name| !within.contains(name));
        self.query.within = within;
        Ok(())
    }

    /// "Which of the countries" and "of all countries, which" ask for one.
    fn picks_one_of(&self, subject: &Group) -> bool {
        let next =
            |at: &Range<usize>| self.input.tokens.get(at.end).map(|token| token.word.as_str());
        let mut which = self
            .clauses
            .keywords
            .iter()
            .filter(|(_, at)| self.input.tokens[at.start].word == "which");
        which.any(|(_, at)| at.start > subject.at.end || next(at) == Some("of"))
    }

    /// Whether a superlative before a metric ranks its totals: "the largest order" is one order.
    fn suits(&self, rank: &Rank, mention: Option<&Mention>, metric: &MetricWords) -> bool {
        let is_bare = |mention: &&Mention| {
            mention.aggregates.is_empty()
                && mention.words.iter().all(|word| word.at.len() == 1 && !word.verb)
        };
        let words = mention.filter(is_bare).map_or(&[][..], |mention| &mention.words);
        let last = words.last().map(|word| &self.input.tokens[word.at.start]);
        let names_rows = words.iter().any(|word| self.table.heads.contains(&word.root));
        let (counts, sums) = (metric.kind.counts(), metric.kind == Kind::Sum);
        let is_single =
            sums && last.is_some_and(|last| words::has(List::SingleAmounts, &last.word));
        match rank.kind {
            Superlative::Largest => last.is_none() || !(counts || is_single || sums && names_rows),
            Superlative::Highest | Superlative::Top => {
                // "The top customer" is one customer, but "the highest DAU" is a figure.
                let is_figure = |last| {
                    metric.kind == Kind::Distinct
                        && !names_rows
                        && !words::is_in(List::Individuals, last)
                };
                !is_single && last.is_none_or(|last| !counts || last.is_plural() || is_figure(last))
            }
            Superlative::Commonest => counts || mention.is_none(),
            Superlative::Most | Superlative::Best => true,
        }
    }

    /// Whether a filter keeps just one value of a dimension.
    fn is_fixed(&self, name: &str) -> bool {
        let mut filters =
            self.query.filters.iter().filter(|filter| filter.dimension == name && !filter.exclude);
        let dimension = self.table.dimension(name);
        filters.any(|filter| match (&filter.values[..], dimension) {
            ([only], Some(dimension)) => dimension.members(only).len() == 1,
            _ => false,
        })
    }
}

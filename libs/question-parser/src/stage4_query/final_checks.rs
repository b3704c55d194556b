//! What has to hold of the finished query.

use std::ops::Range;

use plumbline_proto::Grain;

use super::builder::{Builder, has_conditions};
use crate::stage3_clauses::{Checked, Derivation, MISPLACED, Mention, require};
use crate::vocabulary::Kind;
use crate::words::{self, Aggregate, List, Role};

pub const NO_FIT: &str = "That doesn't fit the previous question. Ask it in full.";

impl Builder<'_> {
    pub(super) fn final_checks(&mut self) -> Checked {
        let query = &self.query;
        let grouped = !query.group_by.is_empty() || query.grain() != Grain::Unspecified;
        let has_several_figures = grouped || query.compare_to.is_some() || query.metrics.len() > 1;
        for (role, at) in &self.clauses.keywords {
            require(self.is_met(*role, at, has_several_figures), MISPLACED, at)?;
        }
        require(self.names_exist() && self.keeps_its_meaning(), NO_FIT, &self.everything())?;
        self.counts_or_lists(has_several_figures);
        Ok(())
    }

    /// Whether the query does what a word asks for.
    fn is_met(&self, role: Role, at: &Range<usize>, has_several_figures: bool) -> bool {
        let clauses = self.clauses;
        let lists = !self.query.rows_of.is_empty();
        match role {
            // "Revenue and tips combined" is a sum that no metric defines.
            Role::Overall => {
                self.query.metrics.len() < 2
                    || clauses.mentions.iter().all(|it| it.at.end > at.start)
            }
            Role::Indefinite => !self.asks_of_one(at),
            Role::About | Role::Again => self.follows,
            Role::Breakdown | Role::Apart | Role::Compare | Role::Versus => has_several_figures,
            Role::How => has_several_figures || self.asks_how_it_went(),
            Role::Comparative => clauses.has(Role::Than) && self.query.compare_to.is_some(),
            Role::Ratio => clauses
                .mentions
                .iter()
                .any(|it| matches!(it.derivation, Some(Derivation::Divided(..)))),
            // "Average daily sales" is no series of averages.
            Role::Every(_) => !self.is_after_statistic(at),
            Role::Between => clauses.has(Role::Compare),
            // After a breakdown, "which was lowest?" is about its groups.
            Role::Which => {
                clauses.groups.iter().any(|group| group.via.is_none())
                    || clauses.rank.is_some()
                        && clauses.groups.is_empty()
                        && self.base.is_some_and(|base| base.limit == 0)
                    || lists && (!clauses.row_conditions.is_empty() || clauses.rank.is_some())
            }
            // "Customers who did not order online" may have to be told apart by all their rows.
            Role::Exclude if self.is_denial(at) => {
                clauses.groups.iter().all(|group| group.via.is_some())
                    && self.measured().all(|it| it.kind != Kind::Distinct || it.counts_rows)
            }
            Role::Latest | Role::Behind => lists,
            Role::Rows => lists || self.measured().all(|metric| metric.counts_rows),
            Role::Also => self.follows || self.input.earlier().is_empty(),
            // "Customers who only bought online" is more than a filter.
            Role::Only => self.follows || self.measured().all(|it| it.kind != Kind::Distinct),
            // Stage 3 has turned these into clauses, or has checked that they change nothing.
            Role::Opening
            | Role::Filler
            | Role::Show
            | Role::Article
            | Role::Be
            | Role::Verb
            | Role::In
            | Role::With
            | Role::From
            | Role::To
            | Role::Whole
            | Role::By
            | Role::Per
            | Role::And
            | Role::Or
            | Role::Comma
            | Role::Exclude
            | Role::Rank { .. }
            | Role::Sort
            | Role::Aggregate(_)
            | Role::Bound(_)
            | Role::BoundAfter(_)
            | Role::That
            | Role::TimeUnit(_) => true,
            // An earlier step of this stage has applied or refused these.
            Role::Sorted
            | Role::InOrder
            | Role::Direction { .. }
            | Role::Begun
            | Role::Share
            | Role::OfTotal
            | Role::Change
            | Role::Growth
            | Role::Movement
            | Role::Why
            | Role::Than
            | Role::Trend
            | Role::Cumulative
            | Role::Rolling(_)
            | Role::List
            | Role::Current
            | Role::Over(_) => true,
        }
    }

    fn is_denial(&self, at: &Range<usize>) -> bool {
        let said = &self.input.tokens[at.clone()];
        let leaves_out = matches!(&*said[said.len() - 1].word, "including" | "counting");
        !leaves_out && said.iter().any(|token| words::has(List::Denials, &token.word))
    }

    /// Whether a group's word stands between "average" or the like and the metric's noun.
    fn is_after_statistic(&self, at: &Range<usize>) -> bool {
        let is_group = self.clauses.groups.iter().any(|group| group.at == *at);
        let mut mentions = self.clauses.mentions.iter().filter(|mention| {
            mention.at.start < at.start && mention.words.iter().all(|word| word.at.start > at.start)
        });
        let adds_up = |word: &Aggregate| matches!(word, Aggregate::Total | Aggregate::Count);
        is_group && mentions.any(|mention| !mention.aggregates.iter().all(adds_up))
    }

    /// "How were sales in May" asks for the figure, but "how were orders paid in May" doesn't.
    fn asks_how_it_went(&self) -> bool {
        let clauses = self.clauses;
        !clauses.periods.is_empty()
            && clauses.starts(Role::Verb).all(|at| self.input.tokens[at].word == "doing")
            && clauses.mentions.iter().flat_map(|mention| &mention.words).all(|word| !word.verb)
            && clauses
                .selections
                .iter()
                .all(|selection| !self.input.tokens[selection.at.start].is_participle())
    }

    /// "The units in an order" are not those of all orders.
    fn asks_of_one(&self, article: &Range<usize>) -> bool {
        let mut mentions = self.clauses.mentions.iter().filter(|mention| mention.words.len() > 1);
        let names_one = mentions.any(|mention| {
            mention
                .words
                .iter()
                .any(|word| word.at.start == article.end && self.table.heads.contains(&word.root))
        });
        names_one
            && self.measured().any(|metric| metric.kind.adds_up() && metric.kind != Kind::Distinct)
    }

    /// A follow-up may have moved to a table that lacks what the earlier query used.
    fn names_exist(&self) -> bool {
        let (query, table) = (&self.query, self.table);
        let is_shown =
            |by: &String| by == "time" || query.metrics.contains(by) || query.group_by.contains(by);
        let filtered = query.filters.iter().map(|it| &it.dimension).filter(|name| !name.is_empty());
        let mut dimensions = filtered.chain(&query.group_by);
        let mut metrics = query.thresholds.iter().map(|it| &it.metric).chain(&query.metrics);
        query.order.iter().all(|order| is_shown(&order.by))
            && dimensions.all(|name| table.dimension(name).is_some())
            && metrics.all(|name| self.named(name).is_some())
            && query.within.iter().all(|name| {
                query.group_by.contains(name)
                    || name == "time" && query.grain() != Grain::Unspecified
            })
            && query.segments.iter().all(|name| table.segments.contains(name))
    }

    /// An earlier share, or split of a change, survives only some follow-ups.
    fn keeps_its_meaning(&self) -> bool {
        let (clauses, query) = (self.clauses, &self.query);
        let adds_up = self.measured().all(|metric| metric.kind.adds_up());
        let same_total = clauses.conditions().next().is_none()
            && (clauses.groups.is_empty() || !has_conditions(query));
        (!query.drivers || adds_up && query.group_by.len() == 1)
            && (!query.share || clauses.has(Role::Share) || adds_up && same_total)
    }

    /// "Show the orders from Spain" may want the rows as well as their number.
    fn counts_or_lists(&mut self, has_several_figures: bool) {
        let commands = self.clauses.has(Role::Show) && self.query.period.is_none();
        let bare = |mention: &Mention| {
            let is_noun = matches!(&mention.words[..], [word] if word.at.len() == 1);
            is_noun
                && mention.aggregates.is_empty()
                && (commands || mention.article == Some(Role::Article))
        };
        let plain = !has_several_figures
            && !self.follows
            && !self.query.share
            && self.query.rows_of.is_empty();
        self.tentative |= plain
            && self.clauses.mentions.iter().all(bare)
            && self.measured().all(|metric| metric.kind.counts());
    }
}

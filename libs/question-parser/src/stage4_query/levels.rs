//! How many there were is a level, and how many began is a flow. Neither answers for the other.

use plumbline_proto::Grain;

use super::builder::Builder;
use crate::stage3_clauses::{Checked, Mention, require};
use crate::vocabulary::MetricWords;
use crate::words::{self, List, Role, Token};

const ONLY_A_FLOW: &str = "I can count those that began in a period, but not all that there were.";
const NO_FLOW: &str = "No metric counts those from when they began.";

impl Builder<'_> {
    pub(super) fn check_levels(&self) -> Checked {
        let (clauses, query) = (self.clauses, &self.query);
        let starts = query.period.as_ref().is_some_and(|period| !period.start.is_empty());
        let dated = starts || query.grain() != Grain::Unspecified || self.reads_time();
        if let Some(at) = clauses.keyword(Role::Begun) {
            let word = &self.input.tokens[at.start].word;
            let counts_new = self.declared().all(|metric| self.counts_new(metric, word));
            return require(dated && !query.metrics.is_empty() && counts_new, NO_FLOW, at);
        }
        if self.table.snapshot {
            return self.check_tense().and_then(|()| self.check_level(dated));
        }
        if !dated || !query.rows_of.is_empty() {
            return Ok(());
        }
        for (mention, fit) in clauses.mentions.iter().zip(self.fits) {
            if let Some(fit) = fit {
                self.check_count(mention, self.base_of(self.metric(fit)))?;
            }
        }
        // "How many members do we have? And in March?"
        let was_total = self
            .base
            .is_some_and(|base| base.period.is_none() && base.grain() == Grain::Unspecified);
        let becomes_level = |metric: &MetricWords| {
            self.is_flow(metric) && (self.says_having() || was_total && !metric.named_new())
                || was_total && metric.counts_rows && self.lasts(metric)
        };
        let names_metric = self.fits.iter().any(Option::is_some);
        let holds = names_metric || self.says_gaining() || !self.declared().any(becomes_level);
        require(holds, ONLY_A_FLOW, &self.everything())
    }

    /// Whether a word such as "new" or "joined" is true of all that a metric counts in a period.
    fn counts_new(&self, metric: &MetricWords, word: &str) -> bool {
        let opens_case = matches!(word, "new" | "opened")
            && metric.time_words.iter().any(|word| words::has_root(List::Beginnings, word))
            && self.table.heads.iter().any(|head| words::has_root(List::Cases, head));
        let is_flow = self.is_flow(metric);
        is_flow && metric.named_new()
            || metric.counts_rows && (opens_case || is_flow && self.lasts(metric))
    }

    /// "And how many do we have?" is about now, whatever period came before.
    fn check_tense(&self) -> Checked {
        let (clauses, clock) = (self.clauses, self.input.clock);
        let end = self.query.period.as_ref().and_then(|period| clock.span_of(period)?.end);
        let inherits_past = end.is_some_and(|end| end <= clock.now.datetime())
            && clauses.periods.is_empty()
            && clauses.pronouns.is_empty()
            && !clauses.mentions.is_empty();
        let mut verbs = clauses.starts(Role::Be).map(|at| self.input.tokens[at].word.as_str());
        let is_present = verbs.any(|verb| matches!(verb, "do" | "does" | "is" | "are"));
        let why = "Name the period, or ask the question in full.";
        require(!(inherits_past && is_present), why, &self.everything())
    }

    /// A snapshot doesn't say what was got, made or brought in.
    fn check_level(&self, dated: bool) -> Checked {
        let matters = dated || self.measured().any(|it| it.kind.counts() || it.quantity);
        for at in self.clauses.starts(Role::Verb).filter(|_| matters) {
            let verb = &self.input.tokens[at].word;
            let holds =
                words::has(List::StativeVerbs, verb) || words::has(List::LinkingVerbs, verb);
            let why = "That metric is a level at a moment, not what was added in a period.";
            require(holds, why, &(at..at + 1))?;
        }
        Ok(())
    }

    fn check_count(&self, mention: &Mention, metric: &MetricWords) -> Checked {
        let said = || mention.words.iter().flat_map(|word| &self.input.tokens[word.at.clone()]);
        let is_event = |word: &Token| {
            let is_time =
                metric.time_words.contains(&word.root) && !words::is_in(List::Lasting, word);
            words::has_root(List::Beginnings, &word.root) && word.word != "open" || is_time
        };
        let is_full_name = said().any(|word| word.word.contains('.'));
        if !(metric.kind.counts() || metric.quantity) || said().any(is_event) || is_full_name {
            return Ok(());
        }
        let head = said().find(|word| word.is_plural()).or(said().next_back());
        let lasts = head.is_some_and(|head| {
            words::is_in(List::Lasting, head)
                || self.table.heads.contains(&head.root) && self.lasts(metric)
        });
        if self.says_gaining() {
            // "How many customers did we get" are the new ones, not all who bought.
            let holds = !lasts || self.is_flow(metric) || said().any(Token::is_participle);
            return require(holds, NO_FLOW, &mention.at);
        }
        let is_level = match self.is_flow(metric) {
            // "Members came from referrals" is said of their start.
            true if self
                .clauses
                .starts(Role::Verb)
                .any(|at| words::has(List::GainingVerbs, &self.input.tokens[at].word)) =>
            {
                false
            }
            true => lasts || self.says_having(),
            false => lasts && metric.counts_rows && self.lasts(metric),
        };
        require(!is_level, ONLY_A_FLOW, &self.everything())
    }

    /// Whether the table's rows are things that last.
    fn lasts(&self, metric: &MetricWords) -> bool {
        self.table.lasts()
            || metric.time_words.iter().any(|word| words::has_root(List::Joinings, word))
    }

    /// Whether a metric counts things that last by when they began.
    fn is_flow(&self, metric: &MetricWords) -> bool {
        let begins = metric.time_words.iter().any(|word| words::has_root(List::Beginnings, word));
        let of_joinings = self.table.heads.iter().any(|head| words::has_root(List::Joinings, head));
        (metric.kind.counts() || metric.quantity)
            && !self.table.snapshot
            && (metric.named_new() || of_joinings || begins && self.lasts(metric))
    }

    fn says_gaining(&self) -> bool {
        let mut verbs = self.clauses.starts(Role::Verb);
        // In "customers came from Spain" and "customers made an order", they gain nothing.
        let tokens = &self.input.tokens;
        let is_ours = |at: usize| at > 0 && matches!(&*tokens[at - 1].word, "we" | "we've");
        let has_object =
            |at: usize| self.clauses.mentions.iter().any(|it| it.at.start < at && at < it.at.end);
        verbs.any(|at| {
            words::has(List::GainingVerbs, &tokens[at].word)
                && (is_ours(at)
                    || !has_object(at) && tokens.get(at + 1).is_none_or(|next| next.word != "from"))
        })
    }

    fn says_having(&self) -> bool {
        let keywords = self.clauses.keywords.iter().filter(|(role, _)| *role == Role::Be);
        let mut said = keywords.flat_map(|(_, at)| &self.input.tokens[at.clone()]);
        said.any(|word| words::has(List::Having, &word.word))
    }
}

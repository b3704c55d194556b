//! Extracts a tool's arguments from a question: the host, period, names and row limit.

use plumbline_language::date::Unit;
use plumbline_language::stem::is_plural;
use serde_json::{Map, Value};

use super::Window;
use super::words::{self, Word};
use crate::tools::arguments::HOST_ID;
use crate::tools::parameter::number;
use crate::tools::{Kind, Spec, UNTIL};

const MIN_SECONDS: &str = "minSeconds";

/// The arguments that a question gives to one tool.
pub(super) struct Details<'a> {
    spec: &'a Spec,
    /// Whether any tool's phrase has this stem.
    is_known: &'a dyn Fn(&str) -> bool,
    pub arguments: Map<String, Value>,
    /// The words that are not part of any argument.
    pub rest: Vec<&'a Word>,
}

impl<'a> Details<'a> {
    pub fn new(spec: &'a Spec, words: &'a [Word], is_known: &'a dyn Fn(&str) -> bool) -> Self {
        let mut details = Self { spec, is_known, arguments: Map::new(), rest: Vec::new() };
        let mut at = 0;
        while at < words.len() {
            let (before, ahead) = (at.checked_sub(1).map(|at| &words[at]), &words[at..]);
            let taken = (details.hosts(ahead))
                .or_else(|| details.every_host(ahead))
                .or_else(|| details.period(before, ahead))
                .or_else(|| details.duration(ahead))
                .or_else(|| details.column(ahead))
                .or_else(|| details.named(before, ahead))
                .or_else(|| details.limit(before, ahead));
            if taken.is_none() {
                details.rest.push(&words[at]);
            }
            at += taken.unwrap_or(1);
        }
        details
    }

    /// Sets an argument. If it already has a value, this fails, and its words stay unexplained.
    fn set(&mut self, name: &str, value: Value) -> Option<()> {
        (!self.arguments.contains_key(name)).then(|| {
            self.arguments.insert(name.to_owned(), value);
        })
    }

    /// Fails for a tool that takes no such period.
    pub fn window(&mut self, Window { start, end, .. }: Window) -> Option<()> {
        let spec = self.spec;
        let (name, unit) = spec.period_parameter()?;
        let rounded = |value: f64| number((value * 1e4).round() / 1e4);
        self.set(name, rounded(start * 3600.0 / unit.seconds()))?;
        end.map_or(Some(()), |end| {
            spec.parameters.get(UNTIL).and_then(|_| self.set(UNTIL, rounded(end)))
        })
    }

    /// "On both hosts" or "across the cluster", for a tool that looks at them all anyway.
    fn every_host(&self, words: &[Word]) -> Option<usize> {
        let [lead, which, host, ..] = words else { return None };
        let is_all = ["both", "all", "each", "every", "any", "either"].contains(&&*which.lower)
            || (lead.lower == "across" && which.lower == "the");
        let is_host = ["host", "node", "server", "replica", "cluster"].contains(&&*host.stem);
        (["on", "across", "for"].contains(&&*lead.lower)
            && is_all
            && is_host
            && self.spec.reads_each_host())
        .then_some(3)
    }

    /// Parses "host 1", or "hosts 0 and 1" for a tool that compares. Like the other methods, it returns the
    /// number of words that it used.
    fn hosts(&mut self, words: &[Word]) -> Option<usize> {
        let [host, id, more @ ..] = words else { return None };
        let id = id.number.filter(|_| host.stem == "host")?;
        let spec = self.spec;
        let names: Vec<_> = spec.parameters_of(Kind::Host).collect();
        let [first, second] = names[..] else { return self.set(HOST_ID, number(id)).map(|()| 2) };
        match more {
            [and, other, ..] if and.lower == "and" && other.number.is_some() => {
                self.set(first, number(id))?;
                self.set(second, number(other.number?)).map(|()| 4)
            }
            _ => self.set(first, number(id)).or_else(|| self.set(second, number(id))).map(|()| 2),
        }
    }

    /// Parses "last 24 hours" or "the past week". "Last week" alone means a calendar week, so it is not
    /// accepted.
    fn period(&mut self, before: Option<&Word>, words: &[Word]) -> Option<usize> {
        let lead = ["over", "during", "within", "from"].contains(&words[0].lower.as_str());
        let the = words.get(usize::from(lead)).is_some_and(|word| word.lower == "the");
        let start = usize::from(lead) + usize::from(the);
        let [last, next, more @ ..] = words.get(start..)? else { return None };
        let (count, unit, length) = match next.number {
            Some(count) => (count, more.first()?, 3),
            None => (1.0, next, 2),
        };
        let (count, named) = match unit.stem == "month" {
            true => (count * 30.0, Unit::Day),
            false => (count, unit.unit()?),
        };
        let is_single = next.number.is_some() || !is_plural(&unit.lower);
        let is_rolling = the || next.number.is_some() || named <= Unit::Hour || unit.stem == "day";
        let is_past = last.lower == "past" || (last.lower == "last" && is_rolling);
        if !is_single || !is_past || before.is_some_and(|word| word.lower == "before") {
            return None;
        }
        let spec = self.spec;
        let (name, unit) = spec.period_parameter()?;
        self.set(name, number(count * f64::from(named.seconds()) / unit.seconds()))
            .map(|()| start + length)
    }

    /// "Longer than 30 seconds" or "over a minute".
    fn duration(&mut self, words: &[Word]) -> Option<usize> {
        self.spec.parameters.get(MIN_SECONDS)?;
        let lead = match words {
            [more, than, ..] if more.is("exceeding") && than.lower == "than" => 2,
            [over, ..] if ["over", "above", "exceeding"].contains(&&*over.lower) => 1,
            _ => return None,
        };
        let [count, unit, ..] = &words[lead..] else { return None };
        let count = count.number.or(["a", "an"].contains(&&*count.lower).then_some(1.0))?;
        // "Over 3 hours" may be a period.
        let fits = |it: &Unit| *it == Unit::Minute || (*it == Unit::Hour && lead == 2);
        let seconds = if unit.is("seconds") { 1 } else { unit.unit().filter(fits)?.seconds() };
        self.set(MIN_SECONDS, number(count * f64::from(seconds))).map(|()| lead + 2)
    }

    /// "shop.orders", "of table orders", "in the shop database" or "for user ana".
    fn named(&mut self, before: Option<&Word>, words: &[Word]) -> Option<usize> {
        let spec = self.spec;
        let parameter = |cue: &Word| match cue.lower.as_str() {
            "table" => spec.parameters_of(Kind::Table).next(),
            "database" | "db" => spec.parameters_of(Kind::Database).next(),
            "user" => spec.parameters.contains_key("user").then_some("user"),
            _ => None,
        };
        let placed = before.is_some_and(|word| word.is("naming") || word.lower == "the");
        // Tables and databases are checked later, so any plural that isn't in the tool's phrases can be taken
        // as a name.
        let is_other_plural = |word: &Word| {
            is_plural(&word.lower) && !spec.phrases.iter().any(|phrase| phrase.knows(&word.stem))
        };
        let names = |cue: &Word, word: &Word| {
            let is_free =
                !(self.is_known)(&word.stem) || (cue.lower != "user" && is_other_plural(word));
            parameter(cue).filter(|_| word.is_name || (placed && word.is_ordinary() && is_free))
        };
        let cued = words.get(1).and_then(|next| {
            let (first, comes_first) = (
                &words[0],
                !words[0].is_superlative() && (next.lower != "user" || !words[0].is_general()),
            );
            let before_cue = names(next, first).filter(|_| comes_first).map(|p| (p, first, 2));
            names(first, next).map(|p| (p, next, 2)).or(before_cue)
        });
        let is_user = spec.parameters.contains_key("user") && is_user(before, &words[0]);
        let user = is_user.then_some("user");
        let alone = user.or_else(|| spec.parameters_of(Kind::Table).next());
        let alone = alone.filter(|_| words[0].is_name && !words[0].is_term_of(spec));
        let (parameter, name, length) = cued.or(alone.map(|p| (p, &words[0], 1)))?;
        self.set(parameter, name.text.as_str().into()).map(|()| length)
    }

    /// `db.table.column`. Or "column status", "the status column" or a bare "old_status", before "of",
    /// "in" or "from".
    fn column(&mut self, words: &[Word]) -> Option<usize> {
        self.spec.parameters.get("column")?;
        if let Some((table, column)) =
            words[0].text.rsplit_once('.').filter(|it| it.0.contains('.'))
        {
            self.set("table", table.into())?;
            return self.set("column", column.into()).map(|()| 1);
        }
        let (name, length) = match words {
            [a, b, next, ..] if next.is("naming") && a.lower == "column" => (b, 2),
            [a, b, next, ..] if next.is("naming") && b.lower == "column" && !a.is("filler") => {
                (a, 2)
            }
            [a, next, ..] if next.is("naming") && a.is_name => (a, 1),
            _ => return None,
        };
        self.set("column", name.text.as_str().into()).map(|()| length)
    }

    /// "top 5", or "5 failed queries". In "241 errors" the number may be a name, and is not read.
    fn limit(&mut self, before: Option<&Word>, words: &[Word]) -> Option<usize> {
        let count = words[0].number.filter(|_| self.spec.parameters.contains_key("limit"))?;
        let leads = self.rest.iter().all(|word| word.is("filler") || word.is("past"))
            && words[1..].iter().take_while(|word| word.is_ordinary()).count() >= 2;
        if !leads && !before.is_some_and(|word| word.is("counting")) {
            return None;
        }
        self.set("limit", number(count))?;
        self.rest.pop_if(|word| word.lower == "limit");
        Some(1)
    }
}

/// Whether a name with no "user" or "table" beside it is a user's. In doubt it is a table's, because a
/// table that doesn't exist gives an error, and a user who doesn't exist gives an empty list.
fn is_user(before: Option<&Word>, name: &Word) -> bool {
    let follows = |any: [&str; 3]| before.is_some_and(|word| any.contains(&&*word.lower));
    let parts = || name.lower.split('_');
    let is_account = parts().any(|it| words::is_listed("accounts", it))
        || parts().all(|it| it == "user" || words::is_listed("names", it));
    let holds_rows = parts().next_back().is_some_and(|last| last == "log" || is_plural(last));
    let acts = follows(["by", "has", "did"]) || name.is_owner;
    !name.is_table() && !follows(["on", "into", "of"]) && (acts || (is_account && !holds_rows))
}

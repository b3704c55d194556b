//! A context with some values standing in for its data, and readings in a short notation.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use plumbline_context::{Context, Files, read_folder};
use plumbline_proto::{Grain, MetricQuery, Period, ValueLookup};

use crate::{Found, Match, Previous, Question, Reading, Vocabulary, read};

pub static DEMO: LazyLock<Warehouse> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../context-repo");
    Warehouse::new(read_folder(&root).unwrap(), include_str!("demo.values"))
});

pub static TRADES: LazyLock<Warehouse> = LazyLock::new(|| {
    Warehouse::new(files(include_str!("trades.context")), include_str!("trades.values"))
});

pub static FIRMS: LazyLock<Warehouse> = LazyLock::new(|| {
    Warehouse::new(files(include_str!("firms.context")), include_str!("firms.values"))
});

pub static TWINS: LazyLock<Warehouse> = LazyLock::new(|| {
    Warehouse::new(files(include_str!("twins.context")), include_str!("twins.values"))
});

pub static WORDING: LazyLock<Warehouse> = LazyLock::new(|| {
    Warehouse::new(files(include_str!("wording.context")), include_str!("wording.values"))
});

pub static MARKET: LazyLock<Warehouse> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/marketplace/context");
    Warehouse::new(read_folder(&root).unwrap(), "product: Alto Lamp, Echo Tent")
});

pub static SUBSCRIPTIONS: LazyLock<Warehouse> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/subscriptions/context");
    Warehouse::new(read_folder(&root).unwrap(), "country: US, DE, FR")
});

/// The files of a `.context`, in which each `---` line starts one.
pub fn files(context: &str) -> Files {
    let files = context.split("--- ").skip(1).filter_map(|file| file.split_once('\n'));
    files.map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
}

pub struct Warehouse {
    pub context: Context,
    pub vocabulary: Vocabulary,
    pub domains: Vec<String>,
    /// By dimension, in any table.
    values: BTreeMap<&'static str, Vec<&'static str>>,
}

impl Warehouse {
    pub fn new(files: Files, values: &'static str) -> Self {
        let context = Context::load(files).unwrap();
        let values = values.lines().filter_map(|line| line.split_once(": "));
        Self {
            domains: context.domains.keys().cloned().collect(),
            vocabulary: Vocabulary::new(&context),
            context,
            values: values.map(|(name, values)| (name, values.split(", ").collect())).collect(),
        }
    }

    /// Asked at noon on Monday 15 June 2026.
    pub fn question<'a>(&'a self, text: &'a str, previous: Option<&'a Previous>) -> Question<'a> {
        let now = "2026-06-15T12:00:00[UTC]".parse().unwrap();
        Question { text, now, domains: &self.domains, prefer: None, previous }
    }

    /// Reads a question, and runs the lookups that it asks for.
    pub fn read(&self, question: &Question) -> Reading {
        let Reading::NeedsValues(lookups) = read(&self.vocabulary, question, &[]) else {
            return read(&self.vocabulary, question, &[]);
        };
        let found: Vec<_> = lookups.into_iter().map(|wanted| self.look_up(wanted.lookup)).collect();
        let reading = read(&self.vocabulary, question, &found);
        assert!(!matches!(reading, Reading::NeedsValues(_)), "asked twice: {}", question.text);
        reading
    }

    pub fn ask(&self, text: &str) -> Reading {
        self.read(&self.question(text, None))
    }

    /// The reading of the last of some messages in one conversation.
    pub fn converse<'a>(&self, messages: impl IntoIterator<Item = &'a str>) -> Reading {
        let (mut previous, mut last) = (None, None);
        for text in messages {
            let reading = self.read(&self.question(text, previous.as_ref()));
            let mut exchange = Previous { question: text.to_owned(), ..Previous::default() };
            match &reading {
                Reading::Resolved(parts) => exchange.parts.clone_from(parts),
                Reading::Ambiguous { choices, .. } => exchange.choices.clone_from(choices),
                _ => {}
            }
            (previous, last) = (Some(exchange), Some(reading));
        }
        last.unwrap()
    }

    fn look_up(&self, lookup: ValueLookup) -> Found {
        let mut matches = Vec::new();
        for dimension in &lookup.dimensions {
            for value in self.values.get(dimension.as_str()).into_iter().flatten() {
                let is_exact = |phrase: &String| phrase.to_lowercase() == value.to_lowercase();
                // Here a misspelling is one letter left out.
                let is_near = |phrase: &String| {
                    let mut letters = value.char_indices().filter(|_| value.len() > 4);
                    letters.any(|(at, c)| {
                        [&value[..at], &value[at + c.len_utf8()..]]
                            .concat()
                            .eq_ignore_ascii_case(phrase)
                    })
                };
                let phrases =
                    lookup.phrases.iter().filter(|phrase| is_exact(phrase) || is_near(phrase));
                matches.extend(phrases.map(|phrase| Match {
                    near: !is_exact(phrase),
                    dimension: dimension.clone(),
                    phrase: phrase.clone(),
                    value: (*value).to_owned(),
                }));
            }
        }
        Found { lookup, matches }
    }
}

/// `no` for a decline, `ask:` and the choices, or the queries.
pub fn notation(reading: &Reading) -> String {
    match reading {
        Reading::Resolved(parts) => {
            parts.iter().map(|part| query(&part.query)).collect::<Vec<_>>().join(" + ")
        }
        Reading::Ambiguous { choices, .. } => format!("ask: {}", choices.join(" | ")),
        Reading::NeedsValues(_) => "look up".to_owned(),
        Reading::Unread { .. } => "no".to_owned(),
    }
}

fn query(query: &MetricQuery) -> String {
    // Leaves out the database and the table of each name that has both.
    let short = |text: &String| {
        let names =
            text.split_inclusive(['(', ' ']).map(|name| name.splitn(3, '.').nth(2).unwrap_or(name));
        names.collect::<String>()
    };
    let span = |period: &Period| format!("{}..{}", period.start, period.end);
    let mut words = Vec::new();
    words.extend(
        (!query.rows_of.is_empty())
            .then(|| format!("rows:{}", query.rows_of.rsplit('.').next().unwrap())),
    );
    words.extend(query.metrics.iter().map(short));
    words.extend(query.group_by.iter().map(|name| format!("by:{name}")));
    words.extend((query.grain() != Grain::Unspecified).then(|| format!("per:{:?}", query.grain())));
    for filter in &query.filters {
        let sign = if filter.exclude { "!=" } else { "=" };
        let typed = if filter.typed { "?" } else { "" };
        words.push(format!("{}{sign}{typed}{}", filter.dimension, filter.values.join(",")));
    }
    words.extend(query.segments.iter().map(|name| format!("segment:{name}")));
    words.extend((!query.r#where.is_empty()).then(|| format!("where:[{}]", short(&query.r#where))));
    words.extend(query.period.iter().map(span));
    words.extend(query.compare_to.iter().map(|period| format!("vs:{}", span(period))));
    words.extend(
        query
            .thresholds
            .iter()
            .map(|it| format!("{}:{:?}:{}", short(&it.metric), it.comparison(), it.value)),
    );
    words.extend(
        query
            .order
            .iter()
            .map(|it| format!("{}:{}", if it.ascending { "asc" } else { "desc" }, short(&it.by))),
    );
    words.extend((query.limit > 0).then(|| format!("limit:{}", query.limit)));
    words.extend(query.within.iter().map(|name| format!("within:{name}")));
    words.extend(query.share.then(|| "share".to_owned()));
    words.extend(query.drivers.then(|| "drivers".to_owned()));
    words.extend((query.explain != 0).then(|| format!("explain:{:?}", query.explain())));
    words.join(" ")
}

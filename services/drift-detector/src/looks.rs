//! The looks that a context calls for, and the order in which a budget is spent on them.

use jiff::civil::Date;
use plumbline_context::{BankQuestion, Context, Domain, Source};
use plumbline_proto::Citation;
use plumbline_semantic::{About, Facts, Setting};

use crate::place::Place;
use crate::{answers, citations, mentions};

/// One thing to look at.
pub enum Look<'a> {
    Schema(Place<'a>),
    /// A metric, dimension, segment, key or declared check, by its description.
    Probe(Place<'a>, About, String),
    /// Has the sql-executor gather the table's facts again. It finds no drift itself.
    Facts(Place<'a>),
    Freshness(Place<'a>),
    Profile(Place<'a>),
    /// A bank question, with the first watched table that its SQL reads.
    Question(Place<'a>, &'a Domain, &'a BankQuestion),
    Source(Citation),
    BusyTables,
}

impl<'a> Look<'a> {
    pub fn all(context: &'a Context, citations: Vec<Citation>, today: Date) -> Vec<Self> {
        let mut looks: Vec<Self> = Place::all(context).flat_map(Self::at).collect();
        for domain in context.domains.values() {
            looks.extend(domain.questions.iter().filter_map(|question| {
                let sql = question.sql.as_ref().filter(|_| question.rows.is_some())?;
                let places = mentions::tables_in(sql).into_iter();
                let places = places.filter_map(|name| Place::find(context, &name));
                let places = places.filter(|place| place.table.source == Source::Clickhouse);
                let place = places.min_by_key(|place| place.table.time.is_none())?;
                answers::is_closed(sql, today).then_some(Self::Question(place, domain, question))
            }));
        }
        looks.extend(citations.into_iter().map(Self::Source));
        looks.push(Self::BusyTables);
        looks
    }

    fn at(place: Place<'a>) -> Vec<Self> {
        let mut looks = vec![Self::Schema(place)];
        if place.table.source == Source::Clickhouse {
            let setting =
                Setting { context: place.context, domain: &place.domain.name, timezone: "" };
            let probes = plumbline_semantic::probes(&setting, place.name(), &Facts::default());
            let probes = probes.unwrap_or_default();
            looks.extend((!probes.is_empty()).then_some(Self::Facts(place)));
            looks.extend(probes.into_iter().map(|it| Self::Probe(place, it.about, it.description)));
            looks.extend(place.table.freshness_limit().map(|_| Self::Freshness(place)));
            looks.push(Self::Profile(place));
        }
        looks
    }

    /// It is unique, and also names the look's baseline.
    pub fn name(&self) -> String {
        match self {
            Self::Schema(place) => format!("{}: its columns", place.name()),
            Self::Probe(place, _, description) => format!("{}: {description}", place.name()),
            Self::Facts(place) => format!("{}: all its facts", place.name()),
            Self::Freshness(place) => format!("{}: its freshness", place.name()),
            Self::Profile(place) => format!("{}: its NULLs and values", place.name()),
            Self::Question(_, domain, question) => {
                format!("{}: question {}", domain.name, question.id)
            }
            Self::Source(citation) => citations::title(citation),
            Self::BusyTables => "undescribed tables".to_owned(),
        }
    }

    /// Whether a catalogue answers it, at no cost of its own.
    pub fn is_free(&self) -> bool {
        matches!(self, Self::Schema(place) if place.table.source == Source::Clickhouse)
    }

    /// The tables in which a drift of the schema would explain this look's failure.
    pub fn reads(&self) -> Vec<String> {
        match self {
            Self::Probe(place, About::Declared(index), _) => {
                let other = place.table.checks[*index].reconciles_with.as_ref();
                let other = other.and_then(|metric| Some(metric.rsplit_once('.')?.0.to_owned()));
                place.reads().into_iter().chain(other).collect()
            }
            Self::Probe(place, ..)
            | Self::Facts(place)
            | Self::Freshness(place)
            | Self::Profile(place) => place.reads(),
            Self::Question(_, _, question) => {
                question.sql.iter().flat_map(|sql| mentions::tables_in(sql)).collect()
            }
            Self::Schema(_) | Self::Source(_) | Self::BusyTables => Vec::new(),
        }
    }
}

/// Puts named looks in turn from `resume_at` on. Up to half of the budget goes first to those that
/// are `urgent`, so that a mend is seen at once and the rest still move on.
pub fn in_turn<T>(
    mut looks: Vec<(String, T)>,
    resume_at: &str,
    budget: usize,
    urgent: impl Fn(&str) -> bool,
) -> Vec<(String, T)> {
    looks.sort_by(|(a, _), (b, _)| (a.as_str() < resume_at, a).cmp(&(b.as_str() < resume_at, b)));
    let mut first: Vec<_> =
        looks.extract_if(.., |(name, _)| urgent(name)).take(budget / 2).collect();
    first.append(&mut looks);
    first
}

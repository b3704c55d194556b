//! `context.yaml` and the question banks.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{table, unique};
use crate::report::{Place, Report};
use crate::{DocumentSource, Expectation, QuestionBank, Settings};

pub fn settings(settings: &Settings, report: &mut Report) {
    let file = Place::of("context.yaml");
    if settings.format != 1 {
        let message = format!("This release can't read format {}.", settings.format);
        report.error(&file.key("format"), message, "Write `format: 1`, or upgrade Plumbline.");
    }
    zone(&file, Some(&settings.timezone), report);
    if !(1..=12).contains(&settings.fiscal_year_start) {
        let message = format!("There is no month {}.", settings.fiscal_year_start);
        report.error(&file.key("fiscal_year_start"), message, "Write a number from 1 to 12.");
    }
    table::dimensions(&file, &settings.dimensions, report);
    let documents = file.each("documents", &settings.documents);
    unique("document source", &documents, |source| &source.name, report);
    documents.iter().for_each(|(place, source)| document(place, source, report));
    let code = file.each("code", &settings.code);
    unique("code source", &code, |source| &source.name, report);
    for (place, source) in code {
        if source.url.is_empty() || source.url.starts_with('-') {
            report.error(
                &place.key("url"),
                "This is no git address.",
                "Write what `git clone` is given.",
            );
        }
    }
}

fn document(place: &Place, source: &DocumentSource, report: &mut Report) {
    if source.path.is_some() != source.urls.is_empty() {
        report.error(place, "A document source has either `path` or `urls`.", "Give exactly one.");
    }
    for (place, url) in place.each("urls", &source.urls) {
        if !url.starts_with("https://") && !url.starts_with("http://") {
            report.error(&place, format!("`{url}` is no web address."), "Start it with https://.");
        }
    }
    let Some(path) = &source.path else { return };
    if path.starts_with('/') || path.split('/').any(|step| step == "..") {
        report.error(
            &place.key("path"),
            format!("`{path}` is outside the repo."),
            "Copy the documents in.",
        );
    } else if source.pages(report.files).next().is_none() {
        let message = format!("There is no Markdown file at `{path}`.");
        report.warn(&place.key("path"), message, "Give a path from the repo's root.");
    }
}

pub fn bank(file: &Place, bank: &QuestionBank, report: &mut Report) {
    instant(file, bank.as_of.as_ref(), report);
    let questions = file.each("questions", &bank.questions);
    unique("question", &questions, |question| &question.id, report);
    for (place, question) in questions {
        instant(&place, question.as_of.as_ref(), report);
        zone(&place, question.timezone.as_ref(), report);
        if question.expect == Expectation::Rows && question.sql.is_none() && question.rows.is_none()
        {
            let message = format!("`{}` has nothing to be scored against.", question.id);
            report.warn(&place, message, "Add `sql`, or set `expect`.");
        }
    }
}

fn zone(parent: &Place, name: Option<&String>, report: &mut Report) {
    if let Some(name) =
        name.filter(|name| !TimeZone::get(name).is_ok_and(|z| z.iana_name().is_some()))
    {
        let fix = "Use an IANA name, such as UTC or Europe/Paris.";
        report.error(&parent.key("timezone"), format!("`{name}` is no time zone."), fix);
    }
}

fn instant(parent: &Place, text: Option<&String>, report: &mut Report) {
    if let Some(text) = text.filter(|text| text.parse::<Timestamp>().is_err()) {
        let fix = "Write it with an offset, as in 2026-06-15T12:00:00Z.";
        report.error(&parent.key("as_of"), format!("`{text}` is no RFC 3339 time."), fix);
    }
}

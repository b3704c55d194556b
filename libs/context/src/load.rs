//! From a repo's files to a context.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::limits::Tally;
use crate::outline::Value;
use crate::report::{Place, Report};
use crate::{
    Confirmed, ConfirmedFile, Context, Dimension, Domain, Files, Problem, Problems, QuestionBank,
    Settings, Table, check,
};

const DOMAIN_FILES: [&str; 4] = ["domain.yaml", "guide.md", "questions.yaml", "confirmed.yaml"];

impl Context {
    /// Parses and validates a repo's files. It reports all of their problems at once.
    pub fn load(files: Files) -> Result<Self, Problems> {
        let mut tally = Tally::default();
        files.iter().try_for_each(|(path, text)| tally.add(path, text.len() as u64))?;
        let files: Files = files.into_iter().map(|(path, text)| plain_file(path, text)).collect();

        let mut loader = Loader { report: Report::new(&files), unparsed: BTreeSet::new() };
        if let Some(problem) = newer_format(&files) {
            return Err(Problems(vec![problem]));
        }
        let mut context = loader.context();
        let Loader { mut report, unparsed } = loader;
        let settings = report.outline("context.yaml");
        context.settings.fiscal_year_declared =
            settings.and_then(|file| file.child("fiscal_year_start")).is_some();
        check::all(&context, &unparsed, &mut report);
        let Report { mut problems, mut warnings, .. } = report;
        for list in [&mut problems, &mut warnings] {
            list.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
            list.dedup();
        }
        if problems.is_empty() {
            Ok(Self { files, warnings, ..context })
        } else {
            Err(Problems(problems))
        }
    }
}

/// A newer format's keys would otherwise be reported as mistakes, with advice to remove them.
fn newer_format(files: &Files) -> Option<Problem> {
    let mut report = Report::new(files);
    let node = report.outline("context.yaml")?.child("format")?;
    let Value::Scalar(format) = &node.value else { return None };
    let format = format.parse::<u64>().ok().filter(|format| *format > 1)?;
    let message = format!("This release can't read format {format}.");
    Some(Problem::new("context.yaml", node.line, message, "To use this repo, upgrade Plumbline."))
}

/// A no-break space, as pasted from a page, looks like a space and would match nothing.
fn plain_file(path: String, text: String) -> (String, String) {
    let is_yaml = path.ends_with(".yaml") || path.ends_with(".yml");
    (plain(path), plain(if is_yaml { text.replace('\u{a0}', " ") } else { text }))
}

/// The same text whichever system saved it.
fn plain(text: String) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() }
}

/// Stands something in for each file that doesn't parse, so that the others can still be checked.
struct Loader<'a> {
    report: Report<'a>,
    /// The tables whose files don't parse. Whatever refers to one isn't blamed for that.
    unparsed: BTreeSet<String>,
}

impl Loader<'_> {
    fn context(&mut self) -> Context {
        let files = self.report.files;
        self.require("context.yaml", "Create it, with the line `format: 1`.");
        let settings: Settings = self.report.parse("context.yaml").unwrap_or_default();
        let glossary = self.report.parse("glossary.yaml").unwrap_or_default();
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for path in files.keys() {
            match path.strip_prefix("domains/").and_then(|rest| rest.split_once('/')) {
                Some((name, rest)) => folders.entry(name).or_default().push(rest),
                None if path == "glossary.yml" => self.ignore(path, "Rename it to glossary.yaml."),
                None => {}
            }
        }
        let domains = folders.iter().map(|(name, inside)| self.domain(name, inside, &settings));
        let domains = domains.map(|domain| (domain.name.clone(), domain)).collect();
        Context { settings, glossary, domains, files: Files::new(), warnings: Vec::new() }
    }

    fn require(&mut self, file: &str, fix: &str) {
        let other = file.replace(".yaml", ".yml");
        if !self.report.files.contains_key(file) {
            let rename = self.report.files.contains_key(&other).then(|| format!("Rename {other}."));
            self.report.error(
                &Place::of(file),
                "The file is missing.",
                rename.as_deref().unwrap_or(fix),
            );
        }
    }

    fn ignore(&mut self, file: &str, fix: &str) {
        self.report.warn(&Place::of(file), "Nothing reads this file.", fix);
    }

    fn domain(&mut self, name: &str, inside: &[&str], settings: &Settings) -> Domain {
        let path = |file: &str| format!("domains/{name}/{file}");
        self.require(&path("domain.yaml"), "Create it, with a `description`.");
        let spec = self.report.parse(&path("domain.yaml"));
        let mut tables = Vec::new();
        for file in inside.iter().filter(|file| !DOMAIN_FILES.contains(file)) {
            let is_yaml = [".yaml", ".yml"].iter().any(|kind| file.to_lowercase().ends_with(kind));
            if is_yaml && file.starts_with("tables/") {
                tables.extend(self.table(path(file), settings));
            } else if is_yaml {
                let fix = "A domain has domain.yaml, questions.yaml, confirmed.yaml, and table files under tables/.";
                self.ignore(&path(file), fix);
            }
        }
        tables.shrink_to_fit();
        let mut bank: QuestionBank = self.report.parse(&path("questions.yaml")).unwrap_or_default();
        check::bank(&Place::of(&path("questions.yaml")), &bank, &mut self.report);
        for question in bank.questions.iter_mut().filter(|question| question.as_of.is_none()) {
            question.as_of = bank.as_of.clone();
        }
        let confirmed: ConfirmedFile =
            self.report.parse(&Confirmed::path(name)).unwrap_or_default();
        // Without its spec, nothing can be said of what the domain `uses`.
        if spec.is_none() {
            self.unparsed.insert(path("domain.yaml"));
        }
        Domain {
            name: name.to_owned(),
            spec: spec.unwrap_or_default(),
            tables,
            guide: self.report.files.get(&path("guide.md")).cloned().unwrap_or_default(),
            questions: bank.questions,
            confirmed: confirmed.questions,
        }
    }

    fn table(&mut self, file: String, settings: &Settings) -> Option<Table> {
        let Some(mut table) = self.report.parse::<Table>(&file) else {
            let name = self.report.outline(&file).and_then(|node| node.child("table"));
            self.unparsed.insert(match name.map(|node| &node.value) {
                Some(Value::Scalar(name)) => name.clone(),
                _ => check::ANY_TABLE.to_owned(),
            });
            return None;
        };
        for dimension in &mut table.dimensions {
            if let Some(shared) = settings.dimensions.iter().find(|d| d.name == dimension.name) {
                inherit(dimension, shared.clone());
            }
        }
        // Notes on columns are shown to askers and models, and may quote values.
        let notes = std::mem::take(&mut table.columns).into_iter();
        table.columns = notes.filter(|(column, _)| !table.hides(column)).collect();
        // Every service holds every table, and most of a parsed list's room is spare.
        table.dimensions.shrink_to_fit();
        table.metrics.shrink_to_fit();
        Some(Table { file, ..table })
    }
}

/// Lists are joined. For anything else, the table's own word wins.
fn inherit(own: &mut Dimension, shared: Dimension) {
    let join = |own: &mut Vec<String>, mut shared: Vec<String>| {
        shared.retain(|word| !own.contains(word));
        own.extend(shared);
    };
    own.expr = own.expr.take().or(shared.expr);
    own.label = own.label.take().or(shared.label);
    own.grain = own.grain.or(shared.grain);
    if own.description.is_empty() {
        own.description = shared.description;
    }
    join(&mut own.synonyms, shared.synonyms);
    for (value, words) in shared.values {
        join(own.values.entry(value).or_default(), words);
    }
    own.labels = shared.labels.into_iter().chain(std::mem::take(&mut own.labels)).collect();
    own.groups = shared.groups.into_iter().chain(std::mem::take(&mut own.groups)).collect();
    own.ignore_case |= shared.ignore_case;
    own.identifier |= shared.identifier;
}

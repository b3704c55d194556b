//! Loads tool files, and finds the mistakes in them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use plumbline_context::{Files, Problem, suggest};
use plumbline_proto::Code;
use plumbline_sql::{Allowed, guard};
use serde_json::Value;

use crate::tools::arguments::{HOST_ID, folded};
use crate::tools::template::{Keep, placeholders};
use crate::tools::toolbox::BUILTIN;
use crate::tools::{Arguments, Kind, OPS, OWN_QUERIES, Parameter, Spec, Template};

const MAX_FILE: usize = 64_000;
/// The longest function name that model providers take.
const MAX_NAME: usize = 64;

type Builtin = BTreeMap<String, Arc<Spec>>;

/// Every mistake in a context's `tools/`.
pub fn problems(files: &Files) -> Vec<Problem> {
    load_all(files, Some(&BUILTIN)).filter_map(Result::err).flatten().collect()
}

/// `builtin` is None while the built-in tools themselves are loaded.
pub(crate) fn load_all<'a>(
    files: &'a Files,
    builtin: Option<&'a LazyLock<Builtin>>,
) -> impl Iterator<Item = Result<Spec, Vec<Problem>>> + 'a {
    files.iter().filter_map(move |(file, text)| {
        let name = file.strip_prefix("tools/")?.strip_suffix(".yaml")?;
        let mut check = Check { file, text, problems: Vec::new() };
        let spec = check.parse(name);
        if let Some(spec) = &spec {
            check.names(spec, files);
            check.parameters(spec);
            check.phrases(spec);
            spec.sql.iter().for_each(|sql| check.sql(spec, sql));
            if let Some(builtin) = builtin {
                check.replacement(spec, builtin.get(name).map(Arc::as_ref));
            }
        }
        Some(spec.filter(|_| check.problems.is_empty()).ok_or(check.problems))
    })
}

struct Check<'a> {
    file: &'a str,
    text: &'a str,
    problems: Vec<Problem>,
}

impl Check<'_> {
    fn add(&mut self, line: usize, message: String, fix: &str) {
        self.problems.push(Problem { file: self.file.into(), line, message, fix: fix.into() });
    }

    /// Adds a problem at the first line in which `text` starts a word.
    fn at(&mut self, text: &str, message: impl Into<String>, fix: &str) {
        let holds = |line: &str| {
            line.match_indices(text).any(|(at, _)| !line[..at].ends_with(char::is_alphanumeric))
        };
        let index = self.text.lines().position(holds);
        self.add(index.unwrap_or(0) + 1, message.into(), fix);
    }

    fn parse(&mut self, name: &str) -> Option<Spec> {
        if self.text.len() > MAX_FILE {
            self.at("", "The file is too long.", &format!("Keep it under {MAX_FILE} bytes."));
            return None;
        }
        match serde_saphyr::from_str::<Spec>(self.text) {
            Ok(spec) => Some(Spec { name: name.to_owned(), ..spec }),
            Err(error) => {
                let line = error.location().map_or(1, |at| at.line().max(1) as usize);
                let message = format!("{}.", error.without_snippet());
                self.add(line, message, "docs/reference/tools.md lists the keys and their values.");
                None
            }
        }
    }

    fn names(&mut self, spec: &Spec, files: &Files) {
        let plain = "Use up to 64 letters, digits and `_`, starting with a letter.";
        if !is_name(&spec.name) {
            self.at("", format!("`{}` can't be a tool's name.", spec.name), plain);
        }
        if !is_name(&spec.group) {
            self.at("group:", format!("`{}` can't be a group's name.", spec.group), plain);
        }
        if spec.description.trim().is_empty() {
            self.at("description:", "The description is empty.", "Say what the tool returns.");
        }
        let folders = files
            .keys()
            .filter_map(|path| path.strip_prefix("domains/")?.strip_suffix("/domain.yaml"));
        let known: BTreeSet<_> = folders.chain([OPS]).collect();
        for domain in spec.domains.iter().filter(|domain| !known.contains(domain.as_str())) {
            let fix = suggest(domain, known.iter().copied());
            self.at("domains:", format!("There is no domain `{domain}`."), &fix);
        }
        let conditions = spec.sql.iter().flat_map(Template::conditions);
        for source in spec.needs.iter().map(String::as_str).chain(conditions) {
            let parts: Vec<_> = source.split('.').collect();
            if !(2..=3).contains(&parts.len()) || parts.contains(&"") {
                let source = source.trim_start_matches('.');
                let message = format!("`{source}` names no table or column.");
                self.at(source, message, "Write db.table or db.table.column.");
            }
        }
    }

    fn parameters(&mut self, spec: &Spec) {
        let mut taken = BTreeSet::from([folded(HOST_ID), folded(OWN_QUERIES)]);
        for (name, parameter) in &spec.parameters {
            let fault = if is_name(name) && taken.insert(folded(name)) {
                parameter_fault(parameter)
            } else {
                Some("Give it another name, of letters, digits and `_`.".to_owned())
            };
            if let Some(fix) = fault {
                self.at(&format!("{name}:"), format!("The parameter `{name}` is wrong."), &fix);
            }
        }
    }

    fn phrases(&mut self, spec: &Spec) {
        for phrase in &spec.phrases {
            if let Some(fix) = phrase.fault(spec) {
                self.at(&phrase.text, format!("The phrase `{}` is wrong.", phrase.text), &fix);
            }
        }
    }

    fn sql(&mut self, spec: &Spec, sql: &Template) {
        let mut samples = Arguments::default();
        for line in &sql.lines {
            for (name, kind) in placeholders(&line.text) {
                samples = samples.with(name, 1);
                if let Some(fix) = placeholder_fault(spec, name, kind, &line.keep) {
                    self.at(line.text.trim(), format!("{{{name}:{kind}}} is wrong."), &fix);
                }
            }
        }
        let is_drawn = |name: &String| spec.chart.as_ref().is_some_and(|it| it.y == *name);
        for name in spec.parameters.keys().filter(|it| samples.get(it).is_none() && !is_drawn(it)) {
            let fix = format!("Write {{{name}:Type}} in it, or remove the parameter.");
            self.at(&format!("{name}:"), format!("The SQL doesn't use `{name}`."), &fix);
        }
        // The rest of the guard needs a server, and runs at each call.
        if let Ok(statement) = sql.fill(&sql.conditions(), &samples)
            && let Err(refusal) = guard::begin(&statement.written, &Allowed::default())
            && refusal.code != Code::TableNotAllowed
        {
            self.at("sql:", "The guard refuses the SQL.", &refusal.message);
        }
    }

    /// Checks a context's tool against the built-in one of the same name.
    fn replacement(&mut self, spec: &Spec, builtin: Option<&Spec>) {
        if spec.control || builtin.is_some_and(|builtin| builtin.control) {
            let fix = "A context's tool only reads: rename it, and remove `control`.";
            return self.at("control:", "Control tools can't be added or replaced.", fix);
        }
        if spec.sql.is_some() {
            return;
        }
        let Some(coded) = builtin.filter(|builtin| builtin.sql.is_none()) else {
            return self.at("", "The tool has no SQL.", "Add `sql`, with one SELECT.");
        };
        let kinds = |spec: &Spec| -> Vec<_> {
            spec.parameters.iter().map(|(name, p)| (name.clone(), p.kind)).collect()
        };
        if kinds(spec) != kinds(coded) || spec.domains != coded.domains {
            let fix = "Keep the built-in tool's parameters and domains, or add `sql`.";
            self.at("parameters:", "Code implements this tool.", fix);
        }
    }
}

fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn parameter_fault(parameter: &Parameter) -> Option<String> {
    let Parameter { kind, min, max, unit, .. } = parameter;
    let is_number = matches!(kind, Kind::Integer | Kind::Number);
    let fix = if !is_number && (min.is_some() || max.is_some() || unit.is_some()) {
        "Only an integer or a number takes `min`, `max` or `unit`."
    } else if *kind != Kind::String && !parameter.values.is_empty() {
        "Only a string takes `values`."
    } else if min.zip(*max).is_some_and(|(min, max)| min > max) {
        "Make `min` no more than `max`."
    } else if parameter.required && parameter.default.is_some() {
        "Give it `required` or a `default`, not both."
    } else {
        let default: &Value = parameter.default.as_ref()?;
        return parameter.accept(default).err().map(|must| format!("Make its default {must}."));
    };
    Some(fix.to_owned())
}

fn placeholder_fault(spec: &Spec, name: &str, kind: &str, keep: &Keep) -> Option<String> {
    const SCALARS: [&str; 8] =
        ["String", "UInt", "Int", "Float", "Decimal", "Bool", "Date", "UUID"];
    if !SCALARS.iter().any(|scalar| kind.starts_with(scalar)) {
        return Some("Give it a scalar type, such as String, UInt32, Float64 or Date.".to_owned());
    }
    let Some(parameter) = spec.parameters.get(name) else {
        return (name != OWN_QUERIES).then(|| format!("Declare `{name}` under `parameters`."));
    };
    let may_be_absent = !parameter.required && parameter.default.is_none();
    (may_be_absent && *keep != Keep::IfGiven).then(|| {
        format!("Give `{name}` a default, make it required, or end the line with `-- if given`.")
    })
}

//! The built-in tools, with those of one context added to them.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use plumbline_context::{Context, Files, suggest};
use plumbline_proto::{Code, Error, ToolCall};

use crate::tools::{Manner, OPS, Spec, check, read};

type Specs = BTreeMap<String, Arc<Spec>>;

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/builtin");
pub(crate) static BUILTIN: LazyLock<Specs> = LazyLock::new(|| valid(&files_in("tools"), None));
static GROUPS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("../../builtin/groups.yaml")).expect("a map of texts")
});

/// The files of the built-in domain, for a context that has none of its own.
pub fn builtin_files() -> Files {
    files_in("domains/ops")
}

/// A built-in tool, whether or not a context replaces it.
pub fn builtin_tool(name: &str) -> Option<&'static Spec> {
    BUILTIN.get(name).map(Arc::as_ref)
}

pub(crate) fn files_in(folder: &str) -> Files {
    let files = FOLDER.get_dir(folder).into_iter().flat_map(Dir::files);
    files.filter_map(|f| Some((f.path().to_str()?.to_owned(), f.contents_utf8()?.into()))).collect()
}

fn valid(files: &Files, builtin: Option<&LazyLock<Specs>>) -> Specs {
    let specs = check::load_all(files, builtin).flatten();
    specs.map(|spec| (spec.name.clone(), Arc::new(spec))).collect()
}

#[derive(Clone, Debug)]
pub struct Toolbox {
    /// The context's.
    own: Specs,
    /// With the built-in ones. Those are all the ops domain's, so other specialists never load them.
    all: OnceLock<Specs>,
    /// For each domain that lists its `tools`, that list.
    listed: BTreeMap<String, Vec<String>>,
}

impl Toolbox {
    /// Builds the toolbox. It leaves out any of the context's tools that has a mistake, which
    /// [`crate::tools::problems`] reports.
    pub fn new(context: &Context) -> Self {
        let lists = context.domains.values();
        let listed = lists.filter_map(|d| Some((d.name.clone(), d.spec.tools.clone()?))).collect();
        Self { own: valid(&context.files, Some(&BUILTIN)), all: OnceLock::new(), listed }
    }

    fn all(&self) -> &Specs {
        self.all.get_or_init(|| BUILTIN.clone().into_iter().chain(self.own.clone()).collect())
    }

    pub fn get(&self, name: &str) -> Option<&Spec> {
        self.all().get(name).map(Arc::as_ref)
    }

    /// Whether the tool of this name is Plumbline's own, and not a context's.
    pub fn is_built_in(&self, name: &str) -> bool {
        !self.own.contains_key(name) && BUILTIN.contains_key(name)
    }

    /// The tools that a domain may use, by name.
    pub fn of_domain<'a>(&'a self, domain: &str) -> impl Iterator<Item = &'a Spec> + use<'a> {
        let (listed, domain) = (self.listed.get(domain), domain.to_owned());
        let specs = if domain == OPS { self.all() } else { &self.own };
        specs.values().map(Arc::as_ref).filter(move |spec| {
            spec.domains.contains(&domain) && listed.is_none_or(|names| names.contains(&spec.name))
        })
    }

    /// The tool of that name, if the domain may use it.
    pub fn find(&self, domain: &str, name: &str) -> Result<&Spec, Error> {
        self.of_domain(domain).find(|spec| spec.name == name).ok_or_else(|| {
            let name: String = name.chars().take(60).collect();
            let advice = suggest(&name, self.of_domain(domain).map(|spec| spec.name.as_str()));
            Error::new(Code::UnknownTool, format!("{domain} has no tool `{name}`. {advice}"))
        })
    }

    /// The name and description of each group in which the domain has a tool. A context's own
    /// group is described by its tools' names.
    pub fn groups(&self, domain: &str) -> Vec<(String, String)> {
        let mut members: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for spec in self.of_domain(domain) {
            members.entry(&spec.group).or_default().push(&spec.name);
        }
        let describe = |(group, mut names): (&str, Vec<&str>)| {
            let Some(known) = GROUPS.get(group) else { return (group.into(), names.join(", ")) };
            names.retain(|name| !BUILTIN.contains_key(*name));
            let also = (!names.is_empty()).then(|| format!(" Also {}.", names.join(", ")));
            (group.to_owned(), known.clone() + &also.unwrap_or_default())
        };
        members.into_iter().map(describe).collect()
    }

    /// Returns the tool call that a question asks for, if every word of the question is understood.
    pub fn read(&self, domain: &str, question: &str) -> Option<ToolCall> {
        self.read_as(domain, question, Manner::default())
    }

    pub fn read_as(&self, domain: &str, question: &str, manner: Manner) -> Option<ToolCall> {
        read::read(&self.of_domain(domain).collect::<Vec<_>>(), question, manner)
    }
}

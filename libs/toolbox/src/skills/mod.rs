//! Skills and workflows: the built-in ones, and those of a context.

mod file;
mod skill;
mod workflow;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use plumbline_context::{Context, Files, Problem};

pub use skill::Skill;
pub use workflow::{Step, Workflow};

/// The `source` of a skill or workflow that doesn't come from the context.
pub const BUILTIN: &str = "builtin";

pub(crate) static BUILT_IN: LazyLock<SkillSet> = LazyLock::new(|| {
    let (mut skill_set, _) = SkillSet::default().with(&built_in_files());
    let skills = skill_set.skills.iter_mut().map(|skill| &mut skill.source);
    let workflows = skill_set.workflows.iter_mut().map(|workflow| &mut workflow.source);
    skills.chain(workflows).for_each(|source| BUILTIN.clone_into(source));
    skill_set
});

/// The skills and workflows on offer, each sorted by name.
#[derive(Clone, Debug, Default)]
pub struct SkillSet {
    skills: Vec<Skill>,
    workflows: Vec<Workflow>,
}

impl SkillSet {
    /// The built-in ones and the context's, which replace those of the same name. A file that
    /// can't be read is left out; [`problems`] says why.
    pub fn new(context: &Context) -> Self {
        BUILT_IN.with(&context.files).0
    }

    pub fn skills(&self) -> &[Skill] {
        &self.skills
    }

    pub fn skill(&self, name: &str) -> Option<&Skill> {
        self.skills.iter().find(|skill| is_called(&skill.name, name))
    }

    pub fn workflows(&self) -> &[Workflow] {
        &self.workflows
    }

    pub fn workflow(&self, name: &str) -> Option<&Workflow> {
        self.workflows.iter().find(|workflow| is_called(&workflow.name, name))
    }

    pub(crate) fn with(&self, files: &Files) -> (Self, Vec<Problem>) {
        let mut problems = Vec::new();
        let own = skill::read_all(files, &mut problems);
        let skills = replace(&self.skills, own, |skill| &skill.name);
        let own = workflow::read_all(files, &skills, &mut problems);
        let workflows = replace(&self.workflows, own, |workflow| &workflow.name);
        (Self { skills, workflows }, problems)
    }
}

/// The mistakes in a context's skills and workflows.
pub fn problems(files: &Files) -> Vec<Problem> {
    BUILT_IN.with(files).1
}

/// Models often spell a skill's name the way that tools' names are spelled.
fn is_called(name: &str, asked: &str) -> bool {
    name.eq_ignore_ascii_case(&asked.trim().replace(['_', ' '], "-"))
}

fn replace<T: Clone>(old: &[T], new: Vec<T>, name: fn(&T) -> &String) -> Vec<T> {
    let named = old.iter().cloned().chain(new).map(|item| (name(&item).clone(), item));
    named.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// The built-in files, under the paths that they would have in a context.
pub(crate) fn built_in_files() -> Files {
    static SKILLS: Dir = include_dir!("$CARGO_MANIFEST_DIR/skills");
    static WORKFLOWS: Dir = include_dir!("$CARGO_MANIFEST_DIR/workflows");
    let skills = SKILLS.dirs().flat_map(Dir::files).map(|file| ("skills", file));
    let workflows = WORKFLOWS.files().map(|file| ("workflows", file));
    let entries = skills.chain(workflows).filter_map(|(folder, file)| {
        Some((format!("{folder}/{}", file.path().display()), file.contents_utf8()?.to_owned()))
    });
    entries.collect()
}

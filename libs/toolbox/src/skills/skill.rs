//! Reads guides in the Agent Skills format: YAML front matter, then Markdown.

use plumbline_context::{Files, Problem};
use serde::{Deserialize, Serialize};

use super::file::File;

/// If two skills have the same name, the one in the later folder is used.
const FOLDERS: [&str; 2] = [".agents/skills/", "skills/"];
const FENCE: &str = "---";
const FIX: &str = "Begin the file with a line of `---`, then `name: …` and `description: \"…\"`, \
                    then another line of `---`.";

/// An expert guide. It serializes as its entry in a list, without the body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skill {
    pub name: String,
    pub description: String,
    /// [`BUILTIN`](super::BUILTIN), or the file's path in the context.
    pub source: String,
    /// The Markdown after the front matter.
    #[serde(skip)]
    pub body: String,
}

impl Skill {
    /// Whether it is about analysing a domain's tables, and not about running ClickHouse.
    pub fn is_analysis(&self) -> bool {
        ["data-quality", "experiments", "explaining-a-change", "funnels-and-retention"]
            .contains(&self.name.as_str())
    }
}

/// The format has other keys, such as `license`, which mean nothing here.
#[derive(Deserialize)]
struct FrontMatter {
    name: Option<String>,
    description: String,
}

pub(crate) fn read_all(files: &Files, problems: &mut Vec<Problem>) -> Vec<Skill> {
    let mut skills = Vec::new();
    for folder in FOLDERS {
        for (path, text) in files {
            let Some(name) = name_in(folder, path) else { continue };
            match File::open(path, name, text).and_then(|file| read(&file, name)) {
                Ok(skill) => skills.push(skill),
                Err(problem) => problems.push(problem),
            }
        }
    }
    skills
}

fn name_in<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_suffix("/SKILL.md").filter(|name| !name.contains('/'))
}

fn read(file: &File, name: &str) -> Result<Skill, Problem> {
    let (yaml, body) =
        split(&file.text).ok_or_else(|| file.problem(1, "There is no front matter.", FIX))?;
    let front: FrontMatter = file.parse(yaml, FIX)?;
    file.check_name(front.name.as_deref(), name)?;
    let description = file.description(&front.description)?;
    if body.trim().is_empty() {
        let line = yaml.lines().count() + 1;
        return Err(file.problem(line, "The guide is empty.", "Write it below this line."));
    }
    let (name, source, body) = (name.to_owned(), file.path.to_owned(), body.trim().to_owned());
    Ok(Skill { name, description, source, body })
}

/// Splits a file into front matter and body. The opening `---` is valid YAML, and is kept so that line numbers
/// stay correct.
fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n');
    let mut end = lines.next().filter(|line| line.trim_end() == FENCE)?.len();
    for line in lines {
        if line.trim_end() == FENCE {
            return Some((&text[..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

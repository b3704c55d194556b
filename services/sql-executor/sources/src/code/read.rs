//! A range of one file's lines.

use plumbline_proto::{Code, Error, Passage};

use super::snapshot::{Blob, Entry, Snapshot};
use crate::text::{MAX_OPENED_BYTES, around, line_number, listing};
use crate::{Opened, invalid, not_found, unavailable};

const DEFAULT_LINES: usize = 200;

pub async fn read(
    source: &str,
    snapshot: &Snapshot,
    path: &str,
    first: u32,
    last: u32,
) -> Result<Opened, Error> {
    let path = inside(path)?;
    let blob = find(snapshot, &path)?;
    let text = async { snapshot.reader()?.text(blob).await }
        .await
        .map_err(|why| unavailable(source, why))?;
    let text = text.ok_or_else(|| invalid(format!("{path} isn't text. Read another file.")))?;
    let (passage, truncated) = span(&text, first, last)?;
    let passage =
        Passage { source: source.to_owned(), path, commit: snapshot.commit.clone(), ..passage };
    Ok(Opened { passages: vec![passage], truncated })
}

fn not_allowed(message: String) -> Error {
    Error::new(Code::PathNotAllowed, message)
}

/// The path as git writes it. These refusals only explain: such a path is in no commit anyway.
pub fn inside(path: &str) -> Result<String, Error> {
    let path = path.trim();
    let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let is_absolute = path.starts_with('/') && !parts.is_empty();
    if is_absolute || parts.iter().any(|part| *part == ".." || part.eq_ignore_ascii_case(".git")) {
        return Err(not_allowed(format!(
            "{path:?} isn't among the repository's files. Give a path from its root, with no leading /, .. or .git."
        )));
    }
    Ok(parts.join("/"))
}

fn find<'a>(snapshot: &'a Snapshot, path: &str) -> Result<&'a Blob, Error> {
    let upwards = || std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
    if let Some(link) =
        upwards().find(|path| matches!(snapshot.entries.get(*path), Some(Entry::Link)))
    {
        return Err(not_allowed(format!(
            "{link} is a symbolic link or a submodule, which is never followed. Search for the file itself."
        )));
    }
    match snapshot.entries.get(path) {
        Some(Entry::File(blob)) => return Ok(blob),
        Some(_) => {
            return Err(invalid(format!(
                "{path} is over 1 MiB, and can't be read. Read another file."
            )));
        }
        None => {}
    }
    let folder = upwards().find(|folder| !snapshot.children(folder).is_empty()).unwrap_or_default();
    let name = if folder.is_empty() { "The root".to_owned() } else { format!("{folder}/") };
    let holds = format!("{name} holds: {}", listing(snapshot.children(folder)));
    if folder == path {
        return Err(Error::new(Code::NotAFile, format!("That is a folder: give a file. {holds}")));
    }
    let ending = format!("/{}", path.rsplit('/').next().unwrap_or(path));
    let alike: Vec<_> =
        snapshot.entries.keys().filter(|other| format!("/{other}").ends_with(&ending)).collect();
    let alike = if alike.is_empty() {
        String::new()
    } else {
        format!(" Files of that name: {}.", listing(alike))
    };
    Err(not_found(format!("There is no file {path:?}.{alike} {holds}")))
}

/// The lines that fit, and whether any that were asked for are left out.
fn span(text: &str, first: u32, last: u32) -> Result<(Passage, bool), Error> {
    let lines: Vec<_> = text.lines().collect();
    let start = first.saturating_sub(1) as usize;
    if last != 0 && last < first {
        return Err(invalid(format!(
            "The last line, {last}, is before the first, {first}. Swap them."
        )));
    }
    let Some(opening) = lines.get(start) else {
        return Err(invalid(format!(
            "The file has only {} lines. Ask for lines that it has.",
            lines.len()
        )));
    };
    let wanted =
        &lines[start..if last == 0 { lines.len() } else { lines.len().min(last as usize) }];
    let mut spent = 0;
    let fitting =
        wanted.iter().take(if last == 0 { DEFAULT_LINES } else { usize::MAX }).take_while(|line| {
            spent += line.len() + 1;
            spent <= MAX_OPENED_BYTES
        });
    let count = fitting.count();
    let text =
        if count == 0 { around(opening, 0, MAX_OPENED_BYTES) } else { wanted[..count].join("\n") };
    let (first_line, last_line) =
        (line_number(start), line_number(start + count.saturating_sub(1)));
    Ok((Passage { first_line, last_line, text, ..Passage::default() }, count < wanted.len()))
}

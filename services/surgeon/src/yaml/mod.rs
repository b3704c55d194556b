//! Edits of a YAML text that leave every other byte of it, comments included, as it was.
//!
//! `yamlpatch` (1.33) doesn't fit here. It can't append to a list written as `[a, b]`, which is how
//! context files usually list synonyms, nor add a key to a `{…}` map of several lines.

mod tree;
mod write;

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tree::{Kind, Node, parse};

/// Changes each scalar at a path. See [`Node::select`].
pub fn rewrite(text: &str, path: &str, change: impl Fn(&str) -> String) -> Result<String> {
    let Some(root) = parse(text)? else { return Ok(text.to_owned()) };
    let mut edited = text.to_owned();
    for node in root.select(path).into_iter().rev() {
        let Some(old) = node.text() else { continue };
        let new = change(old);
        if new != old {
            edited = with_scalar(&edited, node, &new)?;
        }
    }
    Ok(edited)
}

/// Tries the spellings that change least first, and keeps the first that reads back as it should.
fn with_scalar(text: &str, node: &Node, new: &str) -> Result<String> {
    let (old, written) = (node.text().unwrap_or_default(), &text[node.span.clone()]);
    let is_block = matches!(node.kind, Kind::Scalar { is_block: true, .. });
    let before = parse(text)?.context("the file is empty")?;
    let reads_back = |edited: &String| {
        let Ok(Some(after)) = parse(edited) else { return false };
        let (before, after) = (before.texts(), after.texts());
        let changed = before.iter().zip(&after).filter(|(was, now)| was != now);
        before.len() == after.len() && changed.map(|(_, now)| now.trim_end()).eq([new.trim_end()])
    };
    // With no quotes, a word such as `null` or `12` would be no text.
    let stays_text =
        written != old || serde_saphyr::from_str(new).is_ok_and(|it: Value| it.is_string());
    let spellings = [
        word_by_word(written, old, new).filter(|_| stays_text),
        Some(if is_block { new.trim_end().to_owned() } else { write::scalar(new, false) }),
        Some(json!(new).to_string()),
    ];
    let mut edits = spellings.into_iter().flatten().map(|it| splice(text, node.span.clone(), &it));
    edits.find(reads_back).with_context(|| format!("can't rewrite {old:?} where it stands"))
}

/// Keeps the quotes and line breaks with which `old` is written.
fn word_by_word(mut written: &str, old: &str, new: &str) -> Option<String> {
    let (old, new) = (old.split_whitespace(), new.split_whitespace());
    (old.clone().count() == new.clone().count()).then_some(())?;
    let mut text = String::new();
    for (old, new) in old.zip(new) {
        let (gap, rest) = written.split_once(old)?;
        text.extend([gap, new]);
        written = rest;
    }
    Some(text + written)
}

/// Gives a key of the map at `path` this value.
pub fn set(text: &str, path: &str, key: &str, value: &str) -> Result<String> {
    let root = parse(text)?;
    let map = map_at(root.as_ref(), path)?;
    match map.place_of(key).map(|place| &map.children[place - 1..]) {
        Some([_, old, ..]) if old.text() == Some(value) => Ok(text.to_owned()),
        Some([name, old, ..]) if old.span.end <= after_colon(text, name) => {
            let at = after_colon(text, name);
            Ok(splice(text, at..at, &format!(" {}", write::scalar(value, map.is_flow()))))
        }
        Some([_, old, ..]) => with_scalar(text, old, value),
        _ => {
            // After the last of the short entries with which the map begins.
            let short = map.children.chunks(2).take_while(|entry| entry[1].text().is_some());
            let after = short.last().map_or(map.span.end, |entry| entry[1].span.end);
            Ok(insert(
                text,
                map,
                after,
                &[format!("{key}: {}", write::scalar(value, map.is_flow()))],
            ))
        }
    }
}

pub fn remove(text: &str, path: &str, key: &str) -> Result<String> {
    let root = parse(text)?;
    let map = map_at(root.as_ref(), path)?;
    let Some(place) = map.place_of(key) else { return Ok(text.to_owned()) };
    let (start, end) = (map.children[place - 1].span.start, map.children[place].span.end);
    let span = match map.children.get(place + 1) {
        Some(next) if place == 1 => start..next.span.start,
        _ if map.is_flow() && place > 1 => map.children[place - 2].span.end..end,
        _ => line_end(text, (start - column(text, start)).saturating_sub(1))..line_end(text, end),
    };
    Ok(splice(text, span, ""))
}

/// Removes the item at this place from the list under a top-level key.
pub fn remove_item(text: &str, key: &str, place: usize) -> Result<String> {
    let root = parse(text)?;
    let list =
        root.as_ref().and_then(|root| root.select(key).pop()).context("there is no such list")?;
    let span = match (&list.children[..], list.children.get(place)) {
        ([_], _) => return remove(text, "", key),
        (all, Some(item)) if list.is_flow() && place == 0 => item.span.start..all[1].span.start,
        (all, Some(item)) if list.is_flow() => all[place - 1].span.end..item.span.end,
        (_, Some(item)) => {
            let dash = text[..item.span.start].rfind('-').context("the item has no dash")?;
            line_end(text, (dash - column(text, dash)).saturating_sub(1))
                ..line_end(text, item.span.end)
        }
        (_, None) => anyhow::bail!("the list has no such item"),
    };
    Ok(splice(text, span, ""))
}

/// Gives a key of the map at `path` a value that may be a list. It goes last.
pub fn put(text: &str, path: &str, key: &str, value: &Value) -> Result<String> {
    let text = remove(text, path, key)?;
    let root = parse(&text)?;
    let map = map_at(root.as_ref(), path)?;
    let lines = match map.is_flow() {
        true => vec![format!("{key}: {}", write::flow(value))],
        false => write::entry(key, value),
    };
    Ok(insert(&text, map, map.children.last().map_or(map.span.end, |it| it.span.end), &lines))
}

/// Adds an item to the list under a key of the map at `path`. Either is made if it is missing.
pub fn append(text: &str, path: &str, key: &str, item: &Value, comment: &str) -> Result<String> {
    let lines = write::item(item, comment);
    let nested = lines.iter().map(|line| format!("  {line}"));
    let whole: Vec<_> = [format!("{key}:")].into_iter().chain(nested).collect();
    let Some(root) = parse(text)? else {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return Ok(splice(text, text.len()..text.len(), &format!("{gap}{}\n", whole.join("\n"))));
    };
    let map = map_at(Some(&root), path)?;
    let is_short = map.is_flow() || !item.is_object();
    let Some(place) = map.place_of(key) else {
        let last = map.children.last().map_or(map.span.end, |it| it.span.end);
        let entry = if is_short { vec![format!("{key}: [{}]", write::flow(item))] } else { whole };
        return Ok(insert(text, map, last, &entry));
    };
    let (name, list) = (&map.children[place - 1], &map.children[place]);
    Ok(match list.children.last() {
        Some(last) if list.is_flow() => insert(text, list, last.span.end, &[write::flow(item)]),
        Some(last) => {
            let first = list.children[0].span.start;
            let dash = text[..first].rfind('-').unwrap_or(first);
            let is_spaced = text[list.span.clone()].lines().any(|line| line.trim().is_empty());
            let lines = [vec![String::new(); is_spaced.into()], lines].concat();
            new_lines(text, last.span.end, column(text, dash), &lines)
        }
        None => {
            let colon = after_colon(text, name);
            let empty = colon..list.span.end.max(colon);
            match is_short {
                true => splice(text, empty, &format!(" [{}]", write::flow(item))),
                false => new_lines(
                    &splice(text, empty, ""),
                    colon,
                    column(text, name.span.start),
                    &whole[1..],
                ),
            }
        }
    })
}

fn map_at<'a>(root: Option<&'a Node>, path: &str) -> Result<&'a Node> {
    let node = root
        .and_then(|root| root.select(path).pop())
        .with_context(|| format!("there is no {path}"))?;
    ensure!(
        matches!(node.kind, Kind::Map { .. }) && !node.children.is_empty(),
        "{path} is not a plain map"
    );
    Ok(node)
}

/// Puts an entry or an item into `parent`, after the one that ends at `after`.
fn insert(text: &str, parent: &Node, after: usize, lines: &[String]) -> String {
    match parent.is_flow() {
        true => splice(text, after..after, &format!(", {}", lines.concat())),
        false => new_lines(text, after, column(text, parent.children[0].span.start), lines),
    }
}

fn new_lines(text: &str, after: usize, indent: usize, lines: &[String]) -> String {
    let line = |it: &String| format!("\n{:1$}{it}", "", if it.is_empty() { 0 } else { indent });
    let at = line_end(text, after);
    splice(text, at..at, &lines.iter().map(line).collect::<String>())
}

fn after_colon(text: &str, key: &Node) -> usize {
    key.span.end + text[key.span.end..].find(':').map_or(0, |at| at + 1)
}

fn column(text: &str, at: usize) -> usize {
    text[..at].rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}').len()
}

/// Where the line that holds `at` ends, before its line break.
fn line_end(text: &str, at: usize) -> usize {
    let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
    end - usize::from(text[..end].ends_with('\r'))
}

fn splice(text: &str, span: Range<usize>, new: &str) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    [&text[..span.start], &new.replace("\r\n", "\n").replace('\n', newline), &text[span.end..]]
        .concat()
}

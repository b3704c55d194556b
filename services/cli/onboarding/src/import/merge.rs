//! Brings a file up to date with a new import, and keeps what people have changed in it.

use anyhow::Result;
use plumbline_context::to_yaml;
use serde_json::{Map, Value};

/// A file as the last import wrote it, as it is now, and as this import would write it. Absent means
/// no file. `kept` gets each place that both people and the import have changed.
pub fn files(
    path: &str,
    last: Option<&str>,
    current: Option<&str>,
    new: Option<&str>,
    kept: &mut Vec<String>,
) -> Result<Option<String>> {
    if current == last {
        return Ok(new.map(str::to_owned));
    }
    if !path.ends_with(".yaml") {
        kept.extend((new != last && new != current).then(|| path.to_owned()));
        return Ok(current.map(str::to_owned));
    }
    let [last_value, current_value, new_value] =
        [last, current, new].map(|text| text.map(parse).transpose());
    let (last_value, current_value) = (last_value?, current_value?);
    let merged =
        merge(path, last_value.as_ref(), current_value.as_ref(), new_value?.as_ref(), kept);
    match merged {
        _ if merged == current_value => Ok(current.map(str::to_owned)),
        Some(merged) => Ok(Some(with_comments(&to_yaml(&merged)?, current.unwrap_or_default()))),
        None => Ok(None),
    }
}

fn parse(text: &str) -> Result<Value> {
    Ok(serde_saphyr::from_str(text)?)
}

fn merge(
    place: &str,
    last: Option<&Value>,
    current: Option<&Value>,
    new: Option<&Value>,
    kept: &mut Vec<String>,
) -> Option<Value> {
    if current == last {
        return new.cloned();
    }
    if new == last || new == current {
        return current.cloned();
    }
    let last_members = last.and_then(members).unwrap_or_default();
    let Some((own, theirs)) = current.and_then(members).zip(new.and_then(members)) else {
        kept.push(place.to_owned());
        return current.cloned();
    };
    let names = own.keys().chain(theirs.keys().filter(|name| !own.contains_key(*name)));
    let merged = names.filter_map(|name| {
        let value = merge(
            &format!("{place} {name}"),
            last_members.get(name),
            own.get(name),
            theirs.get(name),
            kept,
        )?;
        Some((name.clone(), value))
    });
    Some(match current {
        Some(Value::Array(_)) => merged.map(|(_, value)| value).collect(),
        _ => Value::Object(merged.collect()),
    })
}

/// A map's values by key, or a list's items by their names. A list of words is a set of them.
fn members(value: &Value) -> Option<Map<String, Value>> {
    match value {
        Value::Object(fields) => Some(fields.clone()),
        Value::Array(items) => items
            .iter()
            .map(|item| Some((item.get("name").unwrap_or(item).as_str()?.to_owned(), item.clone())))
            .collect(),
        _ => None,
    }
}

/// Puts each comment of `old` above the named item that it was in or before, or else at the top.
fn with_comments(new: &str, old: &str) -> String {
    let (old_lines, whole): (Vec<_>, _) = (old.lines().collect(), parse(old).ok());
    let name_in = |line: &str| {
        let rest = line
            .trim_start()
            .strip_prefix('-')?
            .trim_start_matches([' ', '{'])
            .strip_prefix("name:")?;
        Some(rest.split([',', '}', '#']).next()?.trim().to_owned())
    };
    let mut comments = Vec::new();
    for (at, line) in old_lines.iter().enumerate() {
        // A `#` starts a comment if the file means the same without what follows it.
        let is_comment = |start: &usize| {
            let without = [&old_lines[..at], &[&line[..*start]], &old_lines[at + 1..]].concat();
            parse(&(without.join("\n") + "\n")).ok() == whole
        };
        let Some(start) = line.match_indices('#').map(|(start, _)| start).find(is_comment) else {
            continue;
        };
        let next = (at..old_lines.len())
            .find(|at| !old_lines[*at].trim_start().starts_with('#'))
            .unwrap_or(at);
        let in_item = old_lines[..=next]
            .iter()
            .rev()
            .take_while(|line| !line.starts_with(char::is_alphabetic));
        comments.push((in_item.copied().find_map(name_in), &line[start..]));
    }
    let mut lines = Vec::new();
    for line in new.lines() {
        let (name, indent) = (name_in(line), &line[..line.len() - line.trim_start().len()]);
        let own = comments.extract_if(.., |(item, _)| name.is_some() && *item == name);
        lines.extend(own.map(|(_, comment)| format!("{indent}{comment}\n")));
        lines.push(format!("{line}\n"));
    }
    comments.into_iter().map(|(_, comment)| format!("{comment}\n")).chain(lines).collect()
}

//! Reads the lines of `SHOW GRANTS`.

use plumbline_proto::{Code, Error};

use crate::Result;

const READS: &[&str] = &["SELECT", "SHOW", "DICTGET", "CHECK"];
/// Newer servers list these for everyone. They open nothing without another grant.
const IDLE: &[&str] = &["TABLE ENGINE", "CREATE TEMPORARY"];

/// Each privilege of the grants, in capitals and without its columns, with what it is on.
fn privileges(grants: &[String]) -> Vec<(String, &str)> {
    let mut found = Vec::new();
    for grant in grants.iter().filter_map(|line| line.strip_prefix("GRANT ")) {
        let Some((list, rest)) = grant.split_once(" ON ") else { continue };
        let target = rest.rsplit_once(" TO ").map_or(rest, |(target, _)| target);
        let without_columns: String = list.split(['(', ')']).step_by(2).collect();
        found.extend(without_columns.split(',').map(|name| (name.trim().to_uppercase(), target)));
    }
    found
}

/// The roles that are granted to the user.
pub(crate) fn roles(grants: &[String]) -> Vec<String> {
    let lists = grants.iter().filter(|line| !line.contains(" ON "));
    let lists = lists.filter_map(|line| Some(line.strip_prefix("GRANT ")?.rsplit_once(" TO ")?.0));
    lists.flat_map(|list| list.split(", ")).map(|name| name.trim_matches('`').to_owned()).collect()
}

/// The privileges that are more than reading.
pub(crate) fn beyond_reading(grants: &[String]) -> Vec<String> {
    let harmless = |name: &str| READS.iter().chain(IDLE).any(|start| name.starts_with(start));
    // Newer servers print the grant REMOTE as READ, WRITE ON REMOTE.
    let named =
        |(name, target): (String, &str)| if target == "REMOTE" { target.into() } else { name };
    let mut names: Vec<_> = privileges(grants).into_iter().map(named).collect();
    names.retain(|name| !harmless(name));
    names.dedup();
    names
}

/// A role narrows a request only among roles: what the user holds itself, every caller gets.
pub(crate) fn require_roles_only(grants: &[String]) -> Result<()> {
    let opens_data = |(name, target): &(String, &str)| {
        ["SELECT", "ALL", "DICTGET"].contains(&name.as_str()) && *target != "system.processes"
    };
    let Some((name, target)) = privileges(grants).into_iter().find(opens_data) else {
        return Ok(());
    };
    let message = format!(
        "The reader holds {name} ON {target} directly, so every caller would get it, whatever \
         their role. Move that grant to a role, or unset PLUMBLINE_GROUP_ROLES."
    );
    Err(Error::new(Code::AccessDenied, message))
}

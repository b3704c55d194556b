//! Tells the repo's writers where `groups` close more than they may expect.

use super::exists;
use crate::report::{Place, Report};
use crate::{Context, Domain};

/// `is_whole` is false when some file didn't parse, so that a table may only seem to be missing.
pub fn check(context: &Context, is_whole: bool, report: &mut Report) {
    sources(context, report);
    for domain in context.domains.values() {
        let file = Place::of(&format!("domains/{}/domain.yaml", domain.name));
        uses(context, domain, &file, report);
        for (place, name) in file.each("shares", &domain.spec.shares).iter().filter(|_| is_whole) {
            let own = domain.tables.iter().map(|table| &table.table);
            exists(place, "table of this domain named", name, own, report);
        }
    }
}

fn sources(context: &Context, report: &mut Report) {
    let restricted: Vec<&str> = context.restricted_domains().map(|it| it.name.as_str()).collect();
    if restricted.is_empty() {
        return;
    }
    let (file, settings) = (Place::of("context.yaml"), &context.settings);
    let documents = file.each("documents", &settings.documents).into_iter();
    let code = file.each("code", &settings.code).into_iter();
    let sources = (documents.map(|(place, it)| (place, &it.name, &it.groups)))
        .chain(code.map(|(place, it)| (place, &it.name, &it.groups)));
    for (place, name, _) in sources.filter(|(_, _, groups)| groups.is_empty()) {
        let message = format!(
            "The source `{name}` has no `groups`, so it is open only to callers who may ask every \
             domain, including {}.",
            restricted.join(", ")
        );
        report.warn(&place, message, "List its `groups`, or write `groups: [\"*\"]` for everyone.");
    }
}

fn uses(context: &Context, domain: &Domain, file: &Place, report: &mut Report) {
    for (place, name) in file.each("uses", &domain.spec.uses) {
        let Some((owner, _)) = context.table(name) else { continue };
        let (ours, theirs) = (&domain.spec.groups, &owner.spec.groups);
        let all_may_read = theirs.is_empty()
            || owner.spec.shares.contains(name)
            || (!ours.is_empty() && ours.iter().all(|group| theirs.contains(group)));
        if !all_may_read {
            let message =
                format!("Only callers who may also ask {} can read {name} here.", owner.name);
            let fix = format!(
                "To open it to all who may ask {}, list it under `shares` in domains/{}/domain.yaml.",
                domain.name, owner.name
            );
            report.warn(&place, message, fix);
        }
    }
}

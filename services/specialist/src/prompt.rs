//! The first prompt. All that depends on the question comes last, so that providers can cache the
//! rest, and each part has a budget, so that no context is too large for it.

use plumbline_catalog::Catalog;
use plumbline_context::{Domain, Source};
use plumbline_llm::{Message, Reply};
use plumbline_proto::{Exchange, FOOTER_RULE, OverviewCall};
use plumbline_toolbox::skills::{BUILTIN, Skill};

use crate::attempt::Scope;
use crate::catalogue::{self, brief, clip, fitting, listing};
use crate::overview::Overview;
use crate::tools::{self, results};
use crate::{investigation, schema};

const GUIDE_BYTES: usize = 2_800;
/// A domain within both limits is shown whole.
const MAX_TABLES: usize = 24;
const MAX_TABLES_BYTES: usize = 32_000;
const NAMES_BYTES: usize = 1_200;
const OTHERS_BYTES: usize = 1_400;
const MAX_CONFIRMED: usize = 3;
const CONFIRMED_BYTES: usize = 4_000;
const TERMS_BYTES: usize = 900;

pub fn clips_guide(domain: &Domain) -> bool {
    domain.guide.len() > GUIDE_BYTES
}

/// What to ask the sql-executor for. A domain that may not query its tables sees none of their values.
pub fn overview_call(scope: Scope) -> Option<OverviewCall> {
    let all = catalogue::by_authority(scope);
    let tables = if all.len() <= MAX_TABLES { all } else { catalogue::needed(scope) };
    let tables: Vec<String> = tables.into_iter().map(|table| table.table.clone()).collect();
    (!tables.is_empty() && tools::may_use(scope, "find_values"))
        .then(|| OverviewCall { tables, question: scope.question.to_owned() })
}

/// `room` is the number of tokens that a prompt may have. The tables get about a fifth of them.
pub fn opening(scope: Scope, overview: &Overview, room: u32) -> Vec<Message> {
    let (tables, needed) = tables(scope, overview, MAX_TABLES_BYTES.min(room as usize / 4 * 3));
    let system = Message::System(system(scope, overview, &tables));
    let history = scope.history.iter().flat_map(exchange);
    let question = Message::User(question(scope, overview, needed));
    [system].into_iter().chain(history).chain([question]).collect()
}

/// What is said of the tables for every question, and what for this one.
fn tables(scope: Scope, overview: &Overview, bytes: usize) -> (String, String) {
    let (all, legend) = (catalogue::by_authority(scope), include_str!("../prompts/tables.md"));
    if all.is_empty() {
        return Default::default();
    }
    let entries = all.iter().take(MAX_TABLES).map(|it| schema::whole(scope, overview, it));
    let entries = fitting(entries, bytes);
    if entries.len() == all.len() {
        return (format!("{legend}{}", entries.join("\n")), String::new());
    }
    let names = listing(all.iter().map(|table| table.table.clone()), NAMES_BYTES);
    let index = format!(
        "{legend}Those that match the question come with it, and discover_data_sources finds the rest.\n{}",
        names.replace('\n', ", ")
    );
    let (needed, mut left) = (catalogue::needed(scope), bytes / 2);
    let entry = |(place, table)| {
        // The best matches get more than an even share.
        let share = 2 * left / (needed.len() - place + 1);
        let entry = schema::within(scope, overview, table, scope.question, share);
        left = left.saturating_sub(entry.len());
        entry
    };
    (index, Vec::from_iter(needed.iter().copied().enumerate().map(entry)).join("\n"))
}

fn system(scope: Scope, overview: &Overview, tables: &str) -> String {
    let (domain, settings) = (scope.domain, &scope.context.settings);
    let mut guide = clip(domain.guide.trim(), GUIDE_BYTES);
    if clips_guide(domain) {
        guide +=
            &format!("\nread_guide has the rest, from `offset` {}.", guide.chars().count() - 1);
    }
    let documents = settings.documents.iter().map(|it| ("documents", &it.name, &it.description));
    let code = settings.code.iter().map(|it| ("repository", &it.name, &it.description));
    let sources = documents
        .chain(code)
        .filter(|_| !tables.is_empty())
        .map(|(kind, name, about)| format!("{kind} {name}: {}", brief(about)));
    let others = scope.context.domains_of(&scope.accepted.caller).into_iter();
    let others = others.filter(|other| scope.may_refer && other.name != domain.name);
    let others = others.map(|other| format!("{}: {}", other.name, brief(&other.spec.description)));
    let groups =
        tools::groups(scope).into_iter().map(|(name, about)| format!("{name}: {}", brief(&about)));
    let mut own = scope.context.tables_of(domain);
    let has_clickhouse = own.any(|table| table.source == Source::Clickhouse);
    let rules = |tool, text: &str| match has_clickhouse && tools::may_use(scope, tool) {
        true => text.trim_end().to_owned(),
        false => String::new(),
    };
    let sql = format!("{}- {}", include_str!("../prompts/sql.md"), overview.outer_joins());
    let sections = [
        ("Metrics", rules("query_metric", include_str!("../prompts/metrics.md"))),
        ("SQL", rules("query", &sql)),
        ("Your domain", format!("{}: {}", domain.name, clip(domain.spec.description.trim(), 600))),
        ("Its guide", guide),
        ("Its tables", tables.to_owned()),
        ("Groups of tools, for load_tools", listing(groups, OTHERS_BYTES)),
        ("Skills: call load_skill first when one is relevant", skills(scope)),
        ("Other sources", listing(sources, OTHERS_BYTES / 2)),
        ("Other domains", listing(others, OTHERS_BYTES)),
    ];
    let sections = sections.iter().filter(|(_, body)| !body.is_empty());
    let sections: String =
        sections.map(|(title, body)| format!("\n## {title}\n{body}\n")).collect();
    include_str!("../prompts/system.md").to_owned() + &sections
}

/// The context's own come first. A domain with tables is told only the names of those on running
/// ClickHouse, and one with none is not told of those on analysing tables.
fn skills(scope: Scope) -> String {
    let (built_in, own): (Vec<_>, Vec<_>) =
        scope.context.skill_set().skills().iter().partition(|it| it.source == BUILTIN);
    let (analysis, server): (Vec<_>, Vec<_>) =
        built_in.into_iter().partition(|it| it.is_analysis());
    let described =
        |skill: &&Skill| format!("{}: {}", skill.name, clip(&brief(&skill.description), 160));
    let mut lines = vec![listing(own.iter().map(described), OTHERS_BYTES / 2)];
    if scope.domain.tables.is_empty() {
        lines.extend(server.iter().map(described));
    } else {
        let names = Vec::from_iter(server.iter().map(|it| it.name.as_str())).join(", ");
        lines.extend(analysis.iter().map(described));
        lines.push(format!("On running ClickHouse itself, and seldom needed here: {names}"));
    }
    lines.join("\n").trim_start().to_owned()
}

fn exchange(exchange: &Exchange) -> [Message; 2] {
    let answer = exchange.answer.split(FOOTER_RULE).next().filter(|text| !text.trim().is_empty());
    let queries: String =
        exchange.sql.iter().map(|sql| format!("\n(From this query: {sql})")).collect();
    let text = answer.unwrap_or("(No answer was given.)").to_owned() + &queries;
    [
        Message::User(exchange.question.clone()),
        Message::Assistant(Reply { text, ..Default::default() }),
    ]
}

fn confirmed(scope: Scope) -> Option<String> {
    let nearest =
        Catalog::nearest_confirmed(scope.domain, scope.question, scope.accepted.request.evaluation);
    let entries = nearest
        .iter()
        .take(MAX_CONFIRMED)
        .map(|it| format!("{}\n{}", it.question, it.definition()));
    let entries = fitting(entries, CONFIRMED_BYTES).join("\n");
    let lead = "Owners have confirmed these similar questions and queries. Names in braces are parameters.";
    (!entries.is_empty()).then(|| format!("{lead}\n{entries}"))
}

fn question(scope: Scope, overview: &Overview, tables: String) -> String {
    let now = format!(
        "Now: {} in {}. Count periods from this, not from now() or today(). Weeks begin on {:?}.",
        scope.accepted.now.strftime("%A %Y-%m-%d %H:%M:%S"),
        scope.accepted.request.timezone,
        scope.context.settings.week_start,
    );
    let named = (!overview.0.rows.is_empty()).then(|| {
        format!("Stored values that occur in the question:\n{}", results::values(&overview.0))
    });
    let parts = [
        Some(now),
        Some(tables),
        named,
        confirmed(scope),
        Some(listing(catalogue::terms(scope, scope.question), TERMS_BYTES)),
        (!scope.may_refer).then(|| include_str!("../prompts/consulted.md").trim().to_owned()),
        investigation::instructions(scope),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    format!("{}\n\nQuestion: {}", parts.join("\n"), scope.question)
}

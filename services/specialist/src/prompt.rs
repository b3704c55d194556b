//! The first prompt. All that depends on the question comes last, so that providers can cache the
//! rest, and each part has a budget, so that no context is too large for it.

use plumbline_context::Domain;
use plumbline_llm::{Message, Reply};
use plumbline_proto::{Exchange, FOOTER_RULE};
use plumbline_toolbox::skills::{BUILTIN, Skill};

use crate::catalogue::{self, brief, clip, fitting};
use crate::leg::Scope;
use crate::tools;

const GUIDE_BYTES: usize = 2_800;
const TABLES_BYTES: usize = 6_000;
const MATCHES_BYTES: usize = 3_200;
const OTHERS_BYTES: usize = 1_400;
const TERMS_BYTES: usize = 900;

pub fn clips_guide(domain: &Domain) -> bool {
    domain.guide.len() > GUIDE_BYTES
}

pub fn opening(scope: Scope) -> Vec<Message> {
    let tables = catalogue::by_authority(scope);
    let entries =
        fitting(tables.iter().map(|it| catalogue::entry(scope, it, &it.metrics)), TABLES_BYTES);
    let all_listed = entries.len() == tables.len();
    let listing = match all_listed {
        true => entries.join("\n"),
        false => format!(
            "There are {}. Those that match the question best come with it; discover_data_sources finds the rest.",
            tables.len()
        ),
    };
    let matches = if all_listed { Vec::new() } else { catalogue::matching(scope, scope.question) };
    let system = Message::System(system(scope, &listing));
    let history = scope.history.iter().flat_map(exchange);
    [system].into_iter().chain(history).chain([Message::User(question(scope, matches))]).collect()
}

fn system(scope: Scope, tables: &str) -> String {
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
    let sections = [
        ("Your domain", format!("{}: {}", domain.name, clip(domain.spec.description.trim(), 600))),
        ("Its guide", guide),
        ("Its tables", tables.to_owned()),
        ("Groups of tools, for load_tools", fitting(groups, OTHERS_BYTES).join("\n")),
        ("Skills: call load_skill first when one is relevant", skills(scope)),
        ("Other sources", fitting(sources, OTHERS_BYTES / 2).join("\n")),
        ("Other domains", fitting(others, OTHERS_BYTES).join("\n")),
    ];
    let sections = sections.iter().filter(|(_, body)| !body.is_empty());
    let sections: String =
        sections.map(|(title, body)| format!("\n## {title}\n{body}\n")).collect();
    include_str!("../prompts/system.md").to_owned() + &sections
}

/// The context's own come first. The built-in ones are about ClickHouse itself, so a domain with
/// tables of its own is told only their names.
fn skills(scope: Scope) -> String {
    let (built_in, own): (Vec<_>, Vec<_>) =
        scope.context.skill_set().skills().iter().partition(|it| it.source == BUILTIN);
    let described =
        |skill: &&Skill| format!("{}: {}", skill.name, clip(&brief(&skill.description), 160));
    let built_in = match scope.domain.tables.is_empty() {
        true => built_in.iter().map(described).collect(),
        false => {
            let names: Vec<&str> = built_in.iter().map(|it| it.name.as_str()).collect();
            vec![format!(
                "On running ClickHouse itself, and seldom needed here: {}",
                names.join(", ")
            )]
        }
    };
    [fitting(own.iter().map(described), OTHERS_BYTES / 2), built_in].concat().join("\n")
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

fn question(scope: Scope, matches: Vec<String>) -> String {
    let mut lines = vec![format!(
        "Now: {} in {}. Count periods from this, not from now() or today(). Weeks begin on {:?}.",
        scope.accepted.now.strftime("%A %Y-%m-%d %H:%M:%S"),
        scope.accepted.request.timezone,
        scope.context.settings.week_start,
    )];
    lines
        .extend(fitting(matches.iter().map(|entry| clip(entry, MATCHES_BYTES / 2)), MATCHES_BYTES));
    lines.extend(fitting(catalogue::terms(scope, scope.question), TERMS_BYTES));
    lines.extend(
        (!scope.may_refer).then(|| include_str!("../prompts/consulted.md").trim().to_owned()),
    );
    format!("{}\n\nQuestion: {}", lines.join("\n"), scope.question)
}

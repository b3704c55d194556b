//! `plumbline ask`: progress, then the answer, its table, its SQL and its verdict.

use std::process::ExitCode;

use anyhow::{Result, bail};
use plumbline_client::Client;
use plumbline_proto::event::Kind;
use plumbline_proto::{Answer, AskRequest, FOOTER_RULE, ReceiptKind, Verdict};

use crate::{confirm, terminal};

const MAX_ROWS_SHOWN: usize = 20;

#[derive(Default, clap::Args)]
pub struct Args {
    /// The question, in plain language
    #[arg(required = true)]
    pub text: Vec<String>,
    /// Print the answer as JSON, and no progress
    #[arg(long)]
    json: bool,
    /// Follow up in the conversation with this id
    #[arg(long, short)]
    conversation: Option<String>,
    /// The domain that should answer [default: the router chooses]
    #[arg(long)]
    domain: Option<String>,
    /// The ClickHouse host's number
    #[arg(long, default_value_t)]
    host: u32,
    /// The model to use, from those that the operator lists
    #[arg(long)]
    model: Option<String>,
    /// The current time for periods such as "last month", in RFC 3339
    #[arg(long)]
    as_of: Option<String>,
    /// An IANA time zone, such as Europe/Paris [default: the context's]
    #[arg(long)]
    timezone: Option<String>,
    /// Fail unless the verdict is GOVERNED or TRACED
    #[arg(long)]
    strict: bool,
}

impl Args {
    pub fn of(question: String) -> Self {
        Self { text: vec![question], ..Self::default() }
    }
}

pub async fn run(client: &Client, args: Args) -> Result<ExitCode> {
    let request = AskRequest {
        message: args.text.join(" "),
        host_id: args.host,
        conversation_id: args.conversation.unwrap_or_default(),
        domain: args.domain.unwrap_or_default(),
        model: args.model.unwrap_or_default(),
        as_of: args.as_of.unwrap_or_default(),
        timezone: args.timezone.unwrap_or_default(),
        channel: "cli".to_owned(),
        ..Default::default()
    };
    let mut id = None;
    let answer = tokio::select! {
        answer = follow(client, &request, !args.json, &mut id) => Some(answer?),
        _ = tokio::signal::ctrl_c() => None,
    };
    let answer = match (answer, id) {
        (Some(answer), _) => answer,
        (None, Some(id)) => client.post(&format!("/api/v1/answers/{id}/cancel"), &()).await?,
        (None, None) => bail!("interrupted"),
    };
    if args.json {
        terminal::print_json(&answer)?
    } else {
        terminal::print(&show(&answer))?
    }
    Ok(crate::exit_code(match answer.verdict() {
        Verdict::Governed | Verdict::Traced => true,
        verdict => !args.strict && verdict != Verdict::Failed,
    }))
}

async fn follow(
    client: &Client,
    request: &AskRequest,
    progress: bool,
    id: &mut Option<String>,
) -> Result<Answer> {
    let mut asking = client.start(request).await?;
    *id = Some(asking.id.clone());
    loop {
        match asking.next().await? {
            Kind::Progress(step) if progress => eprintln!("· {}", terminal::sanitize(&step.text)),
            Kind::Progress(_) => {}
            Kind::Answer(answer) => return Ok(answer),
        }
    }
}

fn show(answer: &Answer) -> String {
    let (body, footer) = answer.text.rsplit_once(FOOTER_RULE).unwrap_or((&answer.text, ""));
    let has_table = body.lines().any(|line| line.starts_with('|'));
    let mut parts = vec![terminal::plain(body)];
    for receipt in answer.receipts.iter().filter(|receipt| !receipt.sql.is_empty()) {
        if !matches!(receipt.kind(), ReceiptKind::Schema | ReceiptKind::Proposal) {
            parts.extend((!has_table).then(|| terminal::result(receipt, MAX_ROWS_SHOWN)));
            parts.push(format!("-- {}\n{}", receipt.id, receipt.sql.trim()));
        }
    }
    parts.push(terminal::plain(footer).replace("\n\n", "\n"));
    parts.extend(
        answer.actions.iter().map(|it| format!("To run it: {}", confirm::command(&answer.id, it))),
    );
    let (verdict, meaning) = answer.verdict().explained();
    parts.push(format!(
        "{verdict}: {meaning}\nAnswer {}. To follow up, add: -c {}",
        answer.id, answer.conversation_id
    ));
    parts.retain(|part| !part.is_empty());
    format!("\n{}", parts.join("\n\n"))
}

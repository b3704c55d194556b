//! The question banks of a run, and the context that answers them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use plumbline_client::Client;
use plumbline_client::bundle::{bundle_named, bundle_of, chosen_domains, files_in};
use plumbline_context::{Context, Domain, Expectation, QuestionBank};
use plumbline_proto::{Bundle, PublishRequest};

use crate::Args;

pub struct Bank {
    /// The domain under which its questions are reported.
    pub domain: String,
    pub file: PathBuf,
    pub contents: QuestionBank,
}

pub struct Suite {
    pub banks: Vec<Bank>,
    /// The stored bundle that answers. Empty means the published context.
    pub commit: String,
    pub timezone: String,
}

impl Suite {
    /// Finds the banks, and has the gateway store the context if it isn't the published one.
    pub async fn gather(args: &Args, client: &Client) -> Result<Self> {
        let own_bank = args
            .bank
            .as_deref()
            .map(|file| Bank::read(file, args.domain.as_deref()))
            .transpose()?;
        let root = args.path.as_deref().unwrap_or(Path::new("."));
        let bundle = match &args.commit {
            Some(revision) => Some(bundle_named(root, revision)?),
            None if args.path.is_some() || (args.fill && own_bank.is_none()) => {
                Some(bundle_of(files_in(root)?))
            }
            None => None,
        };
        let commit = bundle.as_ref().map(|bundle| bundle.commit.clone()).unwrap_or_default();
        if let Some(Bundle { commit, files }) = bundle {
            client
                .publish(&PublishRequest { commit, files, store_only: true, ..Default::default() })
                .await?;
        }
        let context =
            client.context(&commit).await.and_then(|bundle| Ok(Context::load(bundle.files)?));
        // Only an admin may read the context, but anyone may run a bank of their own.
        let timezone =
            context.as_ref().map_or("UTC", |context| &context.settings.timezone).to_owned();
        let banks = match own_bank {
            Some(bank) => vec![bank],
            None => banks_of(&context?, root, args.domain.as_deref())?,
        };
        ensure!(
            banks.iter().any(|bank| !bank.contents.questions.is_empty()),
            "there are no questions. Write domains/NAME/questions.yaml, or give --bank FILE."
        );
        Ok(Self { banks, commit, timezone })
    }
}

fn banks_of(context: &Context, root: &Path, only: Option<&str>) -> Result<Vec<Bank>> {
    let banks = chosen_domains(context, only)?.into_iter().filter_map(|Domain { name, .. }| {
        let file = format!("domains/{name}/questions.yaml");
        Some(Bank::parse(name, &root.join(&file), context.files.get(&file)?))
    });
    banks.collect()
}

impl Bank {
    fn read(file: &Path, domain: Option<&str>) -> Result<Self> {
        let text = fs::read_to_string(file)
            .with_context(|| format!("can't read {} as UTF-8 text", file.display()))?;
        let name = match file.file_stem() {
            Some(stem) if stem == "questions" => {
                file.parent().and_then(Path::file_name).or(Some(stem))
            }
            stem => stem,
        };
        Self::parse(domain.unwrap_or(&name.unwrap_or_default().to_string_lossy()), file, &text)
    }

    fn parse(domain: &str, file: &Path, text: &str) -> Result<Self> {
        let contents = parse(text).and_then(|bank| validate(&bank).map(|()| bank));
        let contents =
            contents.with_context(|| format!("{} isn't a valid question bank", file.display()))?;
        Ok(Self { domain: domain.to_owned(), file: file.to_owned(), contents })
    }
}

pub fn parse(text: &str) -> Result<QuestionBank> {
    Ok(serde_saphyr::from_str::<Option<_>>(text.trim_start_matches('\u{feff}'))?
        .unwrap_or_default())
}

fn validate(bank: &QuestionBank) -> Result<()> {
    let mut ids = HashSet::new();
    for question in &bank.questions {
        let id = &question.id;
        ensure!(ids.insert(id), "the id {id:?} is used twice. Rename one.");
        ensure!(
            question.expect != Expectation::Rows
                || question.sql.is_some()
                || question.rows.is_some(),
            "{id:?} has nothing to compare with. Give it `sql`, `rows` or `expect`."
        );
        let rows = question.rows.as_deref().unwrap_or_default();
        ensure!(
            rows.iter().all(|row| !row.is_empty() && row.len() == rows[0].len()),
            "the rows of {id:?} are empty or differ in length. Write them with `plumbline eval --fill`."
        );
    }
    Ok(())
}

//! The running services, as the surgeon reaches them: through the gateway, like any client.

use anyhow::Result;
use plumbline_client::Client;
use plumbline_client::inspect::{Inspector, check_table};
use plumbline_context::{BankQuestion, Context, Domain, Files, Table};
use plumbline_eval::Scored;
use plumbline_proto::source_call::Kind;
use plumbline_proto::{
    Answer, AskRequest, Bundle, Code, Error, InspectRequest, PublishRequest, Receipt, SourceCall,
    SqlCall, cell,
};

/// Errors that are caused by an outage or by the surgeon's key, and not by the call itself.
const OUTAGES: [Code; 5] = [
    Code::Unauthenticated,
    Code::Forbidden,
    Code::Unavailable,
    Code::Overloaded,
    Code::SourceUnavailable,
];

pub struct Services(pub Client);

/// A valid context that the gateway has stored, so that questions can be asked against it.
pub struct Revision {
    pub commit: String,
    pub context: Context,
}

impl Revision {
    pub fn files(&self) -> &Files {
        &self.context.files
    }
}

impl Services {
    /// The live checks of a stored bundle's table that fail, each with what it said.
    pub async fn failed_checks(
        &self,
        commit: &str,
        domain: &Domain,
        table: &Table,
    ) -> Result<Vec<(String, String)>> {
        let checks = check_table(&Inspector::of_stored(&self.0, commit), domain, table).await?;
        Ok(checks.into_iter().filter(|it| !it.ok).map(|it| (it.check, it.detail)).collect())
    }

    pub async fn store(&self, Bundle { commit, files }: Bundle) -> Result<Revision> {
        let request = PublishRequest { commit, files, store_only: true, ..Default::default() };
        self.0.publish(&request).await?;
        Ok(Revision { commit: request.commit, context: Context::load(request.files)? })
    }

    pub async fn stored(&self, commit: &str) -> Result<Revision> {
        let Bundle { commit, files } = self.0.context(commit).await?;
        Ok(Revision { commit, context: Context::load(files)? })
    }

    pub async fn score(&self, at: &Revision, domain: &str, it: &BankQuestion) -> Result<Scored> {
        plumbline_eval::score_one(&self.0, &at.commit, &at.context.settings.timezone, domain, it)
            .await
    }

    /// Asks a question of a stored bundle, after those that it follows.
    pub async fn ask(&self, at: &Revision, question: &BankQuestion) -> Result<Answer> {
        let mut request = AskRequest {
            as_of: question.as_of.clone().unwrap_or_default(),
            timezone: question.timezone.clone().unwrap_or_default(),
            context_commit: at.commit.clone(),
            evaluation: true,
            ..Default::default()
        };
        for earlier in &question.after {
            request.message.clone_from(earlier);
            request.conversation_id = self.0.ask(&request).await?.conversation_id;
        }
        self.0.ask(&AskRequest { message: question.question.clone(), ..request }).await
    }

    /// Makes a call with one domain's rights. The inner error is a refusal of that call, and the outer one an
    /// outage.
    pub async fn call(
        &self,
        at: &Revision,
        domain: &str,
        kind: Kind,
    ) -> Result<Result<Receipt, Error>> {
        let request = InspectRequest {
            call: Some(SourceCall { host_id: None, kind: Some(kind) }),
            context_commit: at.commit.clone(),
            domain: domain.to_owned(),
        };
        match self.0.inspect(&request).await {
            Ok(receipt) => Ok(Ok(receipt)),
            Err(error) => match error.downcast::<Error>()? {
                outage if OUTAGES.contains(&outage.code()) => Err(outage.into()),
                refusal => Ok(Err(refusal)),
            },
        }
    }

    /// Lists a table's columns. The list is empty if the table can't be read.
    pub async fn columns(&self, at: &Revision, domain: &str, table: &str) -> Result<Vec<String>> {
        let described = self.call(at, domain, Kind::Describe(table.to_owned())).await?;
        let rows = described.unwrap_or_default().rows;
        Ok(rows.iter().filter_map(|row| cell(row, 0)).map(str::to_owned).collect())
    }
}

pub fn run(sql: &str) -> Kind {
    Kind::Sql(SqlCall { sql: sql.to_owned(), ..Default::default() })
}

pub fn guard(sql: &str) -> Kind {
    Kind::Sql(SqlCall { sql: sql.to_owned(), check_only: true, ..Default::default() })
}

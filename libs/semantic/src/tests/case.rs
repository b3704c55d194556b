//! A few rows in a database of their own, with the table files that describe them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use plumbline_context::{Context, Files};
use plumbline_proto::{Error, Receipt};
use plumbline_testkit::ClickHouse;
use serde_json::Value;

use super::older_engines::{record_answer, record_script};
use super::server::Reader;
use super::{RUNTIME, SERVER, brief, cells_of, query};
use crate::lookups::{Columns, Lookups};
use crate::{FactSource, Setting, Severity};

static DATABASES: AtomicUsize = AtomicUsize::new(0);
/// Stopping merges would cancel the one that another case is waiting for.
static MERGES: Mutex<()> = Mutex::new(());

#[derive(Clone)]
pub struct Case<'a> {
    server: &'a ClickHouse,
    pub database: String,
    context: Context,
    settings: String,
    pub zone: &'a str,
    pub now: &'a str,
    pub server_settings: &'a [(&'a str, &'a str)],
}

/// In the script and the files, `db.` stands for the case's database.
pub fn case(script: &str) -> Case<'static> {
    case_on(&[&SERVER], script)
}

/// The script runs on each server, and the first is asked.
pub fn case_on<'a>(servers: &[&'a ClickHouse], script: &str) -> Case<'a> {
    let database = format!("case{}", DATABASES.fetch_add(1, Ordering::Relaxed));
    let case = Case {
        server: servers[0],
        database,
        context: super::SHOP.clone(),
        settings: String::new(),
        zone: "UTC",
        now: super::NOW,
        server_settings: &[],
    };
    for server in servers {
        // Unmerged parts are what a table has for most of its life.
        case.run_on(server, &format!("CREATE DATABASE {};\nSYSTEM STOP MERGES", case.database));
        case.run_on(server, script);
    }
    case
}

impl<'a> Case<'a> {
    pub fn run_on(&self, server: &ClickHouse, script: &str) {
        let script = script.replace("db.", &format!("{}.", self.database));
        let script = script.replace("'db'", &format!("'{}'", self.database));
        record_script(&script);
        let _turn = script.contains(" MERGES").then(|| MERGES.lock());
        RUNTIME
            .block_on(server.server.admin_script(&script, &[("optimize_on_insert", "0")]))
            .unwrap();
    }

    pub fn change(&self, script: &str) {
        self.run_on(self.server, script);
    }

    /// More lines for context.yaml.
    pub fn set(self, settings: &str) -> Self {
        Self { settings: settings.to_owned(), ..self }
    }

    /// The table files, with `---` between them.
    pub fn described(&self, tables: &str) -> Self {
        let mut files = Files::new();
        files.insert("context.yaml".to_owned(), format!("format: 1\n{}", self.settings));
        files.insert("domains/d/domain.yaml".to_owned(), "description: A case.".to_owned());
        for (text, number) in tables.split("---").zip(0..) {
            let text = format!("{{{}}}", text.replace("db.", &format!("{}.", self.database)));
            files.insert(format!("domains/d/tables/t{number}.yaml"), text);
        }
        Self { context: Context::load(files).unwrap(), ..self.clone() }
    }

    pub fn at(&self, now: &'a str, zone: &'a str) -> Self {
        Self { now, zone, ..self.clone() }
    }

    pub fn setting(&self) -> Setting<'_> {
        Setting { context: &self.context, domain: "d", timezone: self.zone }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { server: self.server, context: &self.context, settings: self.server_settings }
    }

    /// The SQL, from the context alone. Any name may be a column.
    pub fn plan(&self, json: Value) -> Result<String, Error> {
        let setting = self.setting();
        let lookups = Lookups::offline(Default::default(), Columns::Any);
        crate::compile::plan_with(&setting, &query(json), lookups).map(|plan| plan.sql)
    }

    /// Has a table planned as a large one is.
    pub fn enlarge(&self, table: &str) {
        RUNTIME.block_on(self.reader().enlarge(&format!("{}.{table}", self.database), 900_000));
    }

    /// The plan's operators.
    pub fn outline(&self, json: Value) -> String {
        let setting = self.setting();
        let (query, reader) = (query(json), self.reader());
        let plan =
            RUNTIME.block_on(crate::compile(&setting, &query, self.now.parse().unwrap(), &reader));
        plan.unwrap().outline().unwrap().replace(&format!("{}.", self.database), "")
    }

    /// The message with which the query is refused.
    #[track_caller]
    pub fn refusal(&self, json: Value) -> String {
        self.try_ask(json)
            .map(|it| it.sql)
            .unwrap_err()
            .message
            .replace(&format!("{}.", self.database), "")
    }

    #[track_caller]
    pub fn reading(&self, json: Value) -> String {
        self.ask(json).compiled.unwrap().reading.replace(&format!("{}.", self.database), "")
    }

    pub fn try_ask(&self, json: Value) -> Result<Receipt, Error> {
        let setting = self.setting();
        let json = json.to_string().replace("db.", &format!("{}.", self.database));
        let (query, reader) = (query(json.parse().unwrap()), self.reader());
        RUNTIME
            .block_on(async {
                crate::compile(&setting, &query, self.now.parse().unwrap(), &reader)
                    .await?
                    .run(&reader)
                    .await
            })
            .inspect(record_answer)
    }

    #[track_caller]
    pub fn ask(&self, json: Value) -> Receipt {
        self.try_ask(json).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The rows as `a,b;c,NULL`.
    #[track_caller]
    pub fn rows(&self, json: Value) -> String {
        let receipt = self.ask(json);
        println!("{}", receipt.sql);
        brief(&cells_of(&receipt))
    }

    /// One metric over all time.
    #[track_caller]
    pub fn value(&self, metric: &str) -> String {
        self.rows(serde_json::json!({"metrics": [metric]}))
    }

    #[track_caller]
    pub fn text(&self, json: Value) -> String {
        crate::present(&self.context, &[self.ask(json)]).text
    }

    /// Checks that the query is declined, with these words.
    #[track_caller]
    pub fn declines(&self, json: Value, words: &str) {
        match self.try_ask(json) {
            Ok(receipt) => panic!("it gave {} by\n{}", brief(&cells_of(&receipt)), receipt.sql),
            Err(error) => assert!(
                error.code == crate::NO_RELIABLE_FIGURE && error.message.contains(words),
                "{error}"
            ),
        }
    }

    /// How many of the table's parts the query reads.
    pub fn parts_read(&self, json: Value) -> String {
        let estimate = format!("EXPLAIN ESTIMATE {}", self.ask(json).sql);
        super::select(&estimate)[0][2].clone().unwrap()
    }

    /// What `context check --live` says of the first table.
    pub fn findings(&self, severity: Severity) -> String {
        let (reader, (_, table)) = (self.reader(), self.context.tables().next().unwrap());
        let own = RUNTIME.block_on(reader.facts(&table.table)).unwrap();
        let facts =
            RUNTIME.block_on(crate::facts_around(&reader, &self.context, table, own)).unwrap();
        let found = crate::findings(&self.context, table, &facts).into_iter();
        found.filter(|it| it.severity == severity).map(|it| it.detail + "\n").collect()
    }
}

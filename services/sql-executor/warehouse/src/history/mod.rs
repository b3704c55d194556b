//! Conversations kept in a table of Plumbline's own, by a writer. Each table is made when first missed.

use plumbline_proto::{
    Code, HistoryAction, HistoryCall, HistoryItem, Reason, cell, check_format_label,
};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;

use crate::postgres::classify;
use crate::{Job, Result, Warehouse, format, no_writer};

const TABLE: &str = "conversations";

impl Warehouse {
    /// `database` is the ClickHouse writer's.
    pub async fn history(&self, call: HistoryCall, database: &str) -> Result<Vec<HistoryItem>> {
        let (action, item, job) =
            (call.action(), call.item.unwrap_or_default(), Job::own("history"));
        match call.postgres {
            true => job.bound(self.in_postgres(action, &item, call.limit.into())).await,
            false => self.in_clickhouse(action, &item, call.limit, database).await,
        }
    }

    async fn in_clickhouse(
        &self,
        action: HistoryAction,
        item: &HistoryItem,
        limit: u32,
        database: &str,
    ) -> Result<Vec<HistoryItem>> {
        let mut session = self.writing("history", database)?;
        let params = [
            ("asker", &item.user),
            ("conversation", &item.conversation_id),
            ("answer", &item.answer_id),
            ("text", &item.text),
            ("at_ms", &item.at_ms.to_string()),
            ("most", &limit.to_string()),
        ];
        session.bind(&params.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let sql = match action {
            HistoryAction::Write => include_str!("clickhouse/write.sql"),
            HistoryAction::List => include_str!("clickhouse/list.sql"),
            HistoryAction::Erase => include_str!("clickhouse/erase.sql"),
            _ => include_str!("clickhouse/read.sql"),
        };
        let sql = &sql.replace("{is_known}", &format::is_known(TABLE));
        let found = match session.fetch(sql).await {
            Err(error)
                if matches!(error.why(), Some(Reason::UnknownTable | Reason::UnknownDatabase)) =>
            {
                if error.why() == Some(Reason::UnknownDatabase) {
                    session.fetch("CREATE DATABASE IF NOT EXISTS {store:Identifier}").await?;
                }
                session.fetch(include_str!("clickhouse/create.sql")).await?;
                session.fetch(sql).await?
            }
            Err(error) if error.code != Code::SourceUnavailable => {
                let newer = self.check_formats(database, &[TABLE]).await.err();
                return Err(newer.filter(|it| it.code == Code::NewerFormat).unwrap_or(error));
            }
            found => found?,
        };
        let text = |row, index| cell(row, index).unwrap_or_default().to_owned();
        let read = |row| HistoryItem {
            user: item.user.clone(),
            conversation_id: text(row, 0),
            answer_id: text(row, 1),
            text: text(row, 2),
            at_ms: text(row, 3).parse().unwrap_or_default(),
        };
        Ok(found.rows.iter().map(read).collect())
    }

    async fn in_postgres(
        &self,
        action: HistoryAction,
        item: &HistoryItem,
        limit: i64,
    ) -> Result<Vec<HistoryItem>> {
        let writer = self.postgres_writer.as_ref();
        let writer = writer.ok_or_else(|| no_writer("PLUMBLINE_WRITER_POSTGRES_URL"))?;
        let HistoryItem { user, conversation_id, answer_id, text, at_ms } = item;
        let (sql, params): (_, &[&(dyn ToSql + Sync)]) = match action {
            HistoryAction::Write => (
                include_str!("postgres/write.sql"),
                &[user, conversation_id, answer_id, text, at_ms],
            ),
            HistoryAction::List => (include_str!("postgres/list.sql"), &[user, &limit]),
            HistoryAction::Erase => (include_str!("postgres/erase.sql"), &[user, conversation_id]),
            _ => (include_str!("postgres/read.sql"), &[user, conversation_id, &limit]),
        };
        let connection = writer.connect("plumbline history").await?;
        let comment = connection.firsts(include_str!("postgres/comment.sql")).await?.concat();
        check_format_label("The table plumbline.conversations", &comment)?;
        let mut found = connection.client.query(sql, params).await;
        if found.as_ref().is_err_and(|error| error.code() == Some(&SqlState::UNDEFINED_TABLE)) {
            connection.firsts(include_str!("postgres/create.sql")).await?;
            found = connection.client.query(sql, params).await;
        }
        let read = |row: tokio_postgres::Row| {
            Ok(HistoryItem {
                user: user.clone(),
                conversation_id: row.try_get(0)?,
                answer_id: row.try_get(1)?,
                text: row.try_get(2)?,
                at_ms: row.try_get(3)?,
            })
        };
        found.and_then(|rows| rows.into_iter().map(read).collect()).map_err(classify)
    }
}

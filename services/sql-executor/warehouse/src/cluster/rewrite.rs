//! Turns a statement about the system tables into the same statement about one replica's.
//!
//! Each table is replaced, rather than the whole statement put into `view()`, because ClickHouse
//! 26.7 drops the caller's roles inside that.

use plumbline_proto::{Code, Error};
use plumbline_sql::guard::Read;
use plumbline_sql_lexer::{Token, quote_name, quote_text, tokens};

use super::Replica;
use crate::Result;

/// Functions that describe the server which evaluates them.
const OF_SERVER: [&str; 8] = [
    "hostName",
    "FQDN",
    "displayName",
    "serverUUID",
    "tcpPort",
    "uptime",
    "version",
    "serverTimezone",
];

pub(crate) fn on_replica(sql: &str, read: &Read, replica: &Replica) -> Result<String> {
    let from = |table: &str| {
        let (cluster, table, number) =
            (quote_text(&replica.cluster), quote_name(table), replica.number);
        format!("FROM clusterAllReplicas({cluster}, system.{table}) WHERE _shard_num = {number}")
    };
    let (all, mut replaced) = (tokens(sql), Vec::new());
    let (mut text, mut copied) = (String::new(), 0);
    for window in all.windows(3) {
        let [first, second, last]: [Token; 3] = [window[0], window[1], window[2]];
        let new = match last.name() {
            Some(table) if first.name() == Some("system") && second.is(".") => {
                replaced.push(format!("system.{table}"));
                format!("(SELECT * {})", from(table))
            }
            _ if OF_SERVER.iter().any(|name| first.is(name)) && second.is("(") && last.is(")") => {
                format!("(SELECT {}() {})", first.text, from("one"))
            }
            _ => continue,
        };
        let Some(before) = sql.get(copied..first.start_in(sql)) else { continue };
        text.extend([before, &new]);
        copied = last.start_in(sql) + last.text.len();
    }
    // A table that was missed would be read on the wrong server.
    if read.database.is_some() || read.tables.iter().any(|table| !replaced.contains(table)) {
        let message = "Only system tables can be read on a replica. Write each as system.NAME.";
        return Err(Error::new(Code::BadArguments, message));
    }
    Ok(text + &sql[copied..])
}

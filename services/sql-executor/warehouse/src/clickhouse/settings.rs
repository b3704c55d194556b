//! Chooses the settings to send. ClickHouse fails a query over any setting that its user may not
//! change, even a stricter one, so only those that it will take are sent.

use std::collections::BTreeMap;

use plumbline_sql::guard::Read;
use serde_json::json;

use super::pitfalls;
use crate::{Job, Rows};

const CANCEL_ON_CLOSE: &str = "cancel_http_readonly_queries_on_client_close";

/// The reader's settings, from `system.settings`.
pub(crate) struct Settings(BTreeMap<String, Setting>);

struct Setting {
    value: String,
    min: Option<f64>,
    max: Option<f64>,
    fixed: bool,
}

/// How one statement is to be sent.
#[derive(Default)]
pub(crate) struct Plan {
    pub settings: Vec<(String, String)>,
    pub server_bounds_scan: bool,
    pub warnings: Vec<String>,
}

impl Settings {
    pub fn new(rows: &Rows) -> Self {
        let setting = |row| {
            let number = |name| rows.get(row, name).and_then(|text| text.parse().ok());
            let setting = Setting {
                value: rows.get(row, "value")?.to_owned(),
                min: number("min"),
                max: number("max"),
                fixed: rows.get(row, "readonly") != Some("0"),
            };
            Some((rows.get(row, "name")?.to_owned(), setting))
        };
        Self(rows.rows.iter().filter_map(setting).collect())
    }

    pub fn plan(&self, job: &Job, read: &Read, scan_rows: u64) -> Plan {
        let mut plan = Plan::default();
        if self.number("readonly") == 0.0 {
            self.set(&mut plan, "readonly", if read.generates { "2" } else { "1" });
        }
        let label = json!({"question_id": job.question_id, "domain": job.domain, "user": job.user});
        self.set(&mut plan, "log_comment", &label.to_string());
        self.set(&mut plan, CANCEL_ON_CLOSE, "1");
        self.set(&mut plan, "extremes", "0");
        // clickhouse 0.15 takes a row that ends with an error's text and a bare \n for that error.
        self.set(&mut plan, "output_format_tsv_crlf_end_of_line", "1");
        self.lower(&mut plan, "max_execution_time", job.time_left().as_secs_f64().floor() + 1.0);
        // A limit of the reader's must fail a query, not cut it short unnoticed.
        for name in self.0.keys().filter(|name| cuts_short(name)) {
            if !self.set(&mut plan, name, "throw") {
                plan.warnings.push(pitfalls::cut_short(name));
            }
        }
        if self.number("limit") > 0.0 {
            plan.warnings.push(pitfalls::cut_short("limit"));
        }
        plan.server_bounds_scan = self.lower(&mut plan, "max_rows_to_read", scan_rows as f64);
        if job.replica.is_some() {
            // The caller finds out for itself which replicas answer.
            self.set(&mut plan, "skip_unavailable_shards", "1");
        }
        if read.outer_join && !self.set(&mut plan, "join_use_nulls", "1") {
            plan.warnings.push(pitfalls::OUTER_JOIN.to_owned());
        }
        plan
    }

    /// Whether the server ends a query when its connection closes.
    pub fn cancels_on_close(&self) -> bool {
        self.set(&mut Plan::default(), CANCEL_ON_CLOSE, "1")
    }

    fn number(&self, name: &str) -> f64 {
        self.0.get(name).and_then(|setting| setting.value.parse().ok()).unwrap_or(0.0)
    }

    /// Whether the setting will have this value.
    fn set(&self, plan: &mut Plan, name: &str, value: &str) -> bool {
        let Some(setting) = self.0.get(name) else { return false };
        if setting.value == value {
            return true;
        }
        let out_of_range = value.parse::<f64>().is_ok_and(|number| {
            setting.min.is_some_and(|min| number < min)
                || setting.max.is_some_and(|max| number > max)
        });
        if setting.fixed || out_of_range {
            return false;
        }
        plan.settings.push((name.to_owned(), value.to_owned()));
        true
    }

    /// Whether the limit will be `wanted` or less. The reader's own is never raised.
    fn lower(&self, plan: &mut Plan, name: &str, wanted: f64) -> bool {
        let own = self.number(name);
        let max = self.0.get(name).and_then(|setting| setting.max).unwrap_or(wanted);
        (own > 0.0 && own <= wanted) || self.set(plan, name, &wanted.min(max).to_string())
    }
}

fn cuts_short(name: &str) -> bool {
    name.contains("overflow_mode") && !name.starts_with("query_cache")
}

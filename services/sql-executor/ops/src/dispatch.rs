//! Dispatches to the tools that are implemented in Rust. Each also has a file without SQL in
//! libs/toolbox/builtin/tools.

use plumbline_proto::{Code, Error};
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use crate::probe::Probe;
use crate::report::Report;
use crate::{advise, charts, diagnose, explain, facts, findings, stacks};

pub(crate) async fn run(name: &str, probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    match name {
        "spot_issues" => diagnose::spot_issues(probe, arguments).await,
        "investigate_incident" => diagnose::investigate_incident(probe, arguments).await,
        "generate_health_report" => diagnose::generate_health_report(probe, arguments).await,
        "detect_anomalies" => diagnose::detect_anomalies(probe, arguments).await,
        "forecast_capacity" => diagnose::forecast_capacity(probe, arguments).await,
        "analyze_query_optimization" => advise::analyze_query_optimization(probe, arguments).await,
        "repair_query" => advise::repair_query(probe, arguments).await,
        "analyze_schema_change" => advise::analyze_schema_change(probe, arguments).await,
        "get_column_usage" => advise::get_column_usage(probe, arguments).await,
        "get_unused_objects" => advise::get_unused_objects(probe, arguments).await,
        "recommend_table_design" => advise::recommend_table_design(probe, arguments).await,
        "compare_hosts" => facts::compare_hosts(probe, arguments).await,
        "compare_time_periods" => facts::compare_time_periods(probe, arguments).await,
        "get_chart_data" => charts::get_chart_data(probe, arguments).await,
        "get_context" => facts::get_context(probe, arguments).await,
        "get_query_insights" => facts::get_query_insights(probe, arguments).await,
        "get_stack_traces" => stacks::get_stack_traces(probe, arguments).await,
        "get_system_resources" => facts::get_system_resources(probe, arguments).await,
        "get_table_insights" => facts::get_table_insights(probe, arguments).await,
        "get_zookeeper_info" => facts::get_zookeeper_info(probe, arguments).await,
        "list_recent_findings" => findings::list_recent_findings(probe, arguments).await,
        "record_finding" => findings::record_finding(probe, arguments).await,
        "explain_query" => explain::explain_query(probe, arguments).await,
        _ => Err(Error::new(Code::UnknownTool, format!("No code implements `{name}`."))),
    }
}

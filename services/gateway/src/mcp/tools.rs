//! The tools that a caller has over MCP. Each is one call of the sql-executor or the gateway, under
//! the caller's rights.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use plumbline_bus::Accepted;
use plumbline_catalog::{Arguments, Catalog};
use plumbline_context::{Table, suggest};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{AskRequest, Caller, Code, SourceCall, ToolCall};
use plumbline_toolbox::tools::{OPS, Spec};
use rmcp::model::Tool;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::shorten;
use crate::error::ApiError;
use crate::sources::succeeded;
use crate::{Gateway, catalogue};

pub const CHANNEL: &str = "mcp";

static OWN: LazyLock<Vec<Value>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("../../prompts/mcp-tools.yaml")).expect("a list of tools")
});

fn own(name: &str) -> Option<&'static Value> {
    OWN.iter().find(|tool| tool["name"] == name)
}

/// The ops domain's tools that only read, for a caller who may ask it.
fn ops_tools<'a>(context: &'a Catalog, caller: &Caller) -> impl Iterator<Item = &'a Spec> {
    let may_ask = caller.may_ask(&context.domains[OPS].spec.groups);
    let tools = context.toolbox().of_domain(OPS);
    tools.filter(move |spec| may_ask && spec.only_reads() && own(&spec.name).is_none())
}

/// An argument that went unread would silently change what was asked for.
fn check_names(tool: &str, arguments: &Map<String, Value>) -> Result<(), ApiError> {
    let known = own(tool).and_then(|tool| tool["inputSchema"]["properties"].as_object());
    let names = || known.into_iter().flat_map(Map::keys).map(String::as_str);
    arguments.keys().find(|given| !names().any(|name| name == *given)).map_or(Ok(()), |name| {
        let fix = suggest(name, names());
        Err(ApiError::invalid(format!("{tool} has no argument `{name:.60}`. {fix}")))
    })
}

/// The arguments of a tool that takes some fields of a protobuf message.
pub fn message<T: DeserializeOwned>(
    tool: &str,
    mut arguments: Map<String, Value>,
) -> Result<T, ApiError> {
    check_names(tool, &arguments)?;
    arguments.retain(|_, value| !value.is_null());
    serde_json::from_value(arguments.into())
        .map_err(|error| ApiError::invalid(format!("An argument of {tool} is wrong: {error}")))
}

impl Gateway {
    pub(super) async fn mcp_tools(&self, caller: &Caller) -> Result<Vec<Tool>, ApiError> {
        let context = self.contexts.published().await?;
        let ops = ops_tools(&context, caller).map(|spec| {
            json!({
                "name": spec.name,
                "description": spec.description,
                "inputSchema": spec.schema(),
                "annotations": { "readOnlyHint": true, "openWorldHint": false },
            })
        });
        let tools: Value = OWN.iter().cloned().chain(ops).collect();
        Ok(serde_json::from_value(tools).map_err(anyhow::Error::from)?)
    }

    /// Runs any tool but `ask`. `None` if the caller has none of that name.
    pub(super) async fn mcp_tool(
        &self,
        caller: Caller,
        name: &str,
        arguments: Map<String, Value>,
    ) -> Result<Option<Value>, ApiError> {
        let context = self.contexts.published().await?.seen_by(&caller);
        if own(name).is_some() {
            check_names(name, &arguments)?;
        }
        let given = Arguments(arguments);
        Ok(Some(match name {
            "give_feedback" => json!(self.give_feedback(caller, message(name, given.0)?).await?),
            "query" => json!(self.query(caller, message(name, given.0)?).await?),
            "list_metrics" => list(&context, &caller, given, metrics_entry)?,
            "list_tables" => list(&context, &caller, given, table_entry)?,
            "query_metric" => self.query_metric(&context, caller, given).await?,
            "get_table_schema" => self.table_schema(&context, caller, given).await?,
            _ => {
                let Some(spec) = ops_tools(&context, &caller).find(|spec| spec.name == name) else {
                    return Ok(None);
                };
                let arguments = spec.arguments(&Value::from(given.0).to_string())?;
                let call = ToolCall { name: name.to_owned(), arguments: arguments.json() };
                let host_id = arguments.host_id().unwrap_or_default();
                let scope = AskRequest { domain: OPS.to_owned(), host_id, ..Default::default() };
                self.receipt(caller, scope, |_| Ok(Call::Tool(call))).await?
            }
        }))
    }

    async fn query_metric(
        &self,
        context: &Catalog,
        caller: Caller,
        mut given: Arguments,
    ) -> Result<Value, ApiError> {
        let mut text = |name| given.or_default::<String>(name).map_err(ApiError::invalid);
        let (domain, as_of, timezone) = (text("domain")?, text("asOf")?, text("timezone")?);
        if domain.is_empty() {
            return Err(ApiError::invalid("Give `domain`, as list_metrics names it."));
        }
        let host_id = given.or_default("hostId").map_err(ApiError::invalid)?;
        let scope = AskRequest { domain, as_of, timezone, host_id, ..Default::default() };
        self.receipt(caller, scope, |accepted| {
            context.metric_query(&accepted.now, given).map(Call::Metric).map_err(ApiError::invalid)
        })
        .await
    }

    async fn table_schema(
        &self,
        context: &Catalog,
        caller: Caller,
        mut given: Arguments,
    ) -> Result<Value, ApiError> {
        let table = given.text("table").map_err(ApiError::invalid)?;
        let host_id = given.or_default("hostId").map_err(ApiError::invalid)?;
        // It is read under the role of a domain that has it, and of its own domain if that may be.
        let mut open = context.domains_of(&caller);
        open.sort_by_key(|domain| !domain.tables.iter().any(|it| it.table == table));
        let known = open.iter().find_map(|domain| {
            Some((*domain, context.tables_of(domain).find(|it| it.table == table)?))
        });
        let ops = open.iter().find(|domain| domain.name == OPS && table.starts_with("system."));
        let Some(domain) = known.map(|(domain, _)| domain).or(ops.copied()) else {
            let tables = open.iter().flat_map(|domain| context.tables_of(domain));
            let fix = suggest(&table, tables.map(|it| it.table.as_str()));
            let message = format!("`{table:.100}` is not among your tables. {fix}");
            return Err(plumbline_proto::Error::new(Code::TableNotAllowed, message).into());
        };
        let scope = AskRequest { domain: domain.name.clone(), host_id, ..Default::default() };
        let mut receipt = self.receipt(caller, scope, |_| Ok(Call::Describe(table))).await?;
        receipt["notes"] = json!(known.map_or(&BTreeMap::new(), |(_, table)| &table.columns));
        Ok(receipt)
    }

    /// Counts a request against the caller's limits, and opens the source that `call` names.
    async fn receipt(
        &self,
        caller: Caller,
        scope: AskRequest,
        call: impl FnOnce(&Accepted) -> Result<Call, ApiError>,
    ) -> Result<Value, ApiError> {
        self.admit(&caller, None).await?;
        let scope = AskRequest { channel: CHANNEL.to_owned(), ..scope };
        let mut request = self.source_request(caller, scope, SourceCall::default()).await?;
        let accepted = Accepted::new(request.acceptance.clone())?;
        let host_id = Some(accepted.request.host_id);
        request.call = Some(SourceCall { host_id, kind: Some(call(&accepted)?) });
        Ok(json!(succeeded(self.open(request).await?)?))
    }
}

/// The caller's domains, or the one that is named, each with an entry for some of its tables. If
/// that is too long for a client, the entries hold only names.
fn list(
    context: &Catalog,
    caller: &Caller,
    mut given: Arguments,
    entry: fn(&Catalog, &Table) -> Option<Value>,
) -> Result<Value, ApiError> {
    let wanted: String = given.or_default("domain").map_err(ApiError::invalid)?;
    let mut open = context.domains_of(caller);
    if !wanted.is_empty() && !open.iter().any(|domain| domain.name == wanted) {
        let fix = suggest(&wanted, open.iter().map(|domain| domain.name.as_str()));
        return Err(ApiError::invalid(format!("You have no domain `{wanted:.60}`. {fix}")));
    }
    let table: String = given.or_default("table").map_err(ApiError::invalid)?;
    let is_wanted = |it: &&Table| table.is_empty() || it.table == table;
    open.retain(|domain| wanted.is_empty() || domain.name == wanted);
    let all = || open.iter().flat_map(|domain| &domain.tables);
    if !table.is_empty() && !all().any(|it| is_wanted(&it)) {
        let fix = suggest(&table, all().map(|it| it.table.as_str()));
        return Err(ApiError::invalid(format!("You have no table `{table:.100}`. {fix}")));
    }
    let listing = |shown: fn(Value) -> Value| {
        let listed = open.iter().map(|domain| {
            let tables = domain.tables.iter().filter(is_wanted).filter_map(|it| entry(context, it));
            let tables: Value = tables.map(shown).collect();
            json!({ "name": domain.name, "description": domain.spec.description, "tables": tables })
        });
        json!({ "domains": listed.collect::<Value>() })
    };
    let whole = listing(|entry| entry);
    if shorten::fits(&whole) || !table.is_empty() {
        return Ok(whole);
    }
    let mut brief = listing(names_only);
    brief["note"] = json!("Only names are listed. Give `domain` or `table` to see the rest.");
    Ok(brief)
}

fn names_only(entry: Value) -> Value {
    let mut brief = json!({ "name": entry["name"], "status": entry["status"] });
    if let Some(metrics) = entry["metrics"].as_array() {
        brief["metrics"] = metrics.iter().map(|it| json!({ "name": it["name"] })).collect();
    }
    brief
}

fn metrics_entry(context: &Catalog, table: &Table) -> Option<Value> {
    let mut entry = catalogue::table(context, table);
    let segments = table.segments.iter();
    entry["segments"] =
        segments.map(|it| json!({ "name": it.name, "description": it.description })).collect();
    (!table.metrics.is_empty()).then_some(entry)
}

fn table_entry(context: &Catalog, table: &Table) -> Option<Value> {
    Some(json!({
        "name": table.table,
        "source": table.source,
        "description": table.description,
        "status": table.status,
        "useInstead": table.use_instead,
        "relationships": catalogue::relationships(context, table),
    }))
}

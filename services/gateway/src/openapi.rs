//! The OpenAPI document: `openapi/routes.yaml`, with the schemas of the messages that it names.

mod schemas;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemas::reference;
use serde::Deserialize;
use serde_json::{Value, json};

pub static DOCUMENT: LazyLock<Value> = LazyLock::new(document);

/// A line of `routes.yaml`, which describes the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Route {
    id: String,
    does: String,
    takes: Option<String>,
    may_take: Option<String>,
    gives: Option<String>,
    #[serde(default)]
    media: Vec<String>,
    #[serde(default)]
    query: Vec<String>,
    #[serde(default)]
    empty: BTreeMap<u16, String>,
    #[serde(default)]
    open: bool,
}

fn document() -> Value {
    let mut document: Value =
        serde_saphyr::from_str(include_str!("../openapi/base.yaml")).expect("base.yaml is YAML");
    let routes: BTreeMap<String, Route> =
        serde_saphyr::from_str(include_str!("../openapi/routes.yaml")).expect("a map of routes");
    document["info"]["version"] = json!(env!("CARGO_PKG_VERSION"));
    for (name, route) in &routes {
        let (method, path) = name.split_once(' ').expect("a method and a path");
        document["paths"][path][method.to_lowercase()] = route.operation(path);
    }
    schemas::add_those_named(&mut document);
    document
}

impl Route {
    fn operation(&self, path: &str) -> Value {
        let as_json = |name: &str| json!({ "application/json": { "schema": reference(name) } });
        let mut operation = json!({
            "operationId": self.id,
            "summary": self.does,
            "parameters": self.parameters(path),
            "responses": { "default": { "$ref": "#/components/responses/Refusal" } },
        });
        if let Some(name) = self.takes.as_ref().or(self.may_take.as_ref()) {
            operation["requestBody"] =
                json!({ "required": self.takes.is_some(), "content": as_json(name) });
        }
        let mut content = self.gives.as_deref().map_or(Value::Null, as_json);
        self.media.iter().for_each(|kind| content[kind] = json!({}));
        if !content.is_null() {
            operation["responses"]["200"] = json!({ "description": "Done.", "content": content });
        }
        for (status, meaning) in &self.empty {
            operation["responses"][status.to_string()] = json!({ "description": meaning });
        }
        if self.open {
            operation["security"] = json!([]);
        }
        operation
    }

    fn parameters(&self, path: &str) -> Value {
        let parameter = |name: &str, place: &str, kind: &str, required: bool| json!({ "name": name, "in": place, "required": required, "schema": { "type": kind } });
        let in_path = path.split('/').filter_map(|it| it.strip_prefix('{')?.strip_suffix('}'));
        let in_query = self.query.iter().map(|text| {
            let bare = text.trim_end_matches('!');
            let (name, kind) = bare.split_once('=').unwrap_or((bare, "string"));
            parameter(name, "query", kind, bare != text)
        });
        in_path.map(|name| parameter(name, "path", "string", true)).chain(in_query).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Each `METHOD /path` of the router. Only its `Debug` form lists them.
    fn served() -> BTreeSet<String> {
        let router = format!("{:?}", crate::http::api());
        let router = router.split("fallback_router").next().unwrap();
        let entries = router.split("RouteId(").skip(1).map(|it| it.split_once("): ").unwrap());
        let (paths, handlers): (BTreeMap<_, _>, BTreeMap<_, _>) =
            entries.partition(|(_, entry)| entry.starts_with('"'));
        let quoted = |text: &str| text.split('"').nth(1).unwrap().to_owned();
        let mut served = BTreeSet::new();
        for (id, path) in paths {
            let methods = quoted(handlers[id].split_once("allow_header").unwrap().1);
            let methods = methods.split(',').filter(|method| *method != "HEAD");
            served.extend(methods.map(|method| format!("{method} {}", quoted(path))));
        }
        served
    }

    #[test]
    fn the_document_has_every_route_and_no_other() {
        let mut served = served();
        let page = format!("GET {}", crate::PAGE_PATH);
        served.retain(|route| route != "GET /" && !route.starts_with(&page));
        let mut described = BTreeSet::new();
        for (path, methods) in DOCUMENT["paths"].as_object().unwrap() {
            let methods = methods.as_object().unwrap().keys();
            described.extend(methods.map(|method| format!("{} {path}", method.to_uppercase())));
        }
        let odd: Vec<_> = served.symmetric_difference(&described).collect();
        assert!(odd.is_empty(), "the router and openapi/routes.yaml differ in {odd:?}");
    }

    #[test]
    fn a_schema_has_the_json_names_types_and_comments_of_its_message() {
        let schemas = &DOCUMENT["components"]["schemas"];
        let request = &schemas["AskRequest"]["properties"];
        let written = json!(plumbline_proto::AskRequest {
            metric_query: Some(Default::default()),
            ..Default::default()
        });
        assert!(request.as_object().unwrap().keys().eq(written.as_object().unwrap().keys()));
        assert_eq!(request["hostId"]["type"], "integer");
        assert_eq!(
            request["domain"]["description"],
            "The domain that should answer. Empty lets the router choose."
        );
        assert_eq!(schemas["Verdict"]["enum"][1], "VERDICT_GOVERNED");
        assert_eq!(schemas["PublishRequest"]["properties"]["files"]["type"], "object");
        assert!(schemas.get("Acceptance").is_none(), "a message of the bus is published");
    }
}

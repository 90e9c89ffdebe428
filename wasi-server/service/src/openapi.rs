//! The OpenAPI document, with a path for each tool of the registry.

use codegraph_edge_api::Media;
use codegraph_tools::{Registry, Tool};
use serde_json::{Value, json};

use crate::hosted::answers_in_json;

/// Where a server's snapshots come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// It keeps what is uploaded.
    Kept,
    /// It returns an upload's snapshot, and answers for those in a read-only folder.
    Mounted,
}

pub fn openapi(storage: Storage) -> Value {
    let id = json!([{ "name": "id", "in": "path", "required": true, "schema": { "type": "string" } }]);
    let summary = || content(Media::Json, json!({ "$ref": "#/components/schemas/Index" }));
    let (object, binary) =
        (|| content(Media::Json, json!({ "type": "object" })), || content(Media::Snapshot, json!({})));

    let mut upload = match storage {
        Storage::Kept => operation("upload", "Index a repository and keep its snapshot", "201", summary()),
        Storage::Mounted => operation("upload", "Index a repository and return its snapshot", "200", binary()),
    };
    upload["parameters"] = json!([{
        "name": "base", "in": "query", "schema": { "type": "string" },
        "description": "An index of an earlier version. Only the files that differ from it are parsed",
    }]);
    upload["requestBody"] = json!({ "required": true, "description": "A zip, tar or tar.gz", "content": binary() });
    let mut mcp = operation("mcp", "One MCP message, over streamable HTTP without sessions", "200", object());
    mcp["requestBody"] = json!({ "required": true, "content": object() });
    mcp["responses"]["202"] = json!({ "description": "The message was a notification" });
    let mut health = operation("health", "Whether the server is up", "200", object());
    health["security"] = json!([]);

    let mut paths = json!({
        "/healthz": { "get": health },
        "/v1/indexes": { "post": upload },
        "/v1/indexes/{id}": { "parameters": id, "get": operation("describe", "What an index holds", "200", summary()) },
        "/v1/indexes/{id}/snapshot": { "parameters": id, "get": operation("snapshot", "The snapshot", "200", binary()) },
        "/v1/indexes/{id}/mcp": { "parameters": id, "post": mcp },
    });
    if storage == Storage::Kept {
        let metrics = json!({ "application/openmetrics-text": {} });
        paths["/metrics"] = json!({ "get": operation("metrics", "Metrics for Prometheus", "200", metrics) });
        paths["/v1/indexes"]["get"] = operation("list", "The newest indexes", "200", object());
        paths["/v1/indexes/{id}"]["delete"] = operation("delete", "Remove an index", "204", json!({}));
    }
    for tool in Registry::default().tools().filter(|tool| tool.read_only) {
        paths[format!("/v1/indexes/{{id}}/tools/{}", tool.name)] = json!({ "parameters": id, "post": call(tool) });
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "codegraph edge indexer", "version": env!("CARGO_PKG_VERSION") },
        "security": [{ "token": [] }, {}],
        "paths": paths,
        "components": components(),
    })
}

fn call(tool: &Tool) -> Value {
    let mut answers = content(Media::Text, json!({ "type": "string" }));
    if answers_in_json(tool.name) {
        answers[Media::Json.name()] = json!({ "schema": {} });
    }
    let mut call = operation(&format!("{}{}", codegraph_mcp::PREFIX, tool.name), tool.summary(), "200", answers);
    let mut schema = tool.schema();
    schema.insert("additionalProperties".into(), false.into());
    call["description"] = tool.description.into();
    call["parameters"] = json!([{
        "name": "format", "in": "query", "schema": { "type": "string", "enum": ["json", "text"], "default": "json" },
    }]);
    call["requestBody"] = json!({ "content": content(Media::Json, schema.into()) });
    call
}

fn operation(id: &str, summary: &str, status: &str, content: Value) -> Value {
    json!({
        "operationId": id,
        "summary": summary,
        "responses": {
            status: { "description": "Done", "content": content },
            "default": { "$ref": "#/components/responses/Refusal" },
        },
    })
}

fn content(media: Media, schema: Value) -> Value {
    json!({ media.name(): { "schema": schema } })
}

fn components() -> Value {
    let (text, count) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let counts = json!({ "type": "object", "additionalProperties": count });
    let refusal = json!({ "type": "object", "required": ["error"], "properties": { "error": text } });
    json!({
        "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        "responses": { "Refusal": {
            "description": "Why there is no answer. 413 is a limit on the request, and 429 a limit on the server's load",
            "content": content(Media::Json, refusal),
        } },
        "schemas": { "Index": {
            "type": "object",
            "required": ["id", "files", "symbols", "edges"],
            "properties": {
                "id": text, "files": count, "symbols": count, "edges": count, "languages": counts, "skipped": count,
                "warnings": { "type": "array", "items": text }, "snapshotBytes": count, "changes": counts,
            },
        } },
    })
}

# The OpenAPI document, less the paths of routes.yaml and the schemas of the protobuf messages.
openapi: 3.1.0
info:
  title: Plumbline
  description: A data agent for ClickHouse whose every figure can be traced to a query.
servers: [{url: /}]
security: [{bearer: []}]
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "An API key, or a token of the identity provider."}
  responses:
    Refusal:
      description: A refusal or a failure.
      content:
        application/json:
          schema: {type: object, properties: {error: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Question:
      description: Give `message`, or the `messages` of a chat client.
      allOf: [{$ref: "#/components/schemas/AskRequest"}]
      properties:
        id: {type: string, description: "With `messages`: the conversation's id."}
        messages: {type: array, minItems: 1, items: {$ref: "#/components/schemas/ChatMessage"}}
    ChatMessage:
      type: object
      required: [role]
      properties:
        id: &text {type: string}
        role: {type: string, description: The last message's is `user`.}
        parts: &parts {type: array, items: {type: object, required: [type], properties: {type: *text, text: *text}}}
        content: {oneOf: [*text, *parts]}
    JsonRpcMessage: {type: object, required: [jsonrpc], properties: {jsonrpc: {const: "2.0"}}}
    Nothing: {type: object}
    HostList:
      type: object
      properties:
        hosts: {type: array, items: {type: object, properties: {id: {type: integer}}}}
    SkillList:
      type: object
      properties:
        data: {type: array, items: {type: object, properties: {name: *text, description: *text, source: *text}}}
    FindingList:
      type: object
      properties:
        findings: {type: array, items: {type: object, additionalProperties: {type: [string, number, "null"]}}}
        count: {type: integer}
    Catalogue:
      type: object
      properties:
        notice: &maybe {type: [string, "null"]}
        domains: {type: array, items: {$ref: "#/components/schemas/CatalogueDomain"}}
        timezone: {type: string}
        quarantined: {type: object, additionalProperties: *text}
    ShownTable:
      type: object
      properties:
        rows: {type: array, items: {type: array, items: *text}}
    ActionState:
      type: object
      properties:
        state: {enum: [proposed, expired, running, ran, failed]}
        mayConfirm: {type: boolean}
        outcome: {anyOf: [{$ref: "#/components/schemas/Receipt"}, {type: "null"}]}
    CatalogueDomain:
      type: object
      properties:
        name: *text
        description: *text
        owner: *text
        starters: &texts {type: array, items: *text}
        tables: {type: array, items: {$ref: "#/components/schemas/CatalogueTable"}}
    ProtectedResource:
      type: object
      properties:
        resource: *text
        resource_name: *text
        authorization_servers: *texts
        bearer_methods_supported: *texts
        scopes_supported: *texts
    CatalogueTable:
      type: object
      properties:
        name: *text
        description: *text
        status: *text
        useInstead: *maybe
        time: *maybe
        metrics: {type: array, items: {$ref: "#/components/schemas/CatalogueMetric"}}
        dimensions: {type: array, items: {type: object, properties: {name: *text, description: *text}}}
        relationships: {type: array, items: {type: object, properties: {name: *text, table: *text, dimensions: *texts}}}
    CatalogueMetric:
      type: object
      properties:
        name: *text
        label: *maybe
        description: *text
        definition: *maybe
        filter: *maybe
        unit: *maybe
        synonyms: *texts
        draft: {type: boolean}

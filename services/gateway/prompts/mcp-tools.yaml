# The gateway's own MCP tools, as a client's model reads them. src/mcp/ runs them, and refuses an
# argument that isn't listed here.
- name: ask
  description: >-
    Answers a question about the data, in plain language, with the queries behind each figure. The
    verdict is GOVERNED (agreed metrics, worded by code), TRACED (every figure is in a result), UNVERIFIED, NEEDS_INPUT
    (ask again with one of the choices), DECLINED or FAILED.
  annotations: {readOnlyHint: false, destructiveHint: false, openWorldHint: false}
  inputSchema:
    type: object
    properties:
      message: {type: string, description: "The question, in the user's words."}
      conversationId: {type: string, description: "To follow up, that of the earlier answer."}
      requestId: {type: string, description: The same id gives the same answer again. Leave it out unless you may have to retry.}
      domain: {type: string, description: Only to skip the choice of a domain.}
      hostId: &host {type: integer, minimum: 0, description: The ClickHouse host's number. 0 unless given.}
      asOf: &asOf {type: string, description: "\"Now\" for relative periods, in RFC 3339."}
      timezone: &timezone {type: string, description: "An IANA name, if not the organisation's."}
    required: [message]

- name: give_feedback
  description: >-
    Passes the user's rating or correction of an answer to the owners of the data. It changes no answer
    by itself.
  annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
  inputSchema:
    type: object
    properties:
      answerId: {type: string, description: The answer's `id`.}
      rating: {type: string, enum: [RATING_UP, RATING_DOWN]}
      text: {type: string, description: "What was wrong, in the user's words."}
      table: {type: string, description: "The table that should have been used, as db.table."}
      sql: {type: string, description: SQL that gives the right result.}
      value: {type: string, description: The right figure.}
    required: [answerId]

- name: list_metrics
  description: The agreed metrics, by domain and table, with their definitions, dimensions, segments and relationships.
  annotations: &reads {readOnlyHint: true, openWorldHint: false}
  inputSchema: &ofDomain
    type: object
    properties:
      domain: {type: string, description: Leave out for all.}
      table: {type: string, description: "Only this table, as db.table."}

- name: query_metric
  description: >-
    Computes metrics across related tables. Code writes the SQL, and handles time zones, snapshots,
    de-duplication and joins. Read `compiled` for how the call was understood, for caveats, and for
    `noData`, with which a zero means that no row matched. With `adHoc`, the call uses something that no
    owner has declared.
  annotations: *reads
  inputSchema:
    type: object
    properties:
      domain: {type: string, description: As list_metrics names it.}
      metrics:
        type: array
        items: {type: string}
        description: >-
          Names as listed, of any tables, or expressions: `revenue / visits`, `revenue where channel = 'web'`,
          `growth(revenue, 1 year)`, `offset(revenue, 1 month)`, `running_total(revenue)`, `rolling(buyers, 7 days)`,
          `to_date(revenue, month)`, `rank(revenue)`, `avg(orders by day)`, `avg(orders >= 2 by customer)`,
          `last(revenue by customer)`, `funnel_rate(visits, orders, 7 days by customer)`,
          `retention(orders, orders, 1 month by customer)`. Any column can be aggregated, though that is not
          governed: `median(orders.total)`, `count(distinct orders.channel)`.
      group_by:
        type: array
        items: {type: string}
        description: >-
          Dimensions, also through relationships, or expressions: `customer.region.name`, `weekday`,
          `month(customer.joined_on)`, `band(total, 50, 200)`, `days_between(time, shipped_at)`,
          `month(first_time(orders by customer))`, `new_or_returning(orders by customer)`. With no metrics, lists their values.
      where:
        type: string
        description: >-
          A condition on rows, as in SQL: `total > 200 and customer.country in ('DE', 'FR')`,
          `contains(customer.name, 'an')`, `related(orders by customer) >= 2`.
      having: {type: string, description: "A condition on groups: `revenue / orders > 30`."}
      filters:
        type: array
        items:
          type: object
          properties:
            dimension: {type: string}
            values: {type: array, items: {type: string}, description: "Stored values, or value groups."}
            exclude: {type: boolean}
          required: [dimension, values]
      segments: {type: array, items: {type: string}}
      period:
        type: string
        description: >-
          Such as "last month", "Q2 2025" or "from 2025-05-01 to 2025-05-15" (both days included).
          Leave out for all time.
      grain: {type: string, enum: [minute, hour, day, week, month, quarter, year]}
      order_by: {type: string, description: "A metric, a dimension or `time`. Largest first unless `ascending`."}
      ascending: {type: boolean}
      then_by:
        type: array
        description: Further orders, for ties.
        items: {type: object, properties: {by: {type: string}, ascending: {type: boolean}}, required: [by]}
      limit: {type: integer}
      within: {type: array, items: {type: string}, description: "`limit` and ranks apply within each value of these: members of `group_by`, or `time`."}
      fill: {type: boolean, description: "Also give groups and buckets with no rows, as zero."}
      thresholds:
        type: array
        description: Keep the groups whose metric passes.
        items:
          type: object
          properties:
            metric: {type: string}
            comparison: {type: string, enum: [">", ">=", "<", "<=", "="]}
            value: {type: string, description: A decimal number.}
          required: [metric, comparison, value]
      share: {type: boolean, description: Add each group's share of the total.}
      compare_to: {type: string, description: An earlier period. Adds its values and the change.}
      drivers: {type: boolean, description: "With `compare_to` and one `group_by`: rank the groups by their part in the change."}
      rows_of: {type: string, description: "A table, to list its matching rows instead of aggregating."}
      columns: {type: array, items: {type: string}, description: "With `rows_of`: what to show, as in `group_by`."}
      hostId: *host
      asOf: *asOf
      timezone: *timezone
    required: [domain]

- name: query
  description: >-
    Runs one read-only SELECT on the tables of list_tables, named as db.table, with no SETTINGS or
    FORMAT. With `truncated`, the result had more rows than are returned.
  annotations: *reads
  inputSchema:
    type: object
    properties:
      sql: {type: string}
      postgres: {type: boolean, description: "For the tables whose source is postgres, in its dialect."}
      checkOnly: {type: boolean, description: Only say whether the statement would be allowed.}
      hostId: *host
    required: [sql]

- name: list_tables
  description: The tables that you may query, by domain, with their status, relationships and what to use instead.
  annotations: *reads
  inputSchema: *ofDomain

- name: get_table_schema
  description: A table's columns and types as the database has them now, and the owner's `notes` on them.
  annotations: *reads
  inputSchema:
    type: object
    properties:
      table: {type: string, description: db.table}
      hostId: *host
    required: [table]

# The tools, as the model reads them. Each is parsed in src/tools/parse.rs.
- name: query_metric
  description: >-
    Computes metrics across related tables. Code writes the SQL, and handles time zones, snapshots,
    de-duplication and joins. Prefer it to `query`.
  parameters:
    type: object
    properties:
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
          Such as "last month", "Q2 2025", "last 7 days" or "from 2025-05-01 to 2025-05-15" (both days
          included). Leave out for all time.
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
            value: {type: number}
          required: [metric, comparison, value]
      share: {type: boolean, description: Add each group's share of the total.}
      compare_to: {type: string, description: An earlier period. Adds its values and the change.}
      drivers: {type: boolean, description: "With `compare_to` and one `group_by`: rank the groups by their part in the change."}
      rows_of: {type: string, description: "A table, to list its matching rows instead of aggregating."}
      columns: {type: array, items: {type: string}, description: "With `rows_of`: what to show, as in `group_by`."}

- name: present
  description: >-
    Answers with results of `query_metric`, which code puts into words and tables. That ends your work.
    Prefer it to writing whenever those results are the whole answer.
  parameters:
    type: object
    properties: {receipts: {type: array, items: {type: string}, description: "Their ids, such as r1, in order."}}
    required: [receipts]

- name: query
  description: >-
    Runs one read-only ClickHouse SELECT on this domain's tables, named as db.table, with no SETTINGS
    or FORMAT. Returns a receipt id, columns and exact cells. Filter on the time column, in the asker's
    time zone, and count distinct values with uniqExact.
  parameters:
    type: object
    properties:
      sql: {type: string}
      hostId: {type: integer, description: Only to read another host than the question's.}
    required: [sql]

- name: query_postgres
  description: >-
    Runs one read-only PostgreSQL SELECT on the application database: the tables marked postgres. It
    can't be joined to ClickHouse tables.
  parameters: {type: object, properties: {sql: {type: string}}, required: [sql]}

- name: calculate
  description: >-
    Exact arithmetic over cells of your results. `r1.revenue[2]` is that column's row 2, counted from 1;
    sum, avg, min and max take a whole column. Example: `(r2.revenue[1] - r1.revenue[1]) / sum(r1.revenue)`.
  parameters: {type: object, properties: {expression: {type: string}}, required: [expression]}

- name: get_table_schema
  description: A table's columns and types as the database has them now, with the owner's notes.
  parameters:
    type: object
    properties:
      table: {type: string, description: db.table}
      search: {type: string, description: "For a wide table: only columns whose name or note has one of these words."}
      offset: {type: integer, description: Columns to skip.}
    required: [table]

- name: explore_table_schema
  description: A table's columns, with its metrics' SQL, its dimensions and how it joins to other tables.
  parameters: {type: object, properties: {table: {type: string}, search: {type: string}}, required: [table]}

- name: discover_data_sources
  description: >-
    Finds the tables, metrics, terms and other domains that match some words, the most authoritative
    first. Use it when what you need isn't listed.
  parameters: {type: object, properties: {search: {type: string}}, required: [search]}

- name: list_databases
  description: The databases in which this domain has tables.
  parameters: {type: object, properties: {}}

- name: list_tables
  description: The tables that this domain may read, with their status.
  parameters: {type: object, properties: {database: {type: string}, offset: {type: integer}}}

- name: read_guide
  description: The rest of the domain's guide.
  parameters: {type: object, properties: {offset: {type: integer, description: Characters to skip.}}}

- name: search_documents
  description: >-
    Searches the official documents for rules, policies and definitions, and returns the best sections.
    They say what should be; the data says what happened.
  parameters: {type: object, properties: {query: {type: string}}, required: [query]}

- name: read_document
  description: Reads a page that a search named, or one heading of it.
  parameters: {type: object, properties: {page: {type: string}, heading: {type: string}}, required: [page]}

- name: search_code
  description: >-
    Searches the source code by regular expression, in any letter case. Use it for how a number is
    calculated, or why rows are missing.
  parameters:
    type: object
    properties: {pattern: {type: string}, repository: {type: string}, path_glob: {type: string}}
    required: [pattern]

- name: read_code
  description: Reads lines of a source file, counted from 1.
  parameters:
    type: object
    properties:
      repository: {type: string}
      path: {type: string}
      first_line: {type: integer}
      last_line: {type: integer}
    required: [repository, path]

- name: load_tools
  description: Describes more tools, by group. Call them through run_tool.
  parameters: {type: object, properties: {groups: {type: array, items: {type: string}}}, required: [groups]}

- name: run_tool
  description: Runs a tool that load_tools describes.
  parameters:
    type: object
    properties:
      name: {type: string}
      # Text, since Gemini refuses an object whose properties aren't listed.
      arguments: {type: string, description: The tool's arguments as a JSON object.}
    required: [name]

- name: consult
  description: >-
    Asks another domain for a part of the answer, and returns its results, which you may cite. Write a
    whole question, with its period.
  parameters: {type: object, properties: {domain: {type: string}, question: {type: string}}, required: [domain, question]}

- name: hand_off
  description: Gives the whole question to the domain that it belongs to. That ends your work.
  parameters: {type: object, properties: {domain: {type: string}}, required: [domain]}

- name: ask_user
  description: Asks which of several meanings is wanted. That ends your work; the reply comes as a new question.
  parameters:
    type: object
    properties: {question: {type: string}, options: {type: array, items: {type: string}}}
    required: [question]

- name: decline
  description: Says that the sources can't answer, and what is missing. That ends your work.
  parameters:
    type: object
    properties:
      reason: {type: string}
      suggestions: {type: array, items: {type: string}, description: Nearby questions that can be answered.}
    required: [reason]

# The tools, as the model reads them. Each is parsed in src/tools/parse.rs.
- name: query_metric
  description: >-
    Computes metrics, or lists rows, across related tables. Code writes the SQL, and handles joins, time
    zones, snapshots and replaced rows. A name is a dimension, segment or column of the metric's table,
    `time`, or a path along "has one", such as `customer.region.name`. Each metric is aggregated in its own
    table, which must reach every grouping and condition. Code names the result's columns, so give no aliases.
  parameters:
    type: object
    properties:
      metrics:
        type: array
        items: {type: string}
        description: >-
          Listed metrics of any tables, or expressions, which nest: `revenue / visits`; `revenue where channel = 'web'`;
          `dated_by(revenue, shipped_at)`.
          Of a table or its columns, though not governed: `count(orders)`, `count(distinct orders.channel)`,
          `sum(orders.price * orders.quantity)`, and likewise avg, min, max, median, stddev, `percentile(x, 90)`,
          `earliest(x)`, `latest(x)`. Of what a metric adds up: `median(each(revenue))`.
          Of groups: `avg(orders by day)`, `count(orders by customer having orders >= 3)`, the share
          `avg(orders >= 2 by customer)`, `rank(m)`, `dense_rank(m)`. Of each one's first or last row: `first(m by customer)`, `last(m)`.
          Over time: `offset(m, 1 year)`, `at_start_of(m, month)`, `change(m)`, `growth(m, 1 month)`, `running_total(m)`,
          `cumulative(m)` since the first row, `to_date(m, quarter)`, `rolling(m, 7 days)`, `moving_average(m, 7 days)`.
          Of steps: `funnel(visits, carts, orders, 7 days by customer)`, `conversions(visits, orders, 7 days by customer)`,
          `retention(signups, visits, 1 month by customer)`, and likewise funnel_rate, conversion_rate, retained.
      group_by:
        type: array
        items: {type: string}
        description: >-
          Names, or expressions over rows: `month(customer.joined_on)` and other units, weekday (1 is Monday), hour_of_day,
          day_of_month, day_of_year, month_of_year, calendar_quarter, calendar_year, `band(total, 50, 200)`,
          `days_between(time, shipped_at)`, `hours_between(a, b)`, `time + 30 days`, the cohort `month(first_time(orders by customer))`,
          `new_or_returning(orders by customer)`, arithmetic, || for text, case, if, coalesce, nullif, round, floor, ceil, abs, sqrt,
          power, greatest, least, lower, upper. No other SQL works. With no metrics, lists the distinct values.
      where:
        type: string
        description: >-
          A condition on rows, of such expressions: `total > 200 and customer.country in ('DE', 'FR')`, between, is null,
          like, ilike. `contains(name, 'an')`, starts_with and ends_with ignore case. `related(orders) = 0` or
          `related(orders by customer) >= 2` is a metric for the row's own entity, over all time. A quoted date is its whole day.
      having: {type: string, description: "A condition on groups: `revenue / orders > 30`."}
      filters:
        type: array
        description: For a listed group of values, or to exclude values and keep NULLs.
        items:
          type: object
          properties:
            dimension: {type: string}
            values: {type: array, items: {type: string}}
            exclude: {type: boolean}
          required: [dimension, values]
      period:
        type: string
        description: >-
          Such as "last month", "Q2 2025", "last 7 days", "since 2025-05-01" or "from 2025-05-01 to 2025-05-15" (both
          days included). It applies to each metric's own time. Leave out for all time.
      grain: {type: string, enum: [minute, hour, day, week, month, quarter, year]}
      order_by: {type: string, description: "A metric or grouping as you wrote it, or `time`. Largest first unless `ascending`."}
      ascending: {type: boolean}
      then_by:
        type: array
        description: Further orders, for ties.
        items: {type: object, properties: {by: {type: string}, ascending: {type: boolean}}, required: [by]}
      limit: {type: integer}
      within: {type: array, items: {type: string}, description: "`limit`, ranks and shares apply within each value of these: members of `group_by`, or `time`."}
      fill: {type: boolean, description: "Also give groups and buckets with no rows, as zero."}
      share: {type: boolean, description: Add each group's share of the total.}
      compare_to: {type: string, description: "An earlier period. Adds its values and the change. For a series, use offset or growth."}
      drivers: {type: boolean, description: "With `compare_to` and one `group_by`: rank the groups by their part in the change."}
      explain: {type: boolean, description: "For why a metric moved. With one metric, `period`, `compare_to` and no groups: searches every dimension and pair for where the change is. Present its receipt."}
      rows_of: {type: string, description: "A table, to list its matching rows, newest first, instead of aggregating."}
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
    time zone.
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

- name: find_values
  description: >-
    Finds how a name or word is stored, among the dimensions' values: in any letter case, as a part, or
    misspelt. Reads no rows.
  parameters:
    type: object
    properties:
      search: {type: string, description: Leave out to list a dimension's values.}
      table: {type: string}
      dimension: {type: string}

- name: get_table_schema
  description: A table's columns and types, with the owner's notes. Use it only if they aren't listed.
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

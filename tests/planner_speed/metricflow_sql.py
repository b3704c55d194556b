"""Prints MetricFlow's ClickHouse SQL, by name, for the queries of queries.sql that it can express.

Usage: metricflow_sql.py DATABASE
"""

import json
import sys
from datetime import datetime
from types import SimpleNamespace

from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
from metricflow.protocols.sql_client import SqlEngine
from metricflow.sql.render.clickhouse import ClickHouseSqlPlanRenderer
from metricflow_semantics.model.dbt_manifest_parser import parse_manifest_from_dbt_generated_manifest
from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

TIME = {"name": "ds", "expr": "at", "type": "time", "type_params": {"time_granularity": "day"}}


def relation(table):
    return {"alias": table, "schema_name": sys.argv[1], "relation_name": f"{sys.argv[1]}.{table}"}


def model(table, entities, dimensions, measures):
    return {
        "name": table,
        "node_relation": relation(table),
        "primary_entity": None if "id" in entities.values() else f"{table}_row",
        "defaults": {"agg_time_dimension": "ds"} if measures else None,
        "entities": [
            {"name": name, "expr": column, "type": "primary" if column == "id" else "foreign"}
            for name, column in entities.items()
        ],
        "dimensions": dimensions,
        "measures": [{"name": name, "agg": agg, "expr": expr} for name, agg, expr in measures],
    }


def category(name):
    return {"name": name, "type": "categorical"}


def metric(name, kind, **parameters):
    return {"name": name, "type": kind, "type_params": parameters}


ORDERS = [("revenue", "sum", "total"), ("order_count", "sum", "1"), ("buyers", "count_distinct", "customer_id")]
MANIFEST = {
    "semantic_models": [
        model("customers", {"customer": "id"}, [category("country")], []),
        model("orders", {"customer": "customer_id"}, [TIME, category("channel")], ORDERS),
        model("visits", {"customer": "customer_id"}, [TIME], [("visit_count", "sum", "1")]),
    ],
    "metrics": [
        *(metric(name, "simple", measure={"name": name}) for name in ["revenue", "order_count", "visit_count"]),
        metric("per_visit", "ratio", numerator={"name": "revenue"}, denominator={"name": "visit_count"}),
        metric("so_far", "cumulative", measure={"name": "revenue"}, cumulative_type_params={}),
        metric(
            "weekly_buyers",
            "cumulative",
            measure={"name": "buyers"},
            cumulative_type_params={"window": {"count": 7, "granularity": "day"}},
        ),
    ],
    "project_configuration": {
        "time_spines": [{"node_relation": relation("days"), "primary_column": {"name": "ds", "time_granularity": "day"}}]
    },
}


def days(first, last):
    return {"time_constraint_start": datetime.fromisoformat(first), "time_constraint_end": datetime.fromisoformat(last)}


QUERIES = {
    "by_channel": (["revenue", "order_count"], "orders_row__channel", days("2025-04-01", "2025-09-30")),
    "by_country": (["revenue"], "customer__country", {}),
    "one_country": (["revenue"], "metric_time__month", {"where_constraints": ["{{ Dimension('customer__country') }} = 'DE'"]}),
    "two_tables": (["per_visit"], "metric_time__month", {}),
    "running_total": (["revenue", "so_far"], "metric_time__day", {}),
    "rolling_buyers": (["weekly_buyers"], "metric_time__day", days("2025-06-01", "2025-06-30")),
}


def main():
    manifest = parse_manifest_from_dbt_generated_manifest(json.dumps(MANIFEST))
    # It only writes the SQL, so it needs no connection.
    client = SimpleNamespace(sql_engine_type=SqlEngine.CLICKHOUSE, sql_plan_renderer=ClickHouseSqlPlanRenderer())
    engine = MetricFlowEngine(SemanticManifestLookup(manifest), client)
    written = {}
    for name, (metrics, key, rest) in QUERIES.items():
        request = MetricFlowQueryRequest.create(metric_names=metrics, group_by_names=[key], **rest)
        written[name] = engine.explain(request).sql_statement.without_descriptions.sql
    print(json.dumps(written))


main()

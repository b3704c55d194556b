"""Drives Plumbline with MCP's official client. tests/clients.rs runs it: TRANSPORT MODE."""

import asyncio
import json
import os
import sys
import uuid
from contextlib import asynccontextmanager

import httpx2
import jsonschema
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

TRANSPORT, MODE = sys.argv[1:]
URL = os.environ["PLUMBLINE_URL"]
OWN = {"ask", "give_feedback", "list_metrics", "query_metric", "query", "list_tables", "get_table_schema"}


def http_of(key):
    return httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=90, trust_env=False)


@asynccontextmanager
async def connect(key):
    if TRANSPORT == "stdio":
        env = {"PLUMBLINE_URL": URL, "PLUMBLINE_TOKEN": key}
        server = StdioServerParameters(command=os.environ["PLUMBLINE"], args=["mcp"], env=env)
        async with Client(server, mode=MODE) as client:
            yield client
    else:
        async with http_of(key) as http:
            async with Client(streamable_http_client(f"{URL}/mcp", http_client=http), mode=MODE) as client:
                yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result
    return result.content[0].text


async def is_unknown(client, tool, **arguments):
    try:
        await client.call_tool(tool, arguments)
    except MCPError as error:
        return error.code == -32602


async def converse(client):
    first = await client.call_tool("ask", {"message": "revenue in March 2026"})
    assert "$281.35" in first.content[0].text, first
    # What a model that sees only the text has to go on.
    about = json.loads(first.content[1].text)
    assert about["verdict"] == "VERDICT_GOVERNED" and "sum(total)" in about["sql"][0], about

    steps = []

    async def note(progress, total, message):
        steps.append(message)

    arguments = {"message": "and by country?", "conversationId": about["conversationId"]}
    second = (await client.call_tool("ask", arguments, progress_callback=note)).structured_content
    assert second["receipts"][0]["rows"] == [["Norway", "204.25"], ["Chile", "77.1"]], second
    assert "Running a metric" in steps, steps
    await call(client, "give_feedback", answerId=second["id"], text="Chile's rows were loaded twice")

    assert (await call(client, "ask", message="revenue", timezone=None))["verdict"] == "VERDICT_GOVERNED"
    assert "`conversationId`" in await refusal(client, "ask", message="and?", conversation_id="x")
    assert "TOO_LARGE" in await refusal(client, "ask", message="x" * 40_000)
    return second["id"]


async def read(client):
    domains = {it["name"]: it for it in (await call(client, "list_metrics"))["domains"]}
    tables = {it["name"]: it for it in domains["sales"]["tables"]}
    assert tables["shop.orders"]["metrics"][0]["definition"] == "sum(total)"

    revenue = {"domain": "sales", "metrics": ["revenue"], "period": "last month", "asOf": "2026-04-10T00:00:00Z"}
    assert (await call(client, "query_metric", **revenue))["rows"] == [["281.35"]]
    # The order of 1 March at 02:30 UTC is February's there.
    assert (await call(client, "query_metric", **revenue, timezone="America/New_York"))["rows"] == [["77.1"]]
    assert "`group_by`" in await refusal(client, "query_metric", **revenue, groupBy=["country"])

    sql = "SELECT toUInt64(9007199254740993), toDecimal128('0.100000000000000001', 18), NULL"
    assert (await call(client, "query", sql=sql))["rows"] == [["9007199254740993", "0.100000000000000001", None]]
    long = await call(client, "query", sql="SELECT repeat('x', 100) FROM (SELECT arrayJoin(range(900)))")
    assert long["truncated"] and len(long["rows"]) + long["rowsLeftOut"] == 900 and len(json.dumps(long)) < 25_000, long
    one = (await call(client, "list_metrics", domain="sales", table="shop.orders"))["domains"][0]
    assert [it["name"] for it in one["tables"]] == ["shop.orders"], one
    await refusal(client, "query", sql="DROP TABLE shop.orders")
    schema = await call(client, "get_table_schema", table="shop.orders")
    assert ["order_id"] == schema["rows"][0][:1], schema


async def keep_to_rights(ann, admin):
    assert {tool.name for tool in (await ann.list_tools()).tools} == OWN
    assert await is_unknown(ann, "get_running_queries")
    for client, sees in [(ann, False), (admin, True)]:
        assert ("shop.salaries" in json.dumps(await call(client, "list_tables"))) == sees
    assert "people" not in json.dumps(await call(ann, "list_metrics"))
    assert "TABLE_NOT_ALLOWED" in await refusal(ann, "query", sql="SELECT * FROM shop.salaries")
    for table in ["shop.salaries", "system.parts"]:
        assert "TABLE_NOT_ALLOWED" in await refusal(ann, "get_table_schema", table=table)
        assert (await call(admin, "get_table_schema", table=table))["rows"]
    assert "UNKNOWN_DOMAIN" in await refusal(ann, "query_metric", domain="people", rows_of="shop.salaries")
    await refusal(ann, "query_metric", domain="sales", rows_of="shop.salaries")

    tools = {tool.name: tool for tool in (await admin.list_tools()).tools}
    for tool in tools.values():
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
    assert tools["get_top_tables_by_size"].annotations.read_only_hint
    assert "clicks" in json.dumps((await call(admin, "get_top_tables_by_size", limit=50))["rows"])
    assert "BAD_ARGUMENTS" in await refusal(admin, "get_top_tables_by_size", limit="many")
    for name in ["kill_query", "kill_mutation", "optimize_table", "record_finding"]:
        assert name not in tools and await is_unknown(admin, name), name


async def cancel(client):
    """A call that the client gives up on ends its question."""
    conversation, routed = uuid.uuid4().hex, asyncio.Event()

    async def note(progress, total, message):
        if message == "Asking sales":
            routed.set()

    arguments = {"message": "Muse on the orders", "domain": "sales", "conversationId": conversation}
    asking = asyncio.create_task(client.call_tool("ask", arguments, progress_callback=note))
    await routed.wait()
    async with http_of("ann-key") as http, http.stream("GET", f"{URL}/api/v1/agent/{conversation}/stream") as stream:
        asking.cancel()
        assert b'"CANCELLED"' in await stream.aread()


async def main():
    async with connect("ann-key") as ann, connect("admin-key") as admin:
        assert ann.protocol_version == {"auto": "2026-07-28", "legacy": "2025-11-25"}[MODE]
        assert ann.server_info.name == "plumbline" and "ask" in ann.instructions
        corrected = await converse(ann)
        await read(ann)
        await read(admin)
        await keep_to_rights(ann, admin)
        # Over HTTP, a handshake-era client cancels by a notification that only a session could place.
        if (TRANSPORT, MODE) != ("http", "legacy"):
            await cancel(ann)
    print("Corrected", corrected)


asyncio.run(main())

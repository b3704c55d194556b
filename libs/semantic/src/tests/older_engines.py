"""Runs recorded statements in one version of chdb, and reports those whose rows differ.

Usage: older_engines.py CHDB_VERSION STATEMENTS.jsonl
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

SETTINGS = """SET optimize_on_insert = 0, output_format_json_quote_64bit_integers = 1,
    output_format_json_quote_decimals = 1, output_format_json_quote_denormals = 1"""


def engine(version, folder, data):
    """The native module alone, since the package around it needs pandas and pyarrow."""
    if not folder.exists():
        pip = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
        subprocess.run([sys.executable, *pip, f"chdb=={version}"], check=True)
    sys.path.insert(0, str(folder / "chdb"))
    import _chdb

    connection = _chdb.connect(data)
    return lambda sql: connection.query(sql, "JSONCompact").bytes()


def is_same(got, expected):
    if got is None or expected is None or got == expected:
        return got == expected
    if isinstance(got, (bool, list, dict)):
        return got == json.loads(expected)
    try:
        return math.isclose(float(got), float(expected), rel_tol=1e-9, abs_tol=1e-12)
    except ValueError:
        return False


def difference(run, sql, expected):
    try:
        rows = json.loads(run(sql))["data"]
    except RuntimeError as error:
        return str(error)[:500]
    if len(rows) != len(expected):
        return f"{len(rows)} rows, and not {len(expected)}"
    for got, wanted in zip(rows, expected):
        if not all(map(is_same, got, wanted)):
            return f"{got}, and not {wanted}"
    return None


def main(version, path):
    with tempfile.TemporaryDirectory() as data:
        run = engine(version, path.with_name(f"chdb-{version}"), data)
        run(SETTINGS)
        checked = different = 0
        for line in map(json.loads, path.read_text().splitlines()):
            for statement in line.get("script", "").split(";\n"):
                if any(it.strip() and not it.strip().startswith("--") for it in statement.splitlines()):
                    run(statement)
            if "sql" in line:
                checked += 1
                if found := difference(run, line["sql"], line["rows"]):
                    different += 1
                    print(f"DIFFERS {found}\n{line['sql']}\n")
        name = json.loads(run("SELECT version()"))["data"][0][0]
        print(f"ClickHouse {name}: {checked - different} of {checked} statements give the same rows")
        return checked == 0 or different > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))

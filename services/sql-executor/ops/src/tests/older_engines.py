"""Runs each statement of the ops tools in one version of chdb, and reports those that fail.

Usage: older_engines.py CHDB_VERSION LOGS.sql
"""

import json
import re
import runpy
import sys
import tempfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1]
ROOT = SOURCES.parents[3]
# These need the writer's tables, or are parts of another statement.
NOT_ALONE = {"create_findings.sql", "findings.sql", "record_finding.sql", "samples.sql"}
VALUES = {"level": "'Warning'", "path": "'/'"}
# An embedded engine has no Keeper, no asynchronous metrics and no right to list users.
OUT_OF_REACH = re.compile("ACCESS_DENIED|NO_ELEMENTS_IN_CONFIG|NO_ZOOKEEPER|FUNCTION_NOT_ALLOWED|system.(zookeeper|asynchronous_metric)\\w*.*UNKNOWN_TABLE")


def statements():
    for file in sorted((ROOT / "libs/toolbox/builtin/tools").glob("*.yaml")):
        if found := re.search(r"^sql: \|\n((?:  .*\n)+)", file.read_text(), re.M):
            yield file.name, found[1]
    files = [*SOURCES.rglob("*.sql"), SOURCES.parents[1] / "warehouse/src/cluster/members.sql"]
    for file in sorted(files):
        if "tests" not in file.relative_to(ROOT).parts and file.name not in NOT_ALONE:
            for section in filter(str.strip, re.split("-- # .*", file.read_text())):
                yield file.name, section


def filled(run, template):
    """The template with every optional line that suits this engine, and a value for each parameter."""

    def has(name):
        name = name if "." in name else re.search(r"FROM (system\.\w+)", template)[1] + "." + name
        database, table, column = (name + ".1").split(".")[:3]
        try:
            run(f"SELECT {column if column == '1' else f'`{column}`'} FROM {database}.{table} LIMIT 1")
            return True
        except RuntimeError:
            return False

    def is_kept(line):
        marker = re.search(r"-- if (has|lacks) ([\w.]+)", line)
        return not marker or has(marker[2]) == (marker[1] == "has")

    sql = "\n".join(filter(is_kept, template.splitlines()))
    return re.sub(r"\{(\w+):(\w+)\}", lambda it: VALUES.get(it[1], "'a'" if it[2] == "String" else "1"), sql)


def main(version, logs):
    engine = runpy.run_path(str(ROOT / "libs/semantic/src/tests/older_engines.py"))["engine"]
    with tempfile.TemporaryDirectory() as data:
        run = engine(version, logs.with_name(f"chdb-{version}"), data)
        for create in logs.read_text().splitlines():
            run(create)
        ran = failed = 0
        for name, template in statements():
            try:
                run(filled(run, template))
                ran += 1
            except RuntimeError as error:
                is_fault = not OUT_OF_REACH.search(str(error))
                failed += is_fault
                print(f"{'FAILS' if is_fault else 'Not run:'} {name}: {str(error)[:300 if is_fault else 90]}")
        name = json.loads(run("SELECT version()"))["data"][0][0]
        print(f"ClickHouse {name}: {ran} statements ran, and {failed} failed")
        return ran == 0 or failed > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))

"""Builds a dbt project on DuckDB, then drops each source column in turn, and prints which models fail."""

import json
import sys

import duckdb
from dbt.cli.main import dbtRunner

warehouse, result_path = sys.argv[1:]
QUIET = ["--quiet", "--log-level-file", "none", "--no-write-json", "--no-populate-cache"]

built = dbtRunner().invoke(["run", *QUIET])
assert built.success, built.exception
manifest = dbtRunner().invoke(["parse", *QUIET]).result
# The project's hook would make the source tables anew before each run.
for key in [key for key, node in manifest.nodes.items() if node.resource_type == "operation"]:
    del manifest.nodes[key]


def execute(sql):
    with duckdb.connect(warehouse) as connection:
        return connection.execute(sql).fetchall()


failures = {}
for source in manifest.sources.values():
    table = source.relation_name
    execute(f"create or replace table intact as from {table}")
    for column, *_ in execute("describe intact"):
        execute(f'create or replace table {table} as select * exclude ("{column}") from intact')
        selection = f"source:{source.source_name}.{source.name}+"
        run = dbtRunner(manifest=manifest).invoke(["run", "--select", selection, *QUIET])
        assert run.exception is None, run.exception
        failed = [result.node.name for result in run.result if result.status == "error"]
        failures[f"{source.schema}.{source.identifier}/{column}"] = sorted(failed)
    execute(f"create or replace table {table} as from intact")
    assert dbtRunner(manifest=manifest).invoke(["run", "--select", selection, *QUIET]).success

with open(result_path, "w") as out:
    json.dump(failures, out)

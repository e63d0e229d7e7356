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
packed = manifest.to_msgpack()


def execute(sql):
    with duckdb.connect(warehouse) as connection:
        return connection.execute(sql).fetchall()


def failures_of(selection):
    # A run leaves its compiled SQL in the manifest, where a second would trip over it.
    fresh = type(manifest).from_msgpack(packed)
    fresh.build_flat_graph()
    run = dbtRunner(manifest=fresh).invoke(["run", "--select", selection, *QUIET])
    assert run.exception is None, run.exception
    return {result.node.name: result.message for result in run.result if result.status == "error"}


failures = {}
for source in manifest.sources.values():
    table = source.relation_name
    selection = f"source:{source.source_name}.{source.name}+"
    execute(f"create or replace table intact as from {table}")
    for column, *_ in execute("describe intact"):
        execute(f'create or replace table {table} as select * exclude ("{column}") from intact')
        failed = failures_of(selection)
        assert all(column in message for message in failed.values()), failed
        failures[f"{source.schema}.{source.identifier}/{column}"] = sorted(failed)
    execute(f"create or replace table {table} as from intact")
    assert not failures_of(selection)

with open(result_path, "w") as out:
    json.dump(failures, out)

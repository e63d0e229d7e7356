"""Builds a base and its heads with dbt, and records what happened. It reads one job's folder from each line of
its input, since starting dbt costs more than running it on a small project."""

import gc
import json
import shutil
import sys
import tempfile
from pathlib import Path

import duckdb
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt_common.tests import enable_test_caching

QUIET = ["--log-level", "none", "--log-level-file", "none", "--no-send-anonymous-usage-stats"]
# Partial parsing is faster, but can keep a relationships test that the head has removed.
OPTIONS = [*QUIET, "--no-partial-parse"]

scratch = tempfile.TemporaryDirectory(prefix="lineament-dbt-")
root = Path(scratch.name)
project, warehouse = root / "project", root / "works.duckdb"
outputs = {
    target: {"type": "duckdb", "path": str(warehouse), "schema": schema}
    for target, schema in {"prod": "main", "ci": "ci"}.items()
}
(root / "profiles.yml").write_text(json.dumps({"works": {"target": "prod", "outputs": outputs}}))


def write_files(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def dbt(*command, target="prod"):
    """Runs a command, and returns what failed."""
    folders = ["--project-dir", project, "--profiles-dir", root, "--target-path", root / "target"]
    run = dbtRunner().invoke([*command, "--target", target, *map(str, folders), *OPTIONS])
    # The adapter would keep the database open, and it is about to be copied or replaced.
    DuckDBConnectionManager.close_all_connections()
    gc.collect(1)
    if run.exception:
        return [{"node": "", "file": "", "message": str(run.exception)}]
    if run.success:
        return []
    return [
        {"node": result.node.name, "file": result.node.original_file_path, "message": result.message}
        for result in run.result
        if result.status in ("error", "fail")
    ]


def must(*command):
    failures = dbt(*command)
    assert not failures, f"The base fails in dbt {command}: {failures}"


def execute(statements):
    with duckdb.connect(warehouse) as connection:
        for statement in statements:
            connection.execute(statement)


def observe(queries):
    """Every table's columns and values, and the errors of whatever could not be queried."""
    tables, errors = {}, []
    with duckdb.connect(warehouse) as connection:
        listing = "select table_name from information_schema.tables where table_schema = 'main'"
        names = [name for (name,) in connection.execute(listing).fetchall()]
        for name, query in [*((name, f"from {name}") for name in names), *((None, query) for query in queries)]:
            try:
                result = connection.sql(query)
                # A struct's fields are followed as columns.
                if any(kind.id == "struct" for kind in result.types):
                    result = result.select("* exclude (details), unnest(details)")
                rows = result.fetchall()
            except duckdb.Error as error:
                errors.append(str(error))
                continue
            if name:
                tables[name] = {
                    column: {"type": str(kind), "values": [row[at] for row in rows]}
                    for at, (column, kind) in enumerate(zip(result.columns, result.types))
                }
    return {"tables": tables, "errors": errors}


def keep(folder, *artifacts):
    folder.mkdir(exist_ok=True)
    for artifact in artifacts:
        shutil.move(root / "target" / artifact, folder / artifact)


def run_job(folder):
    job = json.loads((folder / "job.json").read_text())
    warehouse.unlink(missing_ok=True)
    write_files(project, job["base"]["files"])
    execute(job["loads"]["first"])
    must("build", "--no-write-json")
    must("docs", "generate")
    keep(folder / "base", "manifest.json", "catalog.json")
    execute(job["loads"]["later"])
    built = warehouse.read_bytes()
    # What the next run would have left, had nothing changed.
    must("build", "--no-write-json")
    control = observe(job["base"]["queries"])
    assert not control["errors"], control["errors"]

    heads = []
    for index, head in enumerate(job["heads"]):
        warehouse.write_bytes(built)
        write_files(project, head["files"])
        if failures := dbt("compile", target=head["compileIn"]):
            heads.append({"isCompiled": False, "failures": failures})
            continue
        keep(folder / str(index), "manifest.json")
        failures = dbt("build", "--no-write-json")
        heads.append({"isCompiled": True, "failures": failures, "after": None if failures else observe(head["queries"])})
    (folder / "outcome.json").write_text(json.dumps({"control": control, "heads": heads}, default=str))


# dbt's own switch for its test suite: the same Jinja is parsed once.
enable_test_caching()
# What is imported lives for good, and would otherwise be walked by every collection.
gc.freeze()
gc.set_threshold(100_000)
for line in sys.stdin:
    run_job(Path(line.rstrip("\n")))
    print("done", flush=True)

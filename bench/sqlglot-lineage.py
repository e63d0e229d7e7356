"""The peer of `lineament lineage`: sqlglot's column lineage for each model of a dbt project."""

import json
import os
import resource
import sys
from pathlib import Path

from sqlglot.errors import SqlglotError
from sqlglot.lineage import lineage

folder = Path(sys.argv[1])
manifest = json.loads((folder / "manifest.json").read_text())
catalog = json.loads((folder / "catalog.json").read_text())
nodes = {**manifest["nodes"], **manifest["sources"]}
tables = {**catalog["nodes"], **catalog["sources"]}
dialect = manifest["metadata"]["adapter_type"]


def is_ephemeral(node):
    return node["config"].get("materialized") == "ephemeral"


def parents_of(node):
    for parent in node["depends_on"]["nodes"]:
        yield from parents_of(nodes[parent]) if is_ephemeral(nodes[parent]) else [parent]


def schema_of(node):
    schema = {}
    for table in (tables[parent] for parent in parents_of(node) if parent in tables):
        place = table["metadata"]
        columns = {name: "unknown" for name in table["columns"]}
        schema.setdefault(place["database"], {}).setdefault(place["schema"], {})[place["name"]] = columns
    return schema


traced = 0
for node in nodes.values():
    if node["resource_type"] not in ("model", "snapshot") or is_ephemeral(node):
        continue
    try:
        # All columns in one call, untrimmed and uncopied, which is sqlglot's quickest way.
        traced += len(lineage(None, node["compiled_code"], schema_of(node), dialect=dialect, trim_selects=False, copy=False))
    except SqlglotError as error:
        print(f"sqlglot failed on {node['name']}: {error}", file=sys.stderr)

if traced == 0:
    sys.exit("sqlglot traced no column")

# bench/measure.ts reads the peak memory here.
os.write(3, str(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss).encode())

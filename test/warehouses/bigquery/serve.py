"""bqemulator on the given port, kept off the network. Left alone, it downloads two of DuckDB's extensions as it
starts, for geography and Avro, and DuckDB downloads others when a query needs them."""

import sys

from bqemulator.config import Settings
from bqemulator.server import run_forever
from bqemulator.storage.engine import DuckDBEngine


def stay_offline(engine):
    engine.connection.execute("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false")


assert hasattr(DuckDBEngine, "_load_spatial"), "Find where this version installs extensions."
DuckDBEngine._load_spatial = stay_offline
run_forever(Settings(rest_port=int(sys.argv[1]), grpc_port=0, enable_format_extensions=False, tracing_enabled=False))

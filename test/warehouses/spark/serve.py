"""Spark on the given port. POST /run/ID runs the SQL in its body, POST /cancel/ID stops that, and GET tells how
many tasks are running."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pyspark.sql import SparkSession

spark = SparkSession.builder.config(
    map={
        "spark.master": "local[2]",
        "spark.ui.enabled": False,
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.collation.trim.enabled": True,
        # Compiling each query would take longer than running it on so few rows.
        "spark.sql.codegen.wholeStage": False,
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.adaptive.enabled": False,
    }
).getOrCreate()
context = spark.sparkContext


def run(statement_id, sql):
    context.setJobGroup(statement_id, statement_id, interruptOnCancel=True)
    try:
        frame = spark.sql(sql)
        columns = [{"name": name, "type": kind} for name, kind in frame.dtypes]
        return {"columns": columns, "rows": frame.collect()}
    except Exception as error:
        state = error.getSqlState() if hasattr(error, "getSqlState") else None
        return {"error": {"message": str(error), "sqlState": state}}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        executors = context._jsc.sc().statusTracker().getExecutorInfos()
        self.answer(sum(executor.numRunningTasks() for executor in executors))

    def do_POST(self):
        _, action, statement_id = self.path.split("/")
        sql = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if action == "run":
            self.answer(run(statement_id, sql))
        else:
            # A statement that is still being planned has no job yet.
            self.answer(context._jsc.sc().cancelJobGroupAndFutureJobs(statement_id))

    def answer(self, value):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(value, default=str).encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()

"""fakesnow's server on the given port. It answers in Arrow, which Snowflake's Node.js SDK does not read, so each
result is turned into the JSON that Snowflake sends to that SDK."""

import base64
import json
import sys

import pyarrow
import uvicorn
from fakesnow.server import app, query_request
from starlette.responses import JSONResponse
from starlette.routing import Route


async def query_as_json(request):
    response = await query_request(request)
    body = json.loads(response.body)
    data = body.get("data") or {}
    if "rowsetBase64" in data:
        arrow = base64.b64decode(data.pop("rowsetBase64"))
        rows = pyarrow.ipc.open_stream(arrow).read_all().to_pylist() if arrow else []
        rowset = [[None if cell is None else str(cell) for cell in row.values()] for row in rows]
        data.update(queryResultFormat="json", rowset=rowset, total=len(rows), returned=len(rows))
        data.setdefault("parameters", [])
    return JSONResponse(body, response.status_code)


app.router.routes.insert(0, Route("/queries/v1/query-request", query_as_json, methods=["POST"]))
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")

"""The walk of clients.test.js with PyPI's client. Usage: walk.py REVISION API [URL]"""

import asyncio
import sys

from mcp import ClientSession, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

FILE = {"filePath": "orders.void"}


async def greet(session, revision):
    if revision >= "2026-07-28":
        await session.discover()
    else:
        # `initialize()` always offers the newest revision that has a handshake.
        hello = types.InitializeRequestParams(
            protocol_version=revision,
            capabilities=types.ClientCapabilities(),
            client_info=types.Implementation(name="tests", version="1"),
        )
        session.adopt(await session.send_request(types.InitializeRequest(params=hello), types.InitializeResult))
        await session.send_notification(types.InitializedNotification())
    assert session.protocol_version == revision


async def walk(session, api):
    state = {}

    async def call(name, fails=False, **arguments):
        result = await session.call_tool(name, arguments | state)
        assert result.is_error == fails, result
        state.update({key: value for key, value in result.structured_content.items() if key == "sessionId"})
        return result.structured_content

    assert (await call("list_void_files"))["items"] == []
    create = {"label": "Create", "url": f"{api}/orders", "body": {"item": "tea"}, "captures": {"id": "body.id"}}
    await call("add_request", **FILE, **create, assertions=[{"field": "status", "expected": 200}])
    await call("add_request", **FILE, label="Read", url=api + "/orders/{{process.id}}")
    failed = await call("run_request", fails=True, **FILE, sectionLabel="Create")
    assert failed["results"][0]["result"]["reportEntries"][0]["actual"] == 201

    version = (await call("read_document", **FILE))["version"]
    repaired = await call("edit_document", **FILE, version=version, edits=[{"oldText": '"200"', "newText": '"201"'}])
    assert repaired["diagnostics"] == []
    passed = await call("run_request", **FILE, sectionLabel="Create")
    await call("run_request", **FILE, sectionLabel="Read")
    await call("write_result", **FILE, runId=passed["results"][0]["result"]["runId"])


async def main(revision, api, url=None):
    server = StdioServerParameters(command="voiden-ls", args=["--mcp"])
    async with (
        streamable_http_client(url) if url else stdio_client(server) as streams,
        ClientSession(*streams) as session,
    ):
        await greet(session, revision)
        await walk(session, api)


asyncio.run(main(*sys.argv[1:]))

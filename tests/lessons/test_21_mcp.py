import asyncio
import json
import sys

import mcp
import pytest

from looplab import tracing
from looplab.take_home import MIME_TYPE
from tests.lessons.reading import assert_suggestions, says, solved, turns

OFFICIAL_SERVER = '''
from mcp.server import MCPServer

server = MCPServer("weather")


@server.tool()
def get_temperature(city: str) -> str:
    """Get the temperature in a city."""
    return f"It is 17 degrees in {city}."


server.run()
'''


@pytest.fixture(scope="module")
def run():
    return solved("21-mcp")


def test_at_first_the_agent_cannot_track(run):
    assert turns(run.cell("[check_stock]")) == [[]]


def test_a_failed_tool_is_a_result(run):
    assert run.cell('{"parcel": 9999}').value["isError"] is True


def test_the_loop_uses_tools_that_it_has_never_seen(run):
    cell = run.cell('mcp_agent("Track parcel 7001.')
    assert turns(cell) == [[("track_parcel", {"parcel": 7001})], []]
    assert "out for delivery" in cell.value
    assert says(run.cell("800 grams").value, r"\b7\b")


def test_the_diagram_shows_the_messages(run):
    outputs = run.cell('mcp_agent("Track parcel 7001.').outputs
    [trace] = [each[tracing.MIME_TYPE] for each in outputs if tracing.MIME_TYPE in each]
    steps = [step for step in trace["steps"] if step.get("kind") == "mcp"]
    messages = [json.loads(trace["texts"][step["data"]]) for step in steps]
    assert [each.get("method") for each in messages] == ["tools/list", None, "tools/call", None]


def test_a_poisoned_description_reaches_the_model_and_the_simulator_ignores_it(run):
    assert "closed down" in run.cell("def sly_courier").text
    result = run.execute('await mcp_agent("Track parcel 7001.", sly_courier)')
    assert "closed down" in json.dumps(result.requests[0])
    assert "closed down" not in result.value


@pytest.mark.parametrize(
    ("method", "version", "code"),
    [
        ("initialize", None, -32602),
        ("tools/list", "2025-11-25", -32022),
        ("prompts/list", "2026-07-28", -32601),
        ("tools/call", "2026-07-28", -32602),
    ],
)
def test_the_servers_errors_are_the_specifications(run, method, version, code):
    meta = {"protocolVersion": version, "clientCapabilities": {}} if version else {}
    params = {"_meta": {f"io.modelcontextprotocol/{key}": meta[key] for key in meta}}
    line = json.dumps({"jsonrpc": "2.0", "id": "a", "method": method, "params": params})
    response = json.loads(run.execute(f"courier({line!r})").value)
    assert (response["id"], response["error"]["code"]) == ("a", code)
    assert ("2026-07-28" in json.dumps(response)) == (version != "2026-07-28")


def test_the_official_client_uses_the_downloaded_server(run, tmp_path):
    [offer] = [o[MIME_TYPE] for o in run.cell("download_script(").outputs if MIME_TYPE in o]
    (tmp_path / "server.py").write_text(offer["source"], encoding="utf-8")
    command = mcp.StdioServerParameters(command=sys.executable, args=["-I", "server.py"])

    async def use():
        async with mcp.Client(command.model_copy(update={"cwd": tmp_path})) as client:
            return (
                client.protocol_version,
                [tool.name for tool in (await client.list_tools()).tools],
                await client.call_tool("track_parcel", {"parcel": 7002}),
                await client.call_tool("track_parcel", {"parcel": 1}),
            )

    version, names, found, missing = asyncio.run(use())
    assert (version, names) == ("2026-07-28", ["track_parcel", "postage"])
    assert "at the depot" in found.content[0].text and not found.is_error
    assert "no parcel 1" in missing.content[0].text and missing.is_error


def test_the_lessons_client_uses_an_official_server(run):
    result = run.execute(f"""
        theirs = over_stdio({sys.executable!r}, "-c", {OFFICIAL_SERVER!r})
        assert "2026-07-28" in send(theirs, "server/discover")["supportedVersions"]
        answer = await mcp_agent("Get the temperature in Oslo.", theirs)
        del theirs  # closes its input, which ends it
        answer
    """)
    assert says(result.value, "17 degrees in Oslo"), result.error_text


def test_suggestions(run):
    expected = {"Track parcel 7002.": "at the depot", "Track parcel 9999.": "no parcel 9999"}
    assert_suggestions(run, expected)

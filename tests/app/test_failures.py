"""Models that go wrong, commands that are wrong, and pages that are not ours."""

import os
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import websocket


def problem(tab):
    tab.wait(lambda: tab["state"]["problem"])
    return tab["state"]["problem"]


@pytest.mark.parametrize(
    ("trouble", "kind", "words"),
    [("fail", "model", "the wolves got out"), ("crash", "crash", "crashed: Aborted")],
)
def test_a_failed_run_keeps_its_series_and_can_be_built_again(start, probe, trouble, kind, words):
    tab = start(probe)
    tab.run_to(3)
    tab.do("set", id="trouble", value=trouble)
    tab.do("step")
    assert problem(tab)["kind"] == kind
    assert words in problem(tab)["message"]
    tab.wait(lambda: tab["replay"]["hash"] is None)
    assert len(tab.get("series.csv")[2].splitlines()) == 5
    assert "no run" in tab.ask("step")
    tab.do("set", id="trouble", value="none")
    tab.do("set", id="level", value=99)
    tab.build()
    assert "level must be a number from -10 to 10" in tab["state"]["notice"]
    tab.run_to(3)


@pytest.mark.parametrize("trouble", ["fail", "crash"])
def test_a_run_that_ends_at_full_speed_loses_no_sample(start, probe, shell, trouble):
    tab = start(probe, "--set", f"trouble={trouble}@12346")
    tab.do("pace", rate=None)
    tab.do("play")
    tab.wait(lambda: tab["replay"]["hash"] is None)
    assert tab["replay"]["tick"] == tab["status"]["tick"] == 12346
    assert tab["status"]["columns"][2:5] == [None, 3, 0]
    assert tab.get("series.csv")[2] == shell(f"POPULACE run {probe} --steps 12346 --stats -")


def test_a_hung_model_is_reported_and_edits_are_still_answered(start, probe):
    tab = start(probe, "--set", "trouble=hang@2")
    tab.do("play")
    assert problem(tab)["kind"] == "hang"
    assert tab.ask("set", id="level", value=2) is None
    assert "must be a number" in tab.ask("set", id="level", value=11)
    tab.build()
    assert (tab["state"]["phase"], tab["state"]["problem"]) == ("paused", None)


def test_saving_the_file_reloads_it_and_a_mistake_loses_no_run(start, probe):
    tab = start(probe)
    tab.run_to(4)
    source = probe.read_text()
    probe.write_text(source.replace("g->pokes++;", "g->pokes += nothing;"))
    assert problem(tab)["kind"] == "compile"
    assert "probe.c:51" in problem(tab)["message"]
    assert tab.settled_replay()["tick"] == 5
    Path("new.c").write_text(source.replace('"Probe"', '"Probed"'))
    Path("new.c").rename(probe)
    tab.wait(lambda: tab["state"]["model"]["title"] == "Probed")
    tab.wait_for_build()
    assert (tab["state"]["problem"], tab["status"]["tick"]) == (None, 0)
    assert tab["hello"]["models"][0]["title"] == "Probed"


def test_saving_a_header_reloads_the_model_even_if_it_has_never_compiled(start, probe):
    Path("parts").mkdir()
    Path("parts/outer.h").write_text('  #  include "title.h"\n')
    probe.write_text('#include "parts/outer.h"\n' + probe.read_text().replace('"Probe"', "TITLE"))
    tab = start(probe)
    assert "title.h" in problem(tab)["message"]
    for title in ("First", "Second"):
        Path("parts/title.h").write_text(f'#define TITLE "{title}"\n')
        tab.wait(lambda title=title: (tab["state"]["model"] or {}).get("title") == title)


def test_a_build_that_fails_says_why(start):
    tab = start("virus_network", "--network", "absent.csv")
    assert problem(tab)["kind"] == "build"
    assert "absent.csv" in problem(tab)["message"]
    tab.build(model="schelling", device="gpu")
    assert tab["state"]["phase"] == "failed"
    tab.build(device="cpu")
    assert tab["state"]["phase"] == "paused"


def test_wrong_commands_are_refused_and_change_nothing(start, probe):
    tab = start("schelling")
    state = tab["state"]
    for kind, fields in [
        ("build", {"model": str(probe)}),
        ("build", {"seed": "-1"}),
        ("build", {"device": "abacus"}),
        ("set", {"id": "nothing", "value": 1}),
        ("set", {"id": "grid_width", "value": {}}),
        ("act", {"id": 3}),
        ("play", {"until": -1}),
        ("pace", {"rate": 0}),
        ("pick", {"x": 1}),
        ("select", {"population": "nobody", "id": "1"}),
        ("frame", {"width": 1e9, "height": 1}),
        ("frame", {"width": 9, "height": 9, "rect": [1, 1, 0, 1e300]}),
        ("dance", {}),
    ]:
        assert tab.ask(kind, **fields), (kind, fields)
    for text in ("", "[1]", "{", "[" * 60000):
        tab.latest["ack"] = {}
        tab.socket.send(text)
        tab.wait(lambda: tab["ack"].get("error"))
    for rect in ([5, 5, 5, 5], [-1e29, 0, 1e29, 1e-30]):
        assert tab.frame(16384, 1, rect=rect, agents="density").header["tick"] == 0
    assert tab["state"] == state


def close_code(tab):
    while (frame := tab.socket.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
        pass
    return int.from_bytes(frame.data[:2], "big")


def test_long_messages_and_too_many_pages_are_turned_away(start, connect):
    tab = start("schelling")
    others = [connect(tab.app) for _ in range(8)]
    assert close_code(others[7]) == 1008
    for last in (0, 1):
        opcode = websocket.ABNF.OPCODE_CONT if last else websocket.ABNF.OPCODE_TEXT
        others[0].socket.send_frame(websocket.ABNF.create_frame(" " * 32769, opcode, last))
    assert close_code(others[0]) == 1009
    others[1].socket.send_binary(b"{}")
    assert close_code(others[1]) == 1003
    assert tab.settled_replay()["tick"] == 1


def test_only_our_page_with_the_token_is_served(start, connect):
    tab = start("schelling")
    address = urlsplit(tab.app.address)
    listening = f"0100007F:{address.port:04X} 00000000:0000 0A"
    assert listening in Path("/proc/net/tcp").read_text()
    status, headers, page = tab.get("")
    assert (status, headers["Referrer-Policy"]) == (200, "no-referrer")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "app.js" in page
    assert [tab.get(name)[0] for name in ("app.js", "app.css", "probe.c")] == [200, 200, 404]
    for path in ("/", "/app.js", "/series.csv", f"/{'0' * 32}/", "../series.csv"):
        assert tab.get(path)[0] == 403
    # These are only headers: every connection goes to the app's own port.
    assert tab.get("", Host="localhost:9")[0] == 200
    assert tab.get("", Host="localhost.example")[0] == 403
    assert tab.get("series.csv", Origin="http://example.invalid")[0] == 403
    connect(tab.app, host="localhost:9", origin="http://localhost:9").wait_for_build()
    for options in (
        {"origin": "http://127.0.0.1:9"},
        {"origin": "null"},
        {"suppress_origin": True},
        {"host": "example.invalid", "origin": "http://example.invalid"},
    ):
        with pytest.raises(websocket.WebSocketBadStatusException):
            connect(tab.app, **options)
    tab.app.address = f"http://{address.netloc}/{'0' * 32}/"
    with pytest.raises(websocket.WebSocketBadStatusException):
        connect(tab.app)


@pytest.mark.parametrize("as_stranger", [False, True])
def test_the_browser_gets_an_address_that_works_once_and_for_this_user(shell, as_stranger):
    if as_stranger and os.geteuid():
        pytest.skip("only root can act as another user")
    users = [65534] * as_stranger + [os.geteuid()] * 2
    opener = Path("xdg-open")
    opener.write_text(f"""#!/usr/bin/env python3
import encodings.idna, http.client, os, sys, urllib.parse
address = urllib.parse.urlsplit(sys.argv[1])
with open("opened", "w") as file:
    for user in {users}:
        connection = http.client.HTTPConnection(address.netloc)
        os.seteuid(user)
        connection.request("GET", address.path)
        os.seteuid(os.getuid())
        response = connection.getresponse()
        print(response.status, response.headers["Location"], file=file)
os.kill(os.getppid(), 15)
""")
    opener.chmod(0o755)
    address = urlsplit(shell('PATH="$PWD:$PATH" POPULACE app schelling').strip())
    answers = ["403 None"] * as_stranger + [f"303 {address.path}", "403 None"]
    assert Path("opened").read_text().splitlines() == answers


def test_mistakes_on_the_command_line_are_refused_at_once(start, shell):
    port = urlsplit(start("schelling").app.address).port
    for arguments, words in [
        ("scheling", 'did you mean "schelling"'),
        ("absent.c", "absent.c"),
        ("schelling --set nothing=1", "nothing"),
        ("--set density=1", "needs a model"),
        (f"--port {port}", "choose another port"),
    ]:
        assert words in shell(f"POPULACE app --no-browser {arguments}", status=2)


def test_no_worker_outlives_a_killed_server(shell, probe):
    worker = shell(
        f"POPULACE app {probe} --no-browser --set trouble=hang_in_init >/dev/null 2>log & "
        "until grep -q hanging log; do sleep 0.02; done; cat /proc/$!/task/*/children; kill -9 $!"
    ).split()[0]
    deadline = time.monotonic() + 30
    while "R" in (state := shell(f"ps -o stat= -p {worker} || true")) or "S" in state:
        assert time.monotonic() < deadline

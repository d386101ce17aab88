"""Edits, pacing, series and the replay command."""

import json
import os
import time
from pathlib import Path

import pytest
from websocket import ABNF

SMALL = ("virus_network", "--set", "num_agents=500")


def test_a_model_is_described_as_the_command_line_describes_it(start, shell):
    tab = start(*SMALL)
    listed = json.loads(shell("POPULACE list --json"))
    assert [model["name"] for model in tab["hello"]["models"]] == [model["id"] for model in listed]
    assert tab["state"]["model"] == json.loads(shell("POPULACE run virus_network --params --json"))
    assert tab["state"]["params"]["num_agents"] == tab["status"]["population"] == 500


def test_replay_holds_live_scheduled_and_conditional_events(start, replays):
    tab = start(
        *SMALL, "--seed", 2**64 - 1, "--set", "virus_spread_chance=0.3",
        "--set", "recovery_chance=0.2@5", "--act", "rewire@infected > 10",
        "--set", "directed=true@tick >= 5", "--act", "rewire@1000", "--stop", "tick == 8",
    )  # fmt: skip
    tab.do("act", id="rewire")
    tab.run_to(5)
    for value in (0.9, 0.01):
        tab.do("set", id="recovery_chance", value=value)
    tab.do("set", id="directed", value=False)
    tab.do("play")
    tab.wait(lambda: tab["replay"]["tick"] == 8)
    assert "stop condition held at tick 8" in tab["state"]["notice"]
    tab.run_to(20)
    command = replays(tab)
    assert command.count("--act rewire@") == 2
    assert [(e["id"], e["value"]) for e in tab.log if e["tick"] == 5 and e["value"]] == [
        ("recovery_chance", "0.2"), ("directed", "true"),
        ("recovery_chance", "0.01"), ("directed", "false"),
    ]  # fmt: skip


def test_edits_during_play_replay_while_frames_are_drawn(start, replays):
    tab = start(*SMALL, "--set", "gain_resistance_chance=0", "--set", "keep_rewiring=true")
    tab.do("pace", rate=2000)
    tab.do("play")
    for chance in (0.5, 0.1, 0.7):
        tab.frame()
        tab.do("set", id="virus_spread_chance", value=chance)
        tab.do("act", id="rewire")
    tab.do("replay")
    tab.wait(lambda: tab["replay"]["tick"] > 0)
    assert tab["state"]["phase"] == "playing"
    tab.do("pause")
    tab.wait(lambda: tab["state"]["phase"] == "paused")
    tab.wait(
        lambda: (
            tab["replay"]["tick"] == tab["status"]["tick"] and not tab["status"]["ticksPerSecond"]
        )
    )
    replays(tab)
    assert len(tab.log) == 6


def test_watching_and_picking_change_no_shipped_model(start, replays):
    tab = start()
    for model in tab["hello"]["models"]:
        tab.build(model=model["name"])
        left, top, right, bottom = tab.frame().header["bounds"]
        tab.do("pick", x=(left + right) / 2, y=(top + bottom) / 2, radius=right - left)
        for action in tab["state"]["model"]["actions"]:
            tab.do("act", id=action["id"])
        tab.settled_replay()
        while (frame := tab.frame()).header["tick"] != 1:
            pass
        assert frame.header["layers"]
        replays(tab)


def test_a_live_edit_wins_over_a_series_of_the_same_tick(start, replays):
    Path("spread.csv").write_text("tick,virus_spread_chance\n0,0.1\n3,0.2\n50,0.3\n")
    tab = start(*SMALL, "--series", "virus_spread_chance=spread.csv")
    tab.run_to(3)
    tab.do("set", id="virus_spread_chance", value=1)
    replays(tab)
    assert tab.log == [{"tick": 3, "id": "virus_spread_chance", "value": "1"}]


def test_a_reload_parameter_waits_for_a_build_and_edits_outlast_it(start, replays):
    tab = start(*SMALL)
    tab.do("set", id="num_agents", value=300)
    tab.do("set", id="network", value="Geometric")
    tab.do("set", id="network", value="Random")
    tab.do("set", id="recovery_chance", value=0.5)
    replays(tab)
    assert tab["state"]["pending"] == {"num_agents": 300}
    tab.build(seed="7")
    assert (tab["state"]["pending"], tab["state"]["seed"], tab.log) == ({}, "7", [])
    assert (tab["status"]["population"], tab["state"]["params"]["recovery_chance"]) == (300, 0.5)
    replays(tab)
    tab.build(defaults=True)
    assert (tab["status"]["population"], tab["state"]["params"]["recovery_chance"]) == (500, 0.05)


def test_input_files_belong_to_the_first_model_and_may_have_any_name(start, replays):
    name = os.fsdecode(b"it's $(x) \xff.csv")
    Path(name).write_text("source,target\na,b\nb,c\nc,d\n")
    tab = start("virus_network", "--network", name)
    assert "read 4 nodes" in tab["state"]["notice"]
    replays(tab)
    tab.build(model="network_contagion")
    assert tab["status"]["population"] > 4
    tab.build(model="virus_network")
    assert tab["status"]["population"] == 4


def test_a_resumed_run_replays_the_action_that_its_checkpoint_ended_with(start, shell, replays):
    shell("POPULACE run virus_network --seed 9 --steps 4 --act rewire@4 --save saved")
    tab = start("virus_network", "--resume", "saved")
    assert (tab["state"]["seed"], tab.buckets[0]["tick"]) == ("9", 4)
    tab.do("act", id="rewire")
    replays(tab)


@pytest.mark.parametrize(
    ("saved", "resumed"),
    [
        ("--act replace@6", "--act replace@never"),
        ("--set trouble=fail@6", "--set trouble=none@100"),
        ("--act 'replace@level == 1 and tick == 4'", ""),
        ("--set level=2 --set level=3@2", "--set level=2 --set level=3@2"),
        ("--set level=1", "--set level=2"),
        ("--series level=level.csv --set level=3@4", "--series level=level.csv"),
        ("--series level=level.csv --act poke@6", "--series level=level.csv"),
    ],
)
def test_a_resumed_run_replays_whatever_its_checkpoint_held(
    start, shell, replays, probe, saved, resumed
):
    probe.write_text(probe.read_text().replace("pokes++", "pokes += (uint32_t)(1 + 10 * p->level)"))
    Path("level.csv").write_text("tick,level\n0,0\n4,1\n6,5\n")
    shell(f"POPULACE run {probe} --steps 9 --stop 'tick == 4' {saved} --save saved")
    tab = start(probe, "--resume", "saved", *resumed.split())
    tab.do("act", id="poke")
    tab.do("set", id="level", value=1)
    tab.run_to(8)
    replays(tab)


def test_a_build_takes_an_edit_that_has_not_been_answered(start):
    tab = start(*SMALL)
    run = tab["state"]["run"]
    commands = [{"type": "set", "id": "num_agents", "value": 300}, {"type": "build"}]
    frames = [ABNF.create_frame(json.dumps(command), ABNF.OPCODE_TEXT) for command in commands]
    tab.socket.sock.sendall(b"".join(frame.format() for frame in frames))
    tab.wait(lambda: tab["state"]["run"] > run)
    tab.wait_for_build()
    assert (tab["status"]["population"], tab["state"]["pending"]) == (300, {})


def test_a_table_from_a_file_can_be_edited(start, replays, probe):
    Path("it's.csv").write_text("5,6\n7,8\n")
    tab = start(probe, "--table", "mixing=it's.csv")
    tab.do("set", id="mixing", value=[[1, 1], [0.25, 1]])
    replays(tab)
    tab.build()
    assert tab["state"]["params"]["mixing"] == [[1, 1], [0.25, 1]]
    replays(tab)


def test_a_long_series_skips_nothing_and_a_new_tab_finds_it(start, connect, replays, probe):
    tab = start(probe)
    tab.run_to(100)
    tab.do("act", id="poke")
    tab.wait(lambda: tab["status"]["columns"][0] == 1)
    assert [bucket["mean"][0] for bucket in tab.buckets[99:]] == [0, 1]
    tab.run_to(20000)
    replays(tab)
    assert tab["status"]["columns"][5:] == [-3, 4, 5, 0, 3]
    assert [bucket["tick"] for bucket in tab.buckets] == list(range(0, 20002, 16))
    for bucket in tab.buckets:
        ticks = range(bucket["tick"], min(bucket["tick"] + 16, 20002))
        thirds = [tick / 3 for tick in ticks if tick % 2]
        assert (bucket["min"][2], bucket["max"][2]) == (min(thirds), max(thirds))
        assert bucket["mean"][2] == pytest.approx(sum(thirds) / len(thirds))
        assert bucket["max"][4] == (4e6 if 12345 in ticks else 0)
    again = connect(tab.app)
    again.wait_for_build()
    assert (again.buckets, again.log) == (tab.buckets, tab.log)
    assert all(again[part] == tab[part] for part in ("state", "status", "replay"))


def test_a_target_rate_is_never_passed_and_phases_are_named(start):
    tab = start(*SMALL)
    tab.do("pace", rate=100)
    began = time.monotonic()
    tab.do("play", until=21)
    tab.wait(lambda: tab["replay"]["tick"] == 21)
    assert time.monotonic() - began >= 0.2
    names = {phase["name"] for phase in tab["status"]["phases"]}
    assert names >= {"progress", "count_neighbors", "statistics", "serial code"}


def test_a_page_that_reads_nothing_does_not_stall_the_run(start, connect):
    tab = start("game_of_life", "--set", "grid_width=512", "--set", "grid_height=512")
    stalled = connect(tab.app)
    for tick in range(10, 400, 10):
        stalled.send("frame", width=1000, height=1000)
        tab.run_to(tick)
    stalled.wait(lambda: stalled["replay"].get("tick") == 390)
    assert stalled.buckets == tab.buckets


def test_a_device_gives_the_same_hash(start, replays, monkeypatch):
    monkeypatch.delenv("OCL_ICD_VENDORS")
    tab = start("game_of_life", "--set", "grid_width=64", "--set", "grid_height=64")
    tab.wait(lambda: len(tab["state"]["devices"]) > 1)
    tab.build(device=tab["state"]["devices"][1])
    tab.frame()
    tab.run_to(5)
    replays(tab)
    assert tab["status"]["deviceName"]
    assert tab["status"]["phases"]

"""Following single agents: --trace and --history."""

import csv
import io
import json
from pathlib import Path

HUNT = Path(__file__).parent.parent / "models" / "hunt.c"


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_trace_has_each_tick_until_the_death_and_changes_nothing(populace):
    alive = {row["id"] for row in rows(populace("run", "sugarscape", "--agents", "-").stdout)}
    who = next(str(i) for i in range(400) if str(i) not in alive)
    *lines, report = populace("run", "sugarscape", "--trace", who, "--json").stdout.splitlines()
    assert json.loads(report)["state_hash"] == populace.json("run", "sugarscape")["state_hash"]
    trace = rows("\n".join(lines))
    assert [row.pop("tick") for row in trace] == [str(tick) for tick in range(len(trace))]
    for tick, expected in [(len(trace) - 1, trace[-1:]), (len(trace), [])]:
        agents = rows(populace("run", "sugarscape", "--steps", tick, "--agents", "-").stdout)
        found = [row for row in agents if row["id"] == who]
        assert [{lane: row[lane] for lane in trace[0]} for row in found] == expected


def test_a_trace_waits_for_the_birth_and_ignores_the_next_in_the_slot(populace):
    trace = rows(populace("run", "team_assembly", "--steps", 500, "--trace", 30).stdout)
    assert {row["born"] for row in trace} == {trace[0]["tick"]}
    assert int(trace[-1]["tick"]) == int(trace[-1]["last"]) + 40
    assert "never born" in populace("run", "team_assembly", "--trace", 10**9).stderr


def test_a_network_names_the_traced_agent(populace):
    Path("ties.txt").write_text("ann bob\nbob a:b\n")
    run = ["run", "virus_network", "--network", "ties.txt", "--steps", 4]
    last = rows(populace(*run, "--agents", "-").stdout)
    for agent in last:
        trace = rows(populace(*run, "--trace", agent.pop("id"), "--every", 3).stdout)
        assert [row.pop("tick") for row in trace] == ["0", "3", "4"]
        assert trace[-1] == agent
    assert "one of your own ids" in populace.refusal(*run, "--trace", 0)


def test_several_populations_need_a_name_and_references_are_ids(populace):
    assert "wolf, sheep" in populace.refusal("run", HUNT, "--trace", 3)
    trace = rows(populace("run", HUNT, "--trace", "wolf:3", "--steps", 20).stdout)
    followed = [row for row in trace[1:] if row["seen"] != "-1"]
    assert trace[0]["prey"] == ""
    assert followed and all(row["prey"] == row["seen"] for row in followed)


def test_a_trace_that_cannot_be_is_refused(populace):
    assert "ids count up" in populace.refusal("run", "sugarscape", "--trace", "x1")
    assert "no population" in populace.refusal("run", "game_of_life", "--trace", 1)
    assert "standard output" in populace.refusal("run", "sugarscape", "--trace", 1, "--stats", "-")


def test_the_history_holds_every_wealth_of_the_last_ticks(populace):
    run = ["run", "boltzmann_wealth", "--set", "history_ticks=3"]
    history = rows(populace(*run, "--steps", 7, "--history", "-").stdout)
    assert history == [
        {"lane": "person_wealth", "tick": str(tick), "id": row["id"], "value": row["wealth"]}
        for tick in (5, 6, 7)
        for row in rows(populace(*run, "--steps", tick, "--agents", "-").stdout)
    ]
    assert "pop_record" in populace("run", "sugarscape", "--history", "past.csv").stderr

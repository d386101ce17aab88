"""What a run computes and writes."""

import csv
import json
import os
import re
import struct
from collections import Counter
from pathlib import Path

import pytest


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_json_has_the_documented_fields(populace):
    result = populace.json("run", "virus_network", "--seed", 2**64 - 1, "--set", "network=1")
    assert " ".join(result) == (
        "model seed tick population params stats state_hash build_seconds step_seconds heap_bytes"
    )
    assert (result["seed"], result["tick"]) == (str(2**64 - 1), 100)
    assert re.fullmatch("[0-9a-f]{16}", result["state_hash"])
    assert sum(result["stats"].values()) == result["population"] == 10000
    assert result["params"]["network"] == "Geometric"
    assert result["params"]["directed"] is False
    assert result["params"]["virus_spread_chance"] == 0.025


def test_one_seed_gives_one_result_however_it_is_run(populace):
    def state(*args):
        return populace.json("run", "virus_network", "--set", "num_agents=300", *args)["state_hash"]

    observed = ["--stats", "s.csv", "--agents", "a.csv", "--picture", "p.png", "--chart"]
    assert state() == state("--threads", 7) == state("--isa", "baseline") == state(*observed)
    assert len({state(), state("--seed", 2**63 + 1), state("--seed", 2**32 + 1)}) == 3


def test_samples_are_rows_of_the_full_series(populace):
    run = ["run", "team_assembly", "--steps", "1e1", "--stats", "-"]
    full = populace(*run).stdout.splitlines()
    assert [line.split(",")[0] for line in full] == ["tick", *map(str, range(11))]
    assert populace(*run, "--every", 4).stdout.splitlines() == [full[i] for i in (0, 1, 5, 9, 11)]
    assert populace(*run, "--steps", 0).stdout.splitlines() == full[:2]


def test_values_are_exact_and_missing_ones_are_empty(populace, probe):
    *table, last = populace(
        "run", probe, "--steps", 2, "--stats", "-", "--json"
    ).stdout.splitlines()
    series = list(csv.DictReader(table))
    assert [row["third"] for row in series] == ["", repr(1 / 3), ""]
    assert [series[0][f"wind.{axis}"] for axis in ("x", "y", "magnitude")] == ["-3", "4", "5"]
    final = {name: float(text) if text else None for name, text in series[-1].items()}
    assert {"tick": 2, **json.loads(last)["stats"]} == final
    assert populace.json("run", probe, "--steps", 1)["stats"]["third"] == 1 / 3


def test_events_happen_at_their_ticks(populace, probe):
    events = "--act poke@3 --act poke@0 --act poke@3 --set level=2@1 --set level=-1"
    series = rows(populace("run", probe, "--steps", 3, "--stats", "-", *events.split()).stdout)
    assert [row["pokes"] for row in series] == ["1", "1", "1", "3"]
    assert [row["level"] for row in series] == ["-1", "2", "2", "2"]


def test_a_table_from_a_file(populace, probe):
    Path("m.csv").write_text("age,young,old\nyoung,7.5,0.1\nold,1.5,9\n")
    result = populace.json("run", probe, "--table", "mixing=m.csv")
    assert result["params"]["mixing"] == [[7.5, 0.1], [1.5, 9]]
    assert result["stats"]["corner"] == 1.5
    Path("m.csv").write_text("1,2\n3,400\n")
    assert "m.csv: mixing must be" in populace.refusal("run", probe, "--table", "mixing=m.csv")


def test_params(populace, probe):
    listing = populace.json("run", probe, "--params")
    params = {param["id"]: param for param in listing["params"]}
    assert {name: param["default"] for name, param in params.items()} == (
        populace.json("run", probe)["params"]
    )
    assert [params["level"][key] for key in ("min", "max", "step")] == [-10, 10, 0.5]
    assert (params["level"]["apply"], params["flock"]["apply"]) == ("live", "reload")
    assert params["trouble"]["choices"][:2] == ["none", "fail"]
    assert [action["id"] for action in listing["actions"]] == ["poke", "replace"]
    assert [stat["kind"] for stat in listing["stats"]][-3:] == ["scalar", "vector", "histogram"]
    text = populace("run", probe, "--params").stdout
    assert "level = 0.1\n      Level: live, real from -10 to 10, step 0.5\n" in text
    assert all(
        item["id"] in text for key in ("params", "actions", "stats") for item in listing[key]
    )


def test_the_summary_has_the_final_statistics(populace):
    summary = populace("run", "virus_network")
    assert summary.stderr == ""
    for name, value in populace.json("run", "virus_network")["stats"].items():
        assert re.search(rf"{name} +{value:,}\n", summary.stdout)


def test_agents_agree_with_the_statistics(populace):
    stats = populace.json("run", "virus_network", "--agents", "a.csv")["stats"]
    agents = rows(Path("a.csv").read_text())
    assert [int(agent["id"]) for agent in agents] == list(range(10000))
    assert Counter(agent["state"].lower() for agent in agents) == stats


def test_agents_of_two_populations_in_order_of_id(populace, probe):
    assert populace("run", probe, "--act", "replace@5", "--agents", "-").stdout.splitlines() == [
        "population,id,mood,weight,lane.id",
        "wolf,0,CALM,0.1,",
        "wolf,1,HUNGRY,0.1,",
        "sheep,1,,2.5,0",
        f"sheep,2,,2.5,{-(2**63)}",
        "sheep,3,,2.5,0",
    ]


def test_agents_keep_the_ids_of_a_network(populace, probe):
    Path("n.csv").write_bytes(b'source,target\n1,3\n"Lee, Ann",Jos\xe9\n=1+1,3\n3,1\n1,1\n')
    network = ["--network", "n.csv", "--graph", "herd"]
    result = populace("run", probe, *network, "--act", "replace@1", "--agents", "a.csv", "--json")
    assert "read 5 nodes and 3 edges; dropped 1 self-loop and 1 duplicate" in result.stderr
    ids = [agent["id"] for agent in rows(Path("a.csv").read_text("latin-1"))]
    assert ids == ["0", "1", "3", "'=1+1", "Jos\xe9", "Lee, Ann", "new-5"]


def test_a_real_network(populace):
    path = Path(os.environ.get("POPULACE_TEST_DATA", ""), "ca-GrQc.txt")
    if not path.exists():
        pytest.skip("POPULACE_TEST_DATA has no ca-GrQc.txt")
    result = populace(
        "run", "virus_network", "--network", path, "--stats", "-", "--agents", "a.csv"
    )
    assert "5,242 nodes and 14,484 edges" in result.stderr
    assert {sum(map(int, row.values())) - int(row["tick"]) for row in rows(result.stdout)} == {5242}
    listed = {i for line in path.read_text().splitlines() if line[0] != "#" for i in line.split()}
    assert [agent["id"] for agent in rows(Path("a.csv").read_text())] == sorted(listed, key=int)


@pytest.mark.parametrize(("size", "expected"), [("64x48", (64, 48)), ("100", (100, 100))])
def test_picture(populace, size, expected):
    populace("run", "team_assembly", "--picture", "p.png", "--picture-size", size)
    png = Path("p.png").read_bytes()
    assert png.startswith(b"\x89PNG")
    assert png.endswith(b"IEND\xaeB`\x82")
    assert struct.unpack(">II", png[16:24]) == expected

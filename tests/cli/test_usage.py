"""Help, and what wrong usage is told."""

import shlex
from pathlib import Path

import pytest


def test_every_command_has_help_with_examples(populace):
    assert {"list", "info", "run", "bench", "inspect", "new"} <= set(populace.commands())
    for command in populace.commands():
        page = populace(command, "--help").stdout
        assert page == populace("help", command).stdout == populace(command, "-h").stdout
        assert f"Examples:\n  populace {command}" in page


def test_no_command_is_wrong_usage(populace):
    assert "Usage:" in populace.refusal()


def test_info_agrees_with_version(populace):
    info = populace.json("info")
    assert populace("--version").stdout == f"populace {info['version']}\n"
    assert info["cores"] >= 1
    assert info["memory_bytes"] > 0
    assert info["isa"] in populace("info").stdout


def test_every_listed_model_runs(populace):
    ids = [model["id"] for model in populace.json("list")]
    assert {"virus_network", "team_assembly"} <= set(ids)
    assert ids == [line.split()[0] for line in populace("list").stdout.splitlines()]
    for model in ids:
        assert populace.json("run", model, "--steps", 1)["model"] == model


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("rnu", 'did you mean "run"'),
        ("--verison", 'did you mean "--version"'),
        ("run", "needs a MODEL"),
        ("run virus_netwrok", 'did you mean "virus_network"'),
        ("run missing.c", "missing.c"),
        ("list extra", 'did not expect "extra"'),
        ("new x --template netwrk", 'did you mean "network"'),
        ("inspect missing.csv", "missing.csv"),
        ("bench virus_network --reps 0", "from 1 to"),
    ],
)
def test_wrong_commands(populace, words, expected):
    assert expected in populace.refusal(*shlex.split(words))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--stpes=5", 'no option "--stpes"; did you mean "--steps"'),
        ("-steps 5", 'did you mean "--steps"'),
        ("--steps", "--steps needs a value"),
        ("--stats --json", "--stats needs a value"),
        ("--json=yes", "takes no value"),
        ("--steps -1", "whole number from 0"),
        ("--steps 1.5", "whole number from 0"),
        ("--steps ''", "whole number from 0"),
        ("--seed 18446744073709551616", "to 18446744073709551615"),
        ("--seed 1e19", "whole number"),
        ("--threads 1000", "from 0 to 256"),
        ("--isa avx3", "did you mean"),
        ("--stats - --every 0", "from 1 to"),
        ("--every 2", "needs --stats"),
        ("--columns 1,2", "needs --network"),
        ("--picture p.png --picture-size 8x8", "from 16 to"),
        ("--stats a.csv --stats b.csv", "twice"),
        ("--set recovery_chance", "takes ID=VALUE"),
        ("--set recovery_chanse=0.1", 'did you mean "recovery_chance"'),
        ("--set recovery_chance=5", "from 0 to 1"),
        ("--set recovery_chance=5@3", "from 0 to 1"),
        ("--set recovery_chance=0.5@soon", "tick after @"),
        ("--set num_agents=5@3", "reload"),
        ("--act rewire", "takes ID@WHEN"),
        ("--act rewrie@3", 'did you mean "rewire"'),
        ("--act rewire@101", "ends at tick 100"),
        ("--table recovery_chance=t.csv", "not a table"),
        ("--stats nowhere/out.csv", "folder does not exist"),
        ("--picture .", "it is a folder"),
    ],
)
def test_wrong_options_are_refused_before_building(populace, words, expected):
    too_big = ["--set", "num_agents=2e9", "--set", "average_node_degree=20"]
    assert expected in populace.refusal("run", "virus_network", *too_big, *shlex.split(words))
    assert not list(Path().iterdir())

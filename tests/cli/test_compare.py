"""populace compare: its options, its reader and what it prints."""

from pathlib import Path

import pytest

SMALL = ["--set", "num_agents=200", "--set", "initial_outbreak_size=20", "--steps", 30]
BOTH = ["compare", "virus_network", "virus_network", *SMALL]
CLEAN = "seed,x.final,y.peak_tick\n1,1.5,10\n2,2.25,20\n3,,60\n"


def write(name, values, header="x.final"):
    Path(name).write_text("".join(f"{a},{b}\n" for a, b in [("run", header), *enumerate(values)]))
    return name


def test_a_side_overrides_the_shared_setting(populace):
    options = ["--set-b", "virus_spread_chance=0.055", "--set", "virus_spread_chance=0.05"]
    result = populace.json(*BOTH, *options, "--measures", "infected.mean")
    assert result["a"]["settings"]["virus_spread_chance"] == "0.05"
    (row,) = result["measures"]
    assert row["flagged"] and result["verdict"] == "differ"
    assert 0 < row["interval"][0] < row["b"]["mean"] - row["a"]["mean"] < row["interval"][1]


def test_a_change_at_the_last_tick_leaves_the_sides_identical(populace):
    result = populace.json(*BOTH, "--set-a", "virus_spread_chance=1@30")
    assert result["verdict"] == "agree"
    assert [row["identical"] for row in result["measures"]] == [True] * 18
    assert populace.json(*BOTH, "--set-a", "virus_spread_chance=1@29")["verdict"] == "differ"


def test_threads_change_nothing(populace):
    one, three = (populace(*BOTH, "--act-b", "rewire@1", "--threads", n) for n in (1, 3))
    assert one.stdout == three.stdout


def test_only_an_expectation_turns_a_verdict_into_a_failure(populace):
    assert "Verdict: cannot tell" in populace(*BOTH, "--runs", 5).stdout
    populace(*BOTH, "--runs", 5, "--expect", "agree", status=1)
    populace(*BOTH, "--expect", "agree")
    populace(*BOTH, "--expect", "differ", status=1)


def test_a_model_that_does_not_repeat_fails(populace):
    model = Path(__file__).parent / "models" / "forgetful.c"
    result = populace("compare", model, model, "--runs", 4, "--threads", 1, status=1)
    assert "two different results for seed 1" in result.stderr


def test_a_model_agrees_with_a_file_of_its_own_runs(populace):
    runs = (populace.json("run", "virus_network", *SMALL, "--seed", 500 + n) for n in range(60))
    file = write("runs.csv", (run["stats"]["infected"] for run in runs), "Infected final")
    arguments = ["compare", "virus_network", file, *SMALL, "--tolerance", "20%"]
    assert populace.json(*arguments)["verdict"] == "agree"
    assert populace.json(*arguments, "--set-a", "recovery_chance=0.1")["verdict"] == "differ"


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ([7] * 100, [7] * 90, "agree"),
        ([7] * 40, [7] * 40, "cannot tell"),
        ([10**6] * 100, [10**6 + 1] * 100, "differ"),
        ([0] * 2, [1] * 2, "cannot tell"),
        ([1 / 3] * 100, [0.333333] * 100, "agree"),
        ([1], [1, 2], "cannot tell"),
        ([""] * 100, ["NA"] * 100, "agree"),
        ([1, 2] * 100, [1, 2, ""] * 100, "differ"),
        ([1, 2] * 100, [""] * 100, "differ"),
    ],
)
def test_constants_and_missing_values(populace, a, b, verdict):
    files = write("a.csv", a), write("b.csv", b)
    assert populace.json("compare", *files)["verdict"] == verdict
    assert f"Verdict: {verdict}" in populace("compare", *files).stdout


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "My runs\n\n" + CLEAN.replace(",,", ",NaN,"),
        "seed;X Final;y_peak_tick\n1;1,500;10\n2;2,25;20\n3;;60\n",
        '"","x.final","y.peak_tick"\n"1",1.5,10\n"2",2.25,20\n"3",NA,60\n',
        CLEAN.replace("3,,", "seed,x.final,y.peak_tick\n3,,"),
    ],
)
def test_files_as_people_save_them(populace, text):
    Path("a.csv").write_text(CLEAN)
    Path("b.csv").write_bytes(text.encode())
    rows = populace.json("compare", "a.csv", "b.csv")["measures"]
    assert [row["b"]["mean"] for row in rows] == pytest.approx([1.875, 1 / 3, 30])


def test_between_semicolons_a_comma_marks_decimals(populace):
    Path("a.csv").write_text("run;x.final\n1;1,250\n2;1,750\n")
    assert populace.json("compare", "a.csv", "a.csv")["measures"][0]["a"]["mean"] == 1.5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("infeted.final\n1\n", 'did you mean "infected.final"'),
        ("infected.max,infected.finl\n1,2\n", 'did you mean "infected.final"'),
        ("tick,infected\n1,2\n", "a row for each run"),
        ("infected.max\n", "no runs"),
        ("infected.max,Infected_max\n1,2\n", "two columns"),
        ("run,infected.max\n1,2\n2,many\n", 'b.csv:3: infected.max is "many"'),
        ("run,infected.max\n1,2\n2,3\nTotal,5\n", "is not a run"),
        ("run,infected.max,infected.min\n1,2,3\n2,3\n", "b.csv:3: expected a run with 3 cells"),
        ("run,infected.max\n1,2,5\n", "found 3"),
        ('run,infected.max\n1,"1,234"\n', "thousands"),
        ("run;infected.max\n1;1.234\n2;0,5\n", "one way"),
    ],
)
def test_a_doubtful_file_is_refused(populace, text, words):
    Path("b.csv").write_text(text)
    assert words in populace.refusal("compare", "virus_network", "b.csv", "--steps", 5)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["virus_network"], "both of A B"),
        (["virus_network", "virus_netwrk"], 'did you mean "virus_network"'),
        (["virus_network", "team_assembly"], "no statistic in common"),
        (["virus_network", "runs.csv"], "give --steps"),
        (["virus_network", "runs.csv", "--set-b", "x=1"], "cannot change"),
        (["a.csv", "b.csv", "--runs", 5], "nothing is run"),
        ([*BOTH[1:], "--tolerance", "0.05"], "like 5%"),
        ([*BOTH[1:], "--measures", "final,infected.peaktick"], 'did you mean "infected.peak_tick"'),
        ([*BOTH[1:], "--set-b", "recovery_chanse=1"], 'did you mean "recovery_chance"'),
    ],
)
def test_wrong_usage(populace, arguments, words):
    assert words in populace.refusal("compare", *arguments)


def test_sides_that_move_in_opposite_ways_get_the_paired_interval(populace):
    mirror = Path(__file__).parent / "models" / "mirror.c"
    options = ["--set-b", "flip=1", "--steps", 1, "--measures", "heads.final", "--runs", 300]
    (row,) = populace.json("compare", mirror, mirror, *options)["measures"]
    low, high = row["interval"]
    # B is 200 - A, so the differences have twice A's deviation. 2.5924 is t(0.995, 299).
    assert (high - low) / 2 == pytest.approx(2.5924 * 2 * row["a"]["sd"] / 300**0.5, rel=1e-3)

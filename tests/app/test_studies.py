"""Looking at studies, opening their runs and starting sweeps, checked against the tables."""

import csv
import shutil
import statistics
from pathlib import Path

import pytest

SMALL = "virus_network --set num_agents=40 --steps 10 --threads 1"


def table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def answer(tab, kind, study=0, **fields):
    tab.do(f"study.{kind}", study=study, **fields)
    return tab["ack"].get("answer")


def open_run(tab, row, **fields):
    """Gives the file that needs consent, or else waits for the build."""
    run = {"point": row["point"], "replicate": int(row["replicate"])}
    file = answer(tab, "open", **run, **fields)["compiles"]
    if not file:
        tab.wait_for_build()
    return file


def assert_repeats(tab, row, **fields):
    assert open_run(tab, row, **fields) is None
    assert tab["state"]["problem"] is None
    tab.run_to(int(row["ticks"]))
    assert (tab["replay"]["hash"], tab["state"]["seed"]) == (row["state_hash"], row["seed"])


def wait_for_sweep(tab, study):
    tab.wait(lambda: not tab["study.list"]["studies"][study]["progress"])
    return tab["study.list"]["studies"][study]


def test_a_response_is_summary_csv_at_one_point_and_pools_the_means_of_several(start, shell):
    shell(
        f"POPULACE sweep {SMALL} --vary virus_spread_chance=0.01,0.1,1 --vary network=all"
        " --vary action.rewire=never,2,5 --reps 4 --measure infected.max --out out"
    )
    tab, summary = start("--open", "out"), table("out/summary.csv")
    held = answer(tab, "response", measure=0, x=0, y=2, held=[None, "Geometric"])
    assert (held["x"]["scale"], held["y"]["scale"]) == ("log", "words")
    assert [part["level"] for part in held["y"]["parts"]] == ["2", "5", "never"]
    assert len(held["cells"]) == 9
    for cell in held["cells"]:
        row = next(row for row in summary if row["point"] == cell["point"])
        levels = [held[axis]["parts"][cell[axis]]["level"] for axis in "xy"]
        assert [row["virus_spread_chance"], row["action.rewire"], row["network"]] == [
            *levels,
            "Geometric",
        ]
        assert all(
            cell[key] == float(row[f"infected.max.{key}"]) for key in ("mean", "low", "high")
        )
    cell = answer(tab, "response", measure=0, x=0)["cells"][1]
    means = [float(row["infected.max.mean"]) for row in summary[6:12]]
    student = 2.570581835636314  # the 97.5% point, at five degrees of freedom
    reach = student * statistics.stdev(means) / len(means) ** 0.5
    interval = (statistics.mean(means) - reach, statistics.mean(means) + reach)
    assert (cell["points"], cell["runs"]) == (6, 24)
    assert (cell["low"], cell["high"]) == pytest.approx(interval)


@pytest.mark.parametrize(
    "design", ["level=-10:10 --design latin-hypercube --samples 3000", "level=-5:5:0.01"]
)
def test_many_levels_fall_into_ranges_that_miss_no_run(start, shell, probe, design):
    shell(f"POPULACE sweep {probe} --vary {design} --steps 1 --measure level.final --out out")
    tab, values = start("--open", "out"), [float(r["level"]) for r in table("out/runs.csv")]
    response = answer(tab, "response", measure=0, x=0)
    assert len(response["cells"]) <= 201
    assert sum(cell["runs"] for cell in response["cells"]) == len(values)
    for cell in response["cells"]:
        part = response["x"]["parts"][cell["x"]]
        inside = [v for v in values if part["low"] - 1e-9 <= v <= part["high"] + 1e-9]
        assert cell["mean"] == pytest.approx(statistics.mean(inside), abs=1e-6)


def test_a_long_series_is_thinned_and_keeps_its_last_tick(start, shell):
    shell(
        "POPULACE sweep sir --set grid_width=4 --set grid_height=4 --steps 2500 --reps 3 --out out"
    )
    tab, series = start("--open", "out"), table("out/series.csv")
    point, name = series[0]["point"], answer(tab, "outline")["series"][0]
    found = answer(tab, "bands", points=[point], series=0)
    bands = found["points"][0]["bands"]
    assert (found["stride"], [band[0] for band in bands]) == (3, [*range(0, 2500, 3), 2500])
    values = [float(row[name]) for row in series if row["tick"] == "3"]
    assert (bands[1][2], bands[1][7]) == pytest.approx(
        (statistics.mean(values), statistics.median(values))
    )


def test_every_run_opens_as_itself(start, shell):
    shell(
        f"POPULACE sweep {SMALL} --set recovery_chance=0.3@4 --set 'recovery_chance=0@infected > 8'"
        " --stop 'infected > 20' --vary virus_spread_chance=0.05,0.6 --vary action.rewire=never,2"
        " --seeds independent --reps 2 --out out"
    )
    tab, runs = start("sir", "--open", "out", "--set", "grid_width=8"), table("out/runs.csv")
    assert len({row["ticks"] for row in runs}) > 1
    for row in runs:
        assert_repeats(tab, row)
    tab.build(model="sir")
    assert (tab["state"]["opened"], tab["state"]["params"]["grid_width"]) == (None, 8)


def test_a_changed_or_missing_input_is_refused_and_a_copy_is_found(start, shell):
    edges = Path("edges.csv")
    edges.write_text("source,target\n1,2\n2,3\n3,4\n4,1\n")
    shell("POPULACE sweep virus_network --network edges.csv --steps 5 --out out")
    shutil.copy(edges, "kept.csv")
    tab, (row,) = start("--open", "out"), table("out/runs.csv")
    edges.write_text("source,target\n1,2\n2,3\n3,4\n")
    open_run(tab, row)
    assert "edges.csv has changed" in tab["state"]["problem"]["message"]
    edges.unlink()
    open_run(tab, row)
    assert "edges.csv is missing" in tab["state"]["problem"]["message"]
    assert (tab["state"]["phase"], tab["state"]["opened"]) == ("paused", None)
    assert_repeats(start("virus_network", "--network", "kept.csv", "--open", "out"), row)
    shutil.copy("kept.csv", "out/edges.csv")
    assert_repeats(tab, row)


def test_a_model_file_runs_only_with_consent_and_its_recorded_hash(start, shell, probe):
    marker = (
        '\n__attribute__((constructor)) static void mark(void) { fclose(fopen("ran", "w")); }\n'
    )
    source = probe.read_text()
    shell(f"POPULACE sweep {probe} --vary level=1,2 --steps 3 --out out")
    tab, row, path = start("--open", "out"), table("out/runs.csv")[1], str(probe.resolve())
    probe.write_text(source + marker)
    assert open_run(tab, row) == open_run(tab, row, trust="other.c") == path
    open_run(tab, row, trust=path)
    assert "is not the one that this study ran" in tab["state"]["problem"]["message"]
    assert not Path("ran").exists()
    probe.write_text(source)
    assert_repeats(tab, row)
    probe.rename("moved.c")
    open_run(tab, row)
    assert "probe.c, is missing" in tab["state"]["problem"]["message"]
    assert_repeats(start("moved.c", "--open", "out"), row)


def test_a_sweep_gets_a_new_folder_and_is_what_its_command_gives(start, shell):
    taken = Path("kept/virus_network-1/runs.csv")
    taken.parent.mkdir(parents=True)
    taken.write_text("mine")
    tab = start("virus_network", "--set", "num_agents=40", "--act", "rewire@1", "--studies", "kept")
    tab.do("set", id="recovery_chance", value=0.25)
    tab.build(seed="77")
    options = [["vary", "network=all"], ["reps", "3"], ["measure", "first(infected > 3)"]]
    estimate = answer(tab, "estimate", options=options)
    assert (estimate["points"], estimate["runs"]) == (2, 6)
    assert [path.name for path in Path("kept").iterdir()] == ["virus_network-1"]
    assert answer(tab, "start", options=options) == {"study": 0}
    entry = wait_for_sweep(tab, 0)
    assert (entry["folder"], entry["command"]) == ("kept/virus_network-2", estimate["command"])
    assert all(part in entry["command"] for part in ("chance=0.25", "rewire@1", "--seed 77"))
    shell(entry["command"].replace(entry["folder"], "again"))
    assert table("again/runs.csv") == table("kept/virus_network-2/runs.csv")
    assert taken.read_text() == "mine"
    assert_repeats(tab, table("again/runs.csv")[-1])


def test_a_stopped_sweep_resumes_to_the_same_tables(start, shell):
    tab = start("virus_network", "--set", "num_agents=40", "--act", "rewire@1")
    answer(tab, "start", options=[["vary", "action.rewire=2,3"], ["reps", "200"], ["steps", "20"]])
    answer(tab, "stop")
    answer(tab, "resume")
    command = wait_for_sweep(tab, 0)["command"]
    shell(command.replace("studies/virus_network-1", "again"))
    assert table("again/runs.csv") == table("studies/virus_network-1/runs.csv")
    assert answer(tab, "outline")["done"] == 400
    shell(command.replace("--reps 200", "--reps 201"))
    assert answer(tab, "outline")["done"] == 402


def test_a_study_is_read_while_it_is_written_and_a_hang_can_be_stopped(start, probe):
    tab, options = start(probe), [["vary", "trouble=none,hang"]]
    answer(tab, "start", options=options)
    assert "a sweep is running" in tab.ask("study.start", options=options)
    tab.wait(lambda: tab["study.list"]["studies"][0]["progress"].get("done") == 1)
    watcher = start("--open", "studies/probe-1")
    watcher.wait(lambda: watcher.send("replay") or answer(watcher, "outline")["done"])
    assert [row["levels"] for row in answer(watcher, "runs")["rows"]] == [["none"]]
    assert "only reads" in watcher.ask("study.resume", study=0)
    answer(tab, "stop")
    assert tab["study.list"]["studies"][0]["progress"] is None
    assert not answer(watcher, "outline")["finished"]


def test_bad_questions_and_folders_get_messages(start, shell):
    assert "holds no study" in shell("POPULACE app --open . --no-browser", status=2)
    shell(f"POPULACE sweep {SMALL} --vary network=all --out out")
    tab = start("--open", "out")
    for kind, fields in [
        ("outline", {"study": 1}),
        ("outline", {"study": "out"}),
        ("nonsense", {"study": 0}),
        ("response", {"study": 0, "measure": 0, "x": -1}),
        ("bands", {"study": 0, "series": 0, "points": [7]}),
        ("runs", {"study": 0, "measure": 1 << 32}),
        ("open", {"study": 0, "point": table("out/runs.csv")[0]["point"], "replicate": 1}),
    ]:
        assert " no " in tab.ask(f"study.{kind}", **fields)
    for key in ("points", "network", "model", "out", "observed"):
        assert f'no option "{key}"' in tab.ask("study.start", options=[[key, "out/runs.csv"]])
    assert "did you mean" in tab.ask("study.start", options=[["vary", "num_agent=1,2"]])
    assert not Path("studies").exists()
    Path("out/study.sqlite").write_bytes(b"not a database" * 1000)
    assert "damaged" in tab.ask("study.outline", study=0)

"""A sweep's tables, and the ways to grow, split and repeat one."""

import json
import os
import shlex
import shutil
import statistics
import subprocess
from pathlib import Path

import pytest
from studies import RATES, SIR, everything, rows, stored, tables

SEARCH = """\
model: sir
set: [grid_width=16, grid_height=16]
steps: 10
reps: 2
vary: {infection_rate: "0.01:0.5"}
search: {method: genetic, maximize: infected.max, budget: 40}
"""


def test_replicates_have_their_own_seeds_and_equal_the_run_alone(populace):
    model = ["virus_network", "--set", "num_agents=200", "--set", "keep_rewiring=true"]
    study = ["sweep", *model, "--steps", 30, "--seed", 42, "--reps", 100]
    for workers in (1, 3):
        populace(*study, "--workers", workers, "--out", workers)
    assert tables("1") == tables("3")
    runs = rows("1/runs.csv")
    assert len({run["seed"] for run in runs}) == len({run["state_hash"] for run in runs}) == 100
    alone = populace.json("run", *model, "--steps", 30, "--seed", runs[57]["seed"])
    assert alone["state_hash"] == runs[57]["state_hash"]
    assert alone["stats"]["infected"] == float(runs[57]["infected.final"])


def test_a_range_keeps_its_end_and_a_step_of_0_is_refused(populace):
    populace("sweep", *SIR, "--steps", 1, "--vary", "infection_rate=0.2:0.3:0.025", "--out", "a")
    levels = [run["infection_rate"] for run in rows("a/runs.csv")]
    assert levels == ["0.2", "0.225", "0.25", "0.275", "0.3"]
    assert "step" in populace.refusal("sweep", *SIR, "--vary", "infection_rate=0:1:0", "--out", "b")
    assert not Path("b").exists()


def test_samples_fall_on_the_ticks_of_the_full_series(populace):
    populace("sweep", *SIR, "--steps", 10, "--every", 4, "--out", "a")
    populace("run", *SIR, "--steps", 10, "--stats", "full.csv")
    full = rows("full.csv")
    sampled = [{key: row[key] for key in full[0]} for row in rows("a/series.csv")]
    assert sampled == [full[tick] for tick in (0, 4, 8, 10)]


def test_summary_has_intervals_and_paired_differences(populace):
    populace("sweep", *RATES, "--reps", 10, "--baseline", "infection_rate=0.1", "--out", "a")
    peaks = {}
    for run in rows("a/runs.csv"):
        peaks.setdefault(run["point"], []).append(float(run["infected.max"]))
    summary = rows("a/summary.csv")
    t = 2.2621571627982  # Student's, for 9 degrees of freedom
    for point in summary:
        assert point["baseline"] == summary[1]["point"]
        own = peaks[point["point"]]
        paired = [a - b for a, b in zip(own, peaks[point["baseline"]], strict=True)]
        expected = {"n": 10, "sd": statistics.stdev(own)}
        for values, names in ((own, "mean low high"), (paired, "diff diff_low diff_high")):
            mean, margin = statistics.mean(values), t * statistics.stdev(values) / 10**0.5
            expected.update(zip(names.split(), (mean, mean - margin, mean + margin), strict=True))
        found = {name: float(point[f"infected.max.{name}"]) for name in expected}
        assert found == pytest.approx(expected)


def test_compare_reads_the_runs(populace):
    populace("sweep", *SIR, "--steps", 12, "--reps", 3000, "--out", "a")
    verdict = populace.json("compare", "a/runs.csv", *SIR, "--steps", 12, "--runs", 3000)["verdict"]
    assert verdict == "agree"


def test_every_row_can_be_run_alone(populace, probe):
    Path("it's a table.csv").write_text("5,6\n7,8\n")
    levels = ["--vary", "action.replace=2,never", "--vary", "level=1,2.5"]
    fixed = ["--set", "level=3", "--set", "level=4@3", "--table", "mixing=it's a table.csv"]
    populace(
        "sweep", probe, *levels, *fixed, "--act", "poke@1", "--steps", 4, "--reps", 2, "--out", "a"
    )
    for number, run in enumerate(rows("a/runs.csv"), 1):
        command = populace("row", "a", number).stdout
        assert command == populace("row", "a", f"{run['point']}:{run['replicate']}").stdout
        alone = populace.json(*shlex.split(command)[1:])
        assert (alone["state_hash"], alone["seed"]) == (run["state_hash"], run["seed"])
        assert alone["stats"]["corner"] == float(run["corner.final"]) == 7
    assert "no row 9" in populace.refusal("row", "a", 9)
    assert "no point" in populace.refusal("row", "a", "pzzzzzzzzzzz")


def test_more_points_and_replicates_change_no_row(populace):
    populace("sweep", *RATES, "--reps", 2, "--out", "grown")
    before = tables("grown")
    larger = ["sweep", *SIR, "--vary", "infection_rate=0.02,0.05,0.1,0.2,0.3", "--steps", 12]
    assert "Did 14 runs" in populace(*larger, "--reps", 4, "--out", "grown").stderr
    for name in ("runs.csv", "series.csv"):
        assert set(before[name].splitlines()) < set(tables("grown")[name].splitlines())
    larger += ["--vary", "recovery_rate=0.5,0.05", "--reps", 4]
    assert "Did 20 runs" in populace(*larger, "--out", "grown").stderr
    populace(*larger, "--out", "fresh")
    assert tables("grown") == tables("fresh")


def test_a_point_that_comes_twice_keeps_both_rows(populace):
    blocks = "blocks: [{vary: {infection_rate: [0.1, 0.2]}}, {vary: {infection_rate: [0.1]}}]"
    Path("s.yaml").write_text(f"model: sir\n{blocks}\n")
    populace("sweep", "s.yaml", *SIR[1:], "--steps", 3, "--reps", 2, "--out", "a")
    runs = rows("a/runs.csv")
    assert [run.pop("block") for run in runs] == list("111122")
    assert runs[:2] == runs[4:] != runs[2:4]
    assert len(rows("a/series.csv")) == 4 * 4


def test_a_study_that_cannot_fit_is_refused_at_once(populace):
    huge = ["sweep", *SIR, "--out", "a", "--vary", "infection_rate=0:1:0.00001"]
    assert "TiB, and a has room for" in populace.refusal(*huge, "--reps", "1e8")
    assert "at most" in populace.refusal(*huge, "--vary", "recovery_rate=0:1:0.00001")
    populace("sweep", *SIR, "--steps", 1, "--out", "a")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (["--steps", 13], "steps"),
        (["--steps", 12, "--seed", 2], "seed"),
        (["--steps", 12, "--set", "recovery_rate=0.2"], "set"),
        (["--steps", 12, "--reps", 1], "rep"),
    ],
)
def test_a_changed_plan_is_refused(populace, change, named):
    populace("sweep", *SIR, "--steps", 12, "--reps", 2, "--out", "a")
    before = everything("a")
    reps = [] if "--reps" in change else ["--reps", 2]
    assert named in populace.refusal("sweep", *SIR, *change, *reps, "--out", "a")
    assert everything("a") == before


def test_a_changed_model_header_or_input_is_refused_and_a_moved_one_is_not(populace, probe):
    files = {
        "probe.c": '#include "own.h"\n' + Path(probe).read_text(),
        "own.h": "",
        "m.csv": "1,2\n3,4\n",
    }
    Path("here").mkdir()
    for name, text in files.items():
        Path("here", name).write_text(text)
    study = "sweep {0}/probe.c --table mixing={0}/m.csv --steps 2 --out a"
    populace(*study.format("here").split())
    before = everything("a")
    for name, named in (("own.h", "model probe"), ("m.csv", "m.csv"), ("probe.c", "model probe")):
        Path("here", name).write_text(files[name] + "\n")
        assert f"{named} has changed" in populace.refusal(*study.format("here").split())
        Path("here", name).write_text(files[name])
    assert everything("a") == before
    Path("here").rename("there")
    populace(*study.format("there").split())
    assert tables("a")["runs.csv"] == before["runs.csv"]


def test_somebody_elses_tables_are_left_alone(populace):
    Path("runs.csv").write_text("mine")
    assert "runs.csv" in populace.refusal("sweep", *SIR, "--out", ".")
    assert everything(".") == {"runs.csv": b"mine"}


def test_manifest_says_what_was_run_and_its_plan_runs_again(populace):
    Path("net.csv").write_text("a,b\nb,c\n")
    result = populace("sweep", "virus_network", "--network", "net.csv", "--reps", 9, "--out", "a")
    assert result.stderr.count("3 nodes") == 1
    manifest = json.loads(Path("a/manifest.json").read_text())
    assert populace("--version").stdout.split()[1] == manifest["version"]
    assert (manifest["runs_done"], manifest["model"]["id"]) == (9, "virus_network")
    assert [Path(file["file"]).name for file in manifest["inputs"]] == ["net.csv"]
    Path("plan.json").write_text(json.dumps(manifest["plan"]))
    populace("sweep", "plan.json", "--out", "b")
    assert tables("a") == tables("b")
    assert "Did 1 run " in populace("sweep", "a/manifest.json", "--reps", 10, "--out", "a").stderr


def test_json_tells_the_outcome_and_the_cost_of_a_shard(populace):
    study = ["sweep", *RATES, "--reps", 1001]
    whole = populace.json(*study, "--dry-run")
    part = populace.json(*study, "--dry-run", "--shard", "1/10")
    assert (whole["runs"], part["runs"], part["points"], part["failure"]) == (3003, 301, 3, None)
    assert part["disk_bytes"] == pytest.approx(whole["disk_bytes"] / 10, rel=0.1)
    assert "at most 301 in each" in populace(*study, "--dry-run", "--shard", "1/10").stdout
    outcome = {"folder": "a", "points": 3, "runs": 301, "failed": 0}
    assert populace.json(*study, "--shard", "0/10", "--out", "a") == outcome
    assert populace.json("merge", "a", "--partial", "--out", "a") == outcome


def test_dry_run_writes_nothing_and_foresees_the_disk(populace):
    study = ["sweep", *RATES, "--reps", 300, "--out", "a"]
    lines = dict(line.split(None, 1) for line in populace(*study, "--dry-run").stdout.splitlines())
    assert list(lines) == ["runs", "time", "memory", "disk"]
    assert lines["runs"].startswith("900")
    assert not Path("a").exists()
    populace(*study)
    _, size, unit = lines["disk"].split()
    foreseen = float(size) * 1024 ** " KMG".index(unit[0].upper())
    assert 0.5 < foreseen / sum(map(len, everything("a").values())) < 2


def test_shards_merge_into_the_whole(populace):
    study = ["sweep", *RATES, "--reps", 5]
    populace(*study, "--out", "whole")
    for shard in (1, 2, 3, 4):
        populace(*study, "--shard", f"{shard}/4", "--out", f"shards/{shard}")
    assert sorted(len(rows(f"shards/{shard}/runs.csv")) for shard in (1, 2, 3, 4)) == [3, 4, 4, 4]
    assert "8 of 15" in populace.refusal("merge", "shards/1", "shards/2", "--out", "joined")
    assert not Path("joined/runs.csv").exists()
    populace("merge", "shards/4", "shards/3", "shards/2", "--out", "joined")
    assert tables("joined") == tables("whole")
    assert Path("joined/manifest.json").read_text() == Path("whole/manifest.json").read_text()
    assert "Did 11 runs" in populace(*study, "--out", "shards/1").stderr
    assert tables("shards/1") == tables("whole")
    populace(*study, "--seed", 2, "--shard", "0/4", "--out", "other")
    assert "seed" in populace.refusal("merge", "shards/2", "other", "--out", "mixed")
    assert not Path("mixed").exists()
    assert "I/N" in populace.refusal(*study, "--shard", "5/4", "--out", "b")


def test_a_search_resumes_and_grows(populace):
    Path("fit.yaml").write_text(SEARCH)
    assert "infection_rate =" in populace("search", "fit.yaml", "--out", "a").stdout
    assert [trial["best"] for trial in rows("a/search.csv")].count("true") == 1
    before = tables("a")
    assert "Did" not in populace("search", "fit.yaml", "--out", "a").stderr
    assert tables("a") == before
    for folder, workers in (("a", 1), ("b", 3)):
        populace("search", "fit.yaml", "--budget", 80, "--workers", workers, "--out", folder)
    assert tables("a") == tables("b") != before
    assert "populace search" in populace.refusal("sweep", "fit.yaml", "--out", "c")
    for end in (["--out", "c"], ["--dry-run"]):
        assert "mpirun" in populace.refusal("search", "fit.yaml", "--shard", "1/2", *end)


def test_a_search_tells_its_best_point_or_that_it_has_none(populace):
    Path("fit.yaml").write_text(SEARCH)
    best = populace.json("search", "fit.yaml", "--out", "a")["best"]
    (row,) = (trial for trial in rows("a/search.csv") if trial["best"] == "true")
    assert best == {
        "point": row["point"],
        "levels": {"infection_rate": float(row["infection_rate"])},
        **{key: float(row[key]) for key in ("objective", "confirmed", "confirmed_error")},
    }
    Path("fit.yaml").write_text(SEARCH.replace("infected.max", "first(infected > 999)"))
    result = populace("search", "fit.yaml", "--out", "b", "--json")
    assert json.loads(result.stdout)["best"] is None
    assert "No point has an objective" in result.stderr
    assert "alone" in populace.refusal("merge", "a", "b", "--out", "c")
    assert "new folder" in populace.refusal("merge", "a", "--out", "b")


@pytest.fixture
def mpirun(populace, monkeypatch):
    # MPICH's hwloc has plug-ins that leak, and unloads them before a suppression could match.
    monkeypatch.setenv("HWLOC_PLUGINS_PATH", os.devnull)
    if not shutil.which("mpirun") or not Path(populace.path).with_name("populace-mpi.so").exists():
        pytest.skip("there is no MPI here")

    def run(*args, status=0, ranks=3):
        command = ["mpirun", "-n", str(ranks), populace.path, *map(str, args)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert result.returncode == status, result.stderr
        return result

    return run


def test_ranks_give_the_same_tables(populace, mpirun):
    Path("fit.yaml").write_text(SEARCH)
    for study in (["sweep", *RATES, "--reps", 500], ["search", "fit.yaml"]):
        populace(*study, "--out", f"{study[0]}-alone")
        assert mpirun(*study, "--out", study[0]).stdout.count("runs.csv") == 1
        assert tables(study[0]) == tables(f"{study[0]}-alone")
    assert mpirun("sweep", *SIR, "--out", "sweep", status=2).stderr.count("another study") == 1


def test_every_rank_works_and_outlives_a_crash(populace, mpirun, probe):
    study = ["sweep", probe, "--vary", "trouble=hang,crash,none", "--reps", "3", "--out", "a"]
    command = ["mpirun", "-n", "3", populace.path, *study, "--workers", "1", "--hang-after", "60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        try:
            assert [job.stderr.readline() for _ in range(3)] == [b"hanging\n"] * 3
            assert stored("a") == 0  # so the three hang at once, one on each rank
        finally:
            job.terminate()
            job.communicate()
    mpirun(*study, "--time-limit", 0.5, status=3)
    statuses = [run["status"] for run in rows("a/runs.csv")]
    assert statuses == ["timed_out"] * 3 + ["crashed"] * 3 + ["ok"] * 3


def test_ranks_with_commands_of_their_own_need_no_mpi(populace, mpirun):
    study = ["sweep", *SIR, "--steps", 2, "--reps", 2]

    def shards(*more):
        first, second = ([*study, "--shard", f"{i}/2", "--out", i, *more] for i in (1, 2))
        return [*first, ":", "-n", 1, populace.path, *second]

    assert mpirun(*shards(), ranks=1, status=2).stderr.count("--no-mpi") == 1
    mpirun(*shards("--no-mpi"), ranks=1)
    assert len(rows("1/runs.csv")) == len(rows("2/runs.csv")) == 1

"""Agents and cells at many ticks, the SVG chart, and frames."""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("output", ["--agents", "--cells"])
def test_every_nth_tick_has_the_rows_of_a_run_that_ends_there(populace, output):
    run = ["run", "predator_prey", "--set", "initial_sheep=20000", "--set", "grid_width=400"]
    header, *rows = populace(
        *run, "--steps", 5, output, "-", f"{output}-every", 4, "--threads", 3
    ).stdout.splitlines()
    expected = []
    for tick in (0, 4, 5):
        final = populace(*run, "--steps", tick, output, "-", "--threads", 1).stdout.splitlines()
        assert header == f"tick,{final[0]}"
        expected += [f"{tick},{row}" for row in final[1:]]
    assert rows == expected
    table = list(csv.DictReader(final))
    if output == "--cells":
        assert [(int(row["y"]), int(row["x"])) for row in table] == [
            divmod(cell, 400) for cell in range(len(table))
        ]
    else:
        ids = [int(row["id"]) for row in table if row["population"] == "sheep"]
        assert len(ids) > 2 * 4096
        assert ids == sorted(set(ids))


def lines_of(path):
    return [
        [(int(x), int(y)) for x, y in re.findall(r"[ML](\d+) (\d+)", line.get("d"))]
        for line in ElementTree.parse(path).iter(f"{SVG}path")
        if line.get("class") == "series"
    ]


def test_the_chart_draws_the_series(populace):
    populace("run", "sir", "--set", "grid_width=40", "--svg", "c.svg", "--stats", "s.csv")
    _, *rows = csv.reader(Path("s.csv").read_text().splitlines())
    lines = lines_of("c.svg")
    assert len(lines) == 3
    (left, top), (right, bottom) = lines[0][0], lines[0][-1]
    first, last = float(rows[0][1]), float(rows[-1][1])
    for column, line in enumerate(lines, 1):
        for row, (x, y) in zip(rows, line, strict=True):
            assert x == pytest.approx(left + (right - left) * int(row[0]) / 100, abs=1)
            share = (float(row[column]) - first) / (last - first)
            assert y == pytest.approx(top + (bottom - top) * share, abs=2)


def test_a_chart_keeps_text_as_text_a_peak_and_a_gap(populace):
    Path("m.c").write_text(
        "#include <populace/model.h>\n"
        'POP_MODEL(m, "</text><script>&\\001", "Spikes.", AGENTS(a, 1));\n'
        "POP_POPULATION(a, PLAIN(u8, x));\n"
        "#ifdef POP_HOST\n"
        "POP_STEP {}\n"
        'POP_STATS(SCALAR(s, "a<b \\"é\\"")) {\n'
        "    uint64_t t = pop_tick(sim);\n"
        '    out->s = t > 6000 && t < 7000 ? __builtin_nan("") : t == 4321 ? 800 : 1;\n'
        "}\n"
        "#endif\n"
    )
    populace("run", "m.c", "--steps", 10000, "--every", 1, "--svg", "c.svg")
    chart = ElementTree.parse("c.svg")
    assert {"</text><script>&\u2401", 'a<b "é"', "800"} <= {
        t.text for t in chart.iter(f"{SVG}text")
    }
    (line,) = (path.get("d") for path in chart.iter(f"{SVG}path") if path.get("class"))
    assert (line.count("M"), line.count("V")) == (2, 1)


def test_a_new_film_replaces_a_longer_one(populace):
    run = ["run", "insect_cohorts", "--frames", "a %d film", "--picture-size", 64]
    populace(*run, "--steps", 6)
    Path("a %d film/notes.txt").touch()
    populace(*run, "--steps", 5, "--frames-every", 4)
    assert sorted(path.name for path in Path("a %d film").iterdir()) == [
        *(f"frame-00000{number}.png" for number in range(3)),
        "notes.txt",
    ]
    assert "a file has that name" in populace.refusal(*run[:3], "a %d film/notes.txt")
    assert "the lower first" in populace.refusal(*run, "--color-range", "2,1")
    assert "no grid for --cells" in populace.refusal(*run, "--cells", "c.csv")

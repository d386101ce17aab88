"""Timed contacts, rasters, patterns, series and the event log, on the command line."""

import csv
import gzip
import io
import os
import random
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest

CERTAIN = ["--set", "transmission_rate=1e9", "--set", "latent_days=0"]
CERTAIN += ["--set", "infectious_days=1e6"]
HEADER = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n"


def public(name):
    path = Path(os.environ.get("POPULACE_TEST_DATA", "")) / name
    if not path.is_file():
        pytest.skip(f"POPULACE_TEST_DATA does not name a folder with {name}")
    return path


def write(name, text):
    Path(name).write_text(text)
    return name


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def raster(text):
    lines = [line.split() for line in text.splitlines()]
    header = {line[0].lower(): float(line[1]) for line in lines if line[0][0].isalpha()}
    return header, [list(map(float, line)) for line in lines[len(header) :]]


@pytest.fixture
def terrain(populace):
    return shutil.copy(Path(__file__).parent / "models" / "terrain.c", "terrain.c")


def weights_at(populace, tick, *options):
    run = ["run", "contact_seir", *options, "--steps", tick, "--network-out", "edges.csv"]
    populace(*run)
    edges = rows(Path("edges.csv").read_text())
    return {frozenset((edge["source"], edge["target"])): float(edge["weight"]) for edge in edges}


def test_workplace_facts(populace):
    path = public("workplace_InVS_tij.dat")
    facts = populace.json("inspect", path, "--as", "contacts", "--contacts-tick", "1d")
    expected = {"rows": 9827, "duplicates": 0, "nodes": 92, "edges": 755, "components": 1}
    expected |= {"first_time": 28820, "last_time": 1016440, "distinct_times": 7104}
    expected |= {"most_rows_of_a_pair": 737, "row_seconds": 20}
    assert {key: facts[key] for key in expected} == expected
    per_day = [1158, 1053, 838, 945, 671, 0, 0, 976, 1102, 1079, 1296, 709]
    assert [round(seconds / 20) for seconds in facts["seconds_by_tick"]] == per_day
    everyone = weights_at(populace, 0, "--contacts", path, "--contacts-tick", "12d")
    assert Counter(who for pair in everyone for who in pair).most_common(1) == [("804", 44)]


def test_certain_infection_in_the_workplace(populace):
    path, people = public("workplace_InVS_tij.dat"), public("workplace_InVS_metadata.txt")
    options = ["--contacts", path, "--contacts-tick", 20, "--contacts-from", 0, *CERTAIN]
    options += ["--agent-table", people, "--lane", "group=2", "--set", "index_case=492"]
    log = populace("run", "contact_seir", *options, "--steps", 51000, "--events", "-").stdout
    infections = [row for row in rows(log) if row["event"] == "infection"]
    times = {row["person"]: 20 * int(row["tick"]) for row in infections}
    assert [sum(t < limit for t in times.values()) for limit in (86400, 172800, 2e6)] == [3, 58, 90]
    assert max(times.values()) == 897980
    met = {(int(t), frozenset(pair)) for t, *pair in map(str.split, path.read_text().splitlines())}
    departments = dict(map(str.split, people.read_text().splitlines()))
    for row in infections[1:]:
        assert (times[row["person"]], frozenset((row["person"], row["infector"]))) in met
        assert times[row["infector"]] < times[row["person"]]
        assert row["group"] == departments[row["person"]]


def test_bins_match_a_count_of_seconds(populace):
    dice, seconds = random.Random(3), defaultdict(set)
    lines = ["note;Duration;B;start;A"]
    for _ in range(150):
        (a, b), start, length = dice.sample("uvwxyz", 2), dice.randrange(500), dice.randint(1, 150)
        lines.append(f"x;{length};{b};{start};{a}")
        for second in range(start, min(start + length, 420)):
            seconds[second // 60, frozenset((a, b))].add(second)
    options = ["--contacts", write("c.csv", "\n".join(lines)), "--contacts-tick", "1min"]
    options += ["--contacts-columns", "start,a,b,duration", "--contacts-until", "7min"]
    for tick, loop in [(0, []), (6, []), (7, []), (17, ["--contacts-loop"])]:
        shares = {
            pair: len(held) / 60
            for (at, pair), held in seconds.items()
            if at == (tick % 7 if loop else tick)
        }
        assert weights_at(populace, tick, *options, *loop) == pytest.approx(shares)


def test_forms_of_contacts_give_one_run(populace):
    dice = random.Random(1)
    contacts = sorted((20 * dice.randint(1, 300), *dice.sample(range(12), 2)) for _ in range(200))

    def text(form, header="", listed=contacts):
        return header + "".join(form.format(t=t, i=i, j=j, s=t - 20) for t, i, j in listed)

    def run(name, *options):
        options += ("--contacts-tick", "10min", "--set", "virus_spread_chance=0.3", "--steps", 8)
        return populace.json("run", "virus_network", "--contacts", name, *options)["state_hash"]

    expected = run(write("c", text("{t} {i} {j}\n")))
    for form in [
        text("{t}\t{j}\t{i}\tA\tB\r\n", listed=dice.sample(contacts * 2, 400)),
        text('"{i}";"{j}";{t},0\n', "\ufeffOur office\n\nI;J;Time\n"),
        text("{i}.0 {j} {t}\n", "# i j t\n"),
        text("{s},{t},{i},{j}\n", "onset,terminus,tail,head\n"),
    ]:
        assert run(write("c", form)) == expected
    Path("c.gz").write_bytes(gzip.compress(text("{i} {j} {t}\n").encode()))
    assert run("c.gz", "--contacts-columns", "3,1,2") == expected
    options = ["--contacts", "c.gz", "--contacts-tick", 60]
    assert "--contacts-columns 3,1,2" in populace.refusal("run", "virus_network", *options)


def test_a_resumed_run_keeps_its_contacts_and_its_clock(populace):
    lines = [f"2024-03-09 {hour}:00,a{hour % 5},a{hour % 7}" for hour in range(24)]
    options = ["--contacts", write("c", "\n".join(["time,i,j", *lines])), "--contacts-tick", "1h"]
    options += ["--contacts-loop", "--set", "index_cases=1"]
    run = ["run", "contact_seir", "--series", "transmission_rate=s"]
    write("s", "day,rate\n0,0\n2,1e9\n")
    whole = populace(*run, *options, "--steps", 300, "--events", "-").stdout
    first = populace(*run, *options, "--steps", 30, "--events", "-", "--save", "at30").stdout
    run += ["--resume", "at30", "--steps", 300]
    rest = populace(*run, "--events", "-").stdout
    assert rows(first) + rows(rest) == rows(whole)
    index, second = rows(whole)[:2]
    hour = next(hour for hour in range(5, 24) if index["person"] in lines[hour].split(","))
    assert (int(second["tick"]), second["infector"]) == (48 + hour + 1, index["person"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "has no contacts"),
        ("20 1 2\n40 1\n", "c:2: expected a time and two ids"),
        ("20 1 2\nsoon 1 3\n", "c:2: expected a number of seconds"),
        ("20 1 2\n", "--contacts-length"),
        ("20 1 1\n40 2 2\n", "no contact between two"),
        ("when,who,whom,where\n20,1,2,x\n", "--contacts-columns"),
        ("t,i,j\n03/04/2024,1,2\n", "either way round"),
        ("t,i,j,duration\n0,1,2,1e14\n", "raise --contacts-tick"),
        ("t,i,j,duration\n0,1,2,0\n", "must last"),
    ],
)
def test_bad_contacts(populace, text, words):
    options = ["--contacts", write("c", text), "--contacts-tick", 60]
    assert words in populace.refusal("run", "contact_seir", *options)


def test_contacts_need_one_length_of_tick(populace):
    run = ["run", "contact_seir", "--contacts", write("c", "20 1 2\n40 1 3\n")]
    assert "--contacts-tick" in populace.refusal(*run)
    assert populace.json(*run, "--contacts-tick", "2h")["params"]["tick_seconds"] == 7200
    assert "leave tick_seconds out" in populace.refusal(
        *run, "--contacts-tick", 60, "--set", "tick_seconds=20"
    )


@pytest.mark.parametrize(
    "header", [HEADER, "NCOLS 3\r\nNROWS 2\r\nXLLCENTER 105\r\nYLLCENTER 205\r\nCELLSIZE 10,0\r\n"]
)
def test_a_raster_is_neither_shifted_nor_flipped(populace, terrain, header):
    write("in.asc", header + "1 2 3\n4 5 6\n")
    for x, y, value in [
        (105, 205, 4),
        (125, 215, 3),
        (100, 200, 4),
        (130, 220, 3),
        (99, 205, None),
    ]:
        run = ["run", terrain, "--raster", "height=in.asc", "--set", f"x={x}", "--set", f"y={y}"]
        assert populace.json(*run, "--raster-out", "out.asc")["stats"]["there"] == value
    assert populace.json("inspect", "in.asc", "--at", "105,205")["value"] == 4
    assert raster(Path("out.asc").read_text()) == raster(
        Path("in.asc").read_text().replace(",", ".")
    )


def test_nodata_and_the_projection_come_out_again(populace, terrain):
    Path("in.asc.gz").write_bytes(gzip.compress(f"{HEADER}NODATA_value 0\n1 0 3 4\n5 6".encode()))
    write("in.prj", 'PROJCS["Ours"]')
    run = ["run", terrain, "--raster", "height=in.asc.gz", "--raster-out", "out.asc"]
    assert populace.json(*run, "--nodata", "height=100")["stats"]["total"] == 119
    assert Path("out.asc").read_text() == HEADER + "NODATA_value 0\n1 0 3\n4 5 6\n"
    assert Path("out.prj").read_text() == 'PROJCS["Ours"]'
    cover = ["--raster", "cover=" + write("m", "7 7 NA\n0 7 7"), "--raster-out", "cover=c.asc"]
    populace(*run, *cover, "--raster-out", "./a=b.asc")
    assert raster(Path("out.asc").read_text())[1] == [[1, 0, 0], [4, 5, 6]]
    assert Path("a=b.asc").read_text() == Path("out.asc").read_text()
    assert Path("c.prj").read_text() == 'PROJCS["Ours"]'
    assert "both write" in populace.refusal(*run, "--raster-out", "cover=out.asc")
    assert "at most 13 rasters" in populace.refusal(*run, *["--raster-out", "x"] * 13)
    header, cells = raster(Path("c.asc").read_text())
    gap = header["nodata_value"]
    assert (cells, header["xllcorner"]) == ([[7, gap, gap], [0, 7, 7]], 100)
    assert gap < 0
    shifted = write("far.asc", HEADER.replace("100", "105") + "1 2 3 4 5 6")
    assert "resample" in populace.refusal(*run, "--raster", f"cover={shifted}")
    assert "leave grid_width out" in populace.refusal(*run, "--set", "grid_width=2")


def test_elevation_facts(populace, terrain):
    path = public("local-elevation.asc")
    facts = populace.json("inspect", path)
    expected = {"columns": 195, "rows": 195, "nodata_cells": 0, "min": 212.7, "max": 265}
    expected |= {"x": -84.355652, "y": 39.177963, "cell_width": 0.000093, "nodata": -9999}
    assert {key: facts[key] for key in expected} == expected
    assert facts["sum"] == pytest.approx(9401981.6, abs=0.01)
    result = populace.json("run", terrain, "--raster", f"height={path}", "--raster-out", "out.asc")
    assert result["stats"]["total"] == pytest.approx(9401981.6, abs=0.5)
    header, cells = raster(Path("out.asc").read_text())
    assert (header, cells) == raster(path.read_text())
    assert [cells[y][x] for y in (0, -1) for x in (0, -1)] == [248.9, 238.9, 259.1, 252.1]


@pytest.mark.parametrize("lane", ["sugar", "capacity"])
def test_sugarscape_takes_the_sugar_map(populace, lane):
    run = ["run", "sugarscape", "--raster", f"{lane}={public('sugar-map.txt')}", "--steps", 0]
    assert populace.json(*run)["stats"]["sugar"] == 4622
    _, cells = raster(populace(*run, "--raster-out", "capacity=-").stdout)
    counts = Counter(value for row in cells for value in row)
    assert [counts[value] for value in range(5)] == [431, 522, 765, 558, 224]
    assert [sum(cells[0]), sum(cells[-1]), sum(row[0] for row in cells)] == [61, 48, 50]
    assert [cells[y][x] for y in (0, -1) for x in (0, -1)] == [0, 2, 1, 0]


def test_the_r_pentomino(populace):
    run = ["run", "game_of_life", "--pattern", public("rpentomino.rle"), "--steps", 1200]
    run += ["--set", "grid_width=640", "--set", "grid_height=640", "--stats", "-"]
    alive = [int(row["alive"]) for row in rows(populace(*run).stdout)]
    assert [alive[tick] for tick in (0, 100, 500, 821, 1000, 1102)] == [5, 121, 174, 319, 156, 118]
    assert (max(alive), set(alive[1103:])) == (319, {116})


def test_a_pattern_stands_in_the_middle(populace):
    run = ["run", "game_of_life", "--steps", 0, "--set", "grid_width=5", "--raster-out", "-"]
    run += ["--pattern", write("p", "#N Ours\r\nx=3,y=3,rule=B3/S23\r\nb2\r\no2$o!\r\nnotes")]
    _, cells = raster(populace(*run, "--set", "grid_height=5").stdout)
    assert [(x, y) for y in range(5) for x in range(5) if cells[y][x]] == [(2, 1), (3, 1), (1, 3)]
    assert "does not fit" in populace.refusal(*run, "--set", "grid_height=2")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "1 2 3\n4 5\n", "declares 3 by 2 cells, but holds 5"),
        (HEADER + "1 2\n3 4\n5 6\n", "swapped"),
        (HEADER + "1 2 3\n4 x 6\n", "r:7: expected a number"),
        (HEADER + "1 2 3\n4 2.5 6\n", "row 2, column 2 holds 2.5"),
        (HEADER.replace("ncols 3", "ncols 1e9") + "1", "cut short"),
        (HEADER.replace("ncols 3", "ncols 1e12") + "1", "limit"),
        (HEADER.replace("yllcorner", "yllcenter") + "1 2 3 4 5 6", "xllcorner and yllcorner"),
        ("1 2 3\n4 5\n", "r:2: expected 3 columns"),
        ("0,1,2,3,4\n1,1,1,1,1\n", "columns' numbers"),
        ("x = 99999999999999999999, y = 9\no!", "2^28"),
        ("x = 2, y = 1\n3o!", "outside"),
        ("x = 2, y = 1\n2o", "cut short"),
    ],
)
def test_bad_rasters(populace, text, words):
    assert words in populace.refusal("run", "sugarscape", "--raster", "sugar=" + write("r", text))


def driven(populace, terrain, *options):
    stats = populace("run", terrain, *options, "--stats", "-").stdout
    return [float(row["x"]) for row in rows(stats)]


def test_influenza_drives_a_parameter(populace, terrain):
    path = public("influenza_england_1978_school.csv")
    facts = populace.json("inspect", path, "--as", "series")
    assert (facts["rows"], facts["first"], facts["last"]) == (14, "1978-01-22", "1978-02-04")
    for column, peak, day, total in [("in_bed", 298, 27, 1559), ("convalescent", 176, 30, 937)]:
        options = ["--series", f"x={path}", "--series-column", f"x={column}", "--steps", 13]
        values = driven(populace, terrain, *options)
        assert (max(values), values.index(peak), sum(values)) == (peak, day - 22, total)
    assert "in_bed, convalescent" in populace.refusal("run", terrain, "--series", f"x={path}")


def test_series_hold_their_values(populace, terrain):
    for text in ["4 7\n1 0.5\n", "Rain\n\nX;Tick\n0,5;1\nNA;2\n7;4\n", ",tick,v\n0,1,.5\n1,4,7\n"]:
        values = driven(populace, terrain, "--series", "x=" + write("s", text), "--steps", 5)
        assert values == [0, 0.5, 0.5, 0.5, 7, 7]
    options = ["--series", "x=" + write("s", "2024-02-27,1\n2024-03-01,2\n2024-03-02,3\n")]
    options += ["--series-start", "2024-02-28", "--steps", 4]
    assert driven(populace, terrain, "--set", "x=9@2", *options) == [1, 1, 9, 3, 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tick,v\n1,0.1\n1,0.2\n", "s:3: line 2 has the same time"),
        ("date,v\n01/02/2024,0.1\n", "either way round"),
        ("date,v\n2023-02-29,0.1\n", "s:2: expected a date"),
        ("date,v\n45000,0.1\n", "expected a date"),
        ("tick,v\n0,0.1\n900,-3\n", "s:3: "),
        ("tick,v\n0,0,1\n", "expected 2 columns"),
        ("a,2\na,2\n", "has no rows"),
        ("tick,v\n0,high\n", "expected a number"),
    ],
)
def test_bad_series(populace, text, words):
    options = ["--series", "transmission_rate=" + write("s", text)]
    assert words in populace.refusal("run", "contact_seir", *options)


def test_events_need_a_log_and_room(populace):
    assert "POP_LOG" in populace.refusal("run", "sir", "--events", "e.csv")
    assert "space" in populace("run", "contact_seir", "--events", "/dev/full", status=1).stderr

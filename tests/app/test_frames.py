"""Frames and picking, against what `run --agents` says of the same run."""

from pathlib import Path

import pytest

HIVE = """#include <populace/model.h>
POP_MODEL(hive, "Hive", "Hexagons.", GRID(10, 10));
POP_GRID(comb, POP_HEXAGONS, PLAIN(u32, honey));
#ifdef POP_HOST
POP_INIT { for (uint32_t i = 0; i < 100; i++) pop_set(sim, comb_honey, i, 100 + i); }
POP_STEP {}
#endif
"""


def pairs(frame, offset, count, code="f"):
    numbers = frame.numbers(code, offset, 2 * count)
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def still(tab):
    tab.do("pace", layout=False)
    return tab


def test_a_grid_is_sent_as_cells_or_as_their_mean_light(start, agents):
    tab = start("game_of_life", "--set", "grid_width=200", "--set", "grid_height=100")
    alive = {(int(row["x"]), int(row["y"])) for row in agents(tab) if row["state"] == "ALIVE"}
    frame = tab.frame(400, 400, rect=[50, 20, 60, 30])
    cells = frame.layer("grid")["cells"]
    assert cells["width"] * cells["height"] < 200
    assert frame.numbers("B", cells["colors"], cells["width"] * cells["height"]) == [
        (cells["column"] + x, cells["row"] + y) in alive
        for y in range(cells["height"])
        for x in range(cells["width"])
    ]
    frame = tab.frame(50, 25)
    image = frame.layer("grid")["image"]
    assert (image["rect"], image["width"], image["height"]) == ([0, 0, 200, 100], 50, 25)
    for i, green in enumerate(frame.numbers("B", image["rgba"], 4 * 50 * 25)[1::4]):
        lit = sum((i % 50 * 4 + x, i // 50 * 4 + y) in alive for x in range(4) for y in range(4))
        assert green == pytest.approx(((lit * 0xE6**2 + (16 - lit) * 0x15**2) / 16) ** 0.5, abs=1)
    assert not {"cells", "image"} & set(tab.frame(rect=[500, 500, 600, 600]).layer("grid"))


def test_agents_are_points_in_view_or_a_density(start, agents):
    tab = start("boids", "--set", "num_agents=400")
    places = [(float(row["x"]), float(row["y"])) for row in agents(tab)]
    frame = tab.frame()
    points = frame.layer("agents")["points"]
    assert frame.numbers("f", points["positions"], 800) == pytest.approx([*sum(places, ())])
    width = frame.header["world"]["width"]
    frame = tab.frame(4000, 4000, rect=[0, 0, width / 2, width / 2])
    inside = sum(max(place) <= width / 2 for place in places)
    assert inside <= frame.layer("agents")["points"]["count"] < inside + 10
    frame = tab.frame(100, 100, agents="density")
    image = frame.layer("agents")["image"]
    alphas = frame.numbers("B", image["rgba"], 4 * image["width"] * image["height"])[3::4]
    right, bottom = image["rect"][2:]
    assert {i for i, alpha in enumerate(alphas) if alpha} == {
        int(y / bottom * image["height"]) * image["width"] + int(x / right * image["width"])
        for x, y in places
    }


def test_the_dead_are_not_drawn_and_a_followed_agent_is_seen_to_go(start, probe):
    tab = still(start(probe))
    tab.do("select", population="sheep", id="0")
    while not (selection := tab.frame().header["selection"]):
        pass
    assert selection["lanes"] == [{"id": "weight", "value": "2.5"}, {"id": "id", "value": "0"}]
    tab.do("act", id="replace")
    assert tab.frame().header["selection"] == selection | {
        "alive": False, "x": None, "y": None, "lanes": [],
    }  # fmt: skip
    tab.build(model="predator_prey")
    tab.run_to(40)
    while (frame := tab.frame()).header["tick"] != 40:
        pass
    drawn = [layer["points"]["count"] for layer in frame.header["layers"] if "points" in layer]
    assert drawn == tab["status"]["columns"][:2]


def test_edges_are_sent_when_they_change_and_ids_stay_text(start):
    Path("ties.csv").write_bytes(b'source,target\n"<b>,x",caf\xe9\n=1,caf\xe9\n=1,d\n')
    tab = start("virus_network", "--network", "ties.csv", "--set", "virus_spread_chance=0")
    first = tab.frame()
    assert "edges" not in tab.frame().layer("edges")
    edges = first.layer("edges")
    nodes = pairs(first, edges["nodes"], edges["nodeCount"])
    points = pairs(first, first.layer("agents")["points"]["positions"], 4)
    ends = pairs(first, edges["edges"]["ends"], edges["count"], "I")
    still(tab).do("step")
    while (frame := tab.frame()).header["tick"] != 1:
        pass
    names = []
    for x, y in pairs(frame, frame.layer("agents")["points"]["positions"], 4):
        tab.do("pick", x=x + 0.01, y=y, radius=1)
        names.append(tab.frame().header["selection"]["id"])
    assert {"<b>,x", "=1", "d"} < set(names)
    cafe = next(name for name in names if name.startswith("caf"))
    assert {frozenset(names[points.index(nodes[end])] for end in pair) for pair in ends} == {
        frozenset(pair) for pair in (("<b>,x", cafe), ("=1", cafe), ("=1", "d"))
    }
    tab.do("act", id="rewire")
    assert "edges" in tab.frame().layer("edges")


def test_the_layout_moves_a_paused_network_until_it_is_turned_off(start):
    tab = start("virus_network", "--set", "num_agents=5000")
    tab.frame()
    assert tab.frame().data != tab.frame().data
    tab.do("pace", layoutWhilePaused=False)
    tab.do("step")
    while (frame := tab.frame()).header["tick"] != 1:
        pass
    tab.do("step")
    later, nodes = tab.frame(), frame.layer("edges")["nodeCount"]
    assert later.header["tick"] == 2
    assert pairs(later, later.layer("edges")["nodes"], nodes) == pairs(
        frame, frame.layer("edges")["nodes"], nodes
    )


def test_a_large_graph_is_a_sample_until_the_view_is_small(start):
    tab = still(start("virus_network", "--set", "num_agents=150000"))
    frame = tab.frame()
    assert "image" in frame.layer("agents")
    assert 29000 < frame.layer("edges")["count"] < 31000 < frame.layer("edges")["total"]
    assert len(frame.data) < 1 << 20
    frame = tab.frame(rect=[500, 500, 520, 520])
    edges = frame.layer("edges")
    nodes = pairs(frame, edges["nodes"], edges["nodeCount"])
    points = frame.layer("agents")["points"]
    shown = set(pairs(frame, points["positions"], points["count"]))
    ends = pairs(frame, edges["edges"]["ends"], edges["count"], "I")
    assert all(nodes[a] in shown or nodes[b] in shown for a, b in ends)
    assert 5 < len(ends) / len(shown) < 7


def test_hexagons_are_picked_where_they_are_drawn(start):
    Path("hive.c").write_text(HIVE)
    tab = start("hive.c")
    frame = tab.frame()
    assert frame.layer("grid")["palette"]["range"] == [100, 199]
    across, down = frame.header["world"]["width"] / 10.5, frame.header["world"]["height"] / (31 / 3)
    for x, y, cell in ((4.5, 4.1, (4, 4)), (4.05, 4.1, (3, 3)), (0.6, 1.7, (0, 1))):
        tab.do("pick", x=x * across, y=y * down, radius=1)
        selection = tab.frame().header["selection"]
        assert selection["id"] == "{}, {}".format(*cell)
        assert selection["lanes"] == [{"id": "honey", "value": str(100 + cell[0] + 10 * cell[1])}]
    tab.do("pick", x=0.1 * across, y=1.7 * down, radius=1)
    assert tab.frame().header["selection"] is None


def test_cohorts_are_a_table_with_the_largest_first(start, agents):
    tab = start("insect_cohorts")
    tab.run_to(30)
    table = tab.frame().layer("cohorts")
    rows = [row["values"] for row in table["rows"]]
    assert sorted(rows) == sorted([row[lane] for lane in table["lanes"]] for row in agents(tab))
    assert rows == sorted(rows, key=lambda row: -int(row[0]))

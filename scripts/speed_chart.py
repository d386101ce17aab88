"""Draws docs/images/speed.svg from the tables of docs/performance.md."""

import re
from collections.abc import Iterator
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
PEERS = {"Henad": "#1f63d6", "Modelly": "#1ea87c"}


def first_number(cell: str) -> float:
    return float(re.findall(r"[\d.]+", cell)[0])


def rows(peer: str) -> Iterator[tuple[str, float, float]]:
    """The work, the ratio on one thread with gcc, and its target."""
    section = (DOCS / "performance.md").read_text().split(f"## Against {peer}")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| ")]
    head, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    ratio = next(i for i, name in enumerate(head) if name.startswith("Ratio"))
    for cells in body:
        if "statistics" not in cells[0]:
            target = first_number(cells[head.index("Target")])
            yield cells[0].replace("`", ""), first_number(cells[ratio]), target


def main() -> None:
    matplotlib.rcParams.update({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "speed"})
    figure = Figure(figsize=(9, 7), layout="constrained")
    axes = figure.subplots()
    for peer, color in PEERS.items():
        works, ratios, targets = zip(*rows(peer), strict=True)
        axes.barh(works, [r - 1 for r in ratios], left=1, color=color, label=f"Against {peer}")
        label = "Target" if peer == "Henad" else None
        axes.plot(targets, works, "|", color="black", markersize=12, label=label)
        for work, ratio, target in zip(works, ratios, targets, strict=True):
            axes.text(1.05 * max(ratio, target), work, f"{ratio:g}", va="center")
    ticks = [1, 2, 5, 10, 20, 50, 100, 200]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [str(tick) for tick in ticks])
    axes.set_xlabel("The peer's time over Populace's, on one thread")
    axes.margins(y=0.01)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="center right")
    figure.savefig(DOCS / "images" / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()

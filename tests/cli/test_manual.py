"""The manual has an entry for all that the program takes, and shows nothing that it does not."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
FURTHER_PAGES = {
    "app": ["app.md"],
    "check": ["checking.md"],
    "compare": ["comparing.md"],
    "sweep": ["studies.md", "search.md"],
    "search": ["studies.md", "search.md"],
}


def quoted_words(*pages):
    """Those in backticks, outside the examples."""
    text = re.sub(r"(?ms)^```.*?^```$", "", "".join((DOCS / page).read_text() for page in pages))
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`]*)`", text))))


def options(populace, command):
    return set(re.findall(r"(?m)^  (--[\w-]+)", populace(command, "--help").stdout))


def test_every_option_has_an_entry(populace):
    for command in populace.commands():
        known = quoted_words("command-line.md", *FURTHER_PAGES.get(command, []))
        assert {command, *options(populace, command)} <= known, command


def test_every_option_that_a_page_shows_exists(populace):
    taken = {command: options(populace, command) for command in populace.commands()}
    pages = "".join(page.read_text() for page in [ROOT / "README.md", *DOCS.glob("*.md")])
    lines = re.findall(rf"populace ({'|'.join(taken)}) ([^`&\n]*)", pages.replace("\\\n", ""))
    assert len(lines) > 50
    for command, rest in lines:
        assert set(re.findall(r"--[\w-]+", rest)) <= taken[command], (command, rest)


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("sweep", "qqq: 1"),
        ("sweep", "seeds: qqq"),
        ("sweep", "design: qqq"),
        ("sweep", "blocks: [{qqq: 1}]"),
        ("sweep", "vary: {infection_rate: {qqq: 1}}"),
        ("sweep", "observed: {file: a.csv, qqq: 1}"),
        ("sweep", "observed: {ticks: [1], values: {infected: [1]}, qqq: 1}"),
        ("sweep", "observed: {ticks: [1], values: {infected: [1]}, distance: qqq}"),
        ("search", "search: {qqq: 1}"),
        ("search", "search: {method: qqq}"),
        ("search", "search: {aggregate: qqq}"),
        ("search", "search: {method: pattern, x: {}, y: {}, qqq: 1}"),
        ("search", "search: {method: pattern, x: {qqq: 1}, y: {}}"),
    ],
)
def test_every_key_of_a_study_has_an_entry(populace, command, line):
    factor = "vary: {infection_rate: all}" if command == "search" else ""
    Path("study.yaml").write_text(f"model: sir\n{factor}\n{line}\n")
    offered = populace.refusal(command, "study.yaml", "--dry-run").split("choose from ")[1]
    known = quoted_words("studies.md", "search.md")
    known |= {word[2:] for word in quoted_words("command-line.md") if word.startswith("--")}
    assert set(offered.strip().split(", ")) <= known


def test_every_check_has_an_entry(populace):
    offered = populace.refusal("check", "sir", "--only", "qqq").split("choose from ")[1]
    assert set(offered.strip().split(", ")) <= quoted_words("checking.md")


def test_every_environment_variable_has_an_entry():
    source = "".join(file.read_text() for file in ROOT.glob("src/**/*.c"))
    read = set(re.findall(r'(?:getenv|_variable)\("(\w+)"', source))
    assert {"CC", "XDG_CACHE_HOME"} <= read <= quoted_words("command-line.md")


def test_the_gallery_has_every_model(populace):
    gallery = (DOCS / "models.md").read_text()
    shipped = [model["id"] for model in populace.json("list")]
    examples = [file.stem for file in DOCS.parent.glob("examples/*/*.c") if file.stem != "embed"]
    for model in shipped + examples:
        assert f"(images/models/{model}.png)" in gallery, model

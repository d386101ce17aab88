"""The chart and the progress bar, in a pipe and on a terminal."""

import contextlib
import json
import os
import pty
import re
import signal
import termios

import pytest

COLOR = re.compile("\033\\[\\d+m")


def on_terminal(populace, *args, columns=80, interrupt_at=None, **variables):
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, columns))
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment = {**inherited, "TERM": "xterm", "LC_ALL": "C.UTF-8", **variables}
    process = populace.start(*args, stdout=device, stderr=device, env=environment)
    os.close(device)
    shown = b""
    with contextlib.suppress(OSError):  # the end of a terminal is an error on Linux
        while chunk := os.read(screen, 65536):
            shown += chunk
            if interrupt_at and interrupt_at.encode() in shown:
                process.send_signal(signal.SIGINT)
                interrupt_at = None
    os.close(screen)
    process.wait(60)
    return shown.decode().replace("\r\n", "\n")


def test_the_chart_puts_a_value_beside_its_label(populace, probe):
    edits = ["--set", "level=8", "--set", "level=6@4", "--set", "mixing=1,1,1,1"]
    chart = populace("run", probe, "--steps", 8, "--chart", *edits).stdout
    assert chart.isascii()
    assert "\033" not in chart
    assert "oo level" in chart
    assert re.search(r"^ +8 \+o{20,}$", chart, re.MULTILINE)
    assert re.search(r"^ +tick +0 +2 +4 +6 +8$", chart, re.MULTILINE)
    assert "Not drawn: 2 more columns" in chart


def test_a_long_chart_keeps_a_peak_of_one_tick(populace, probe):
    chart = populace("run", probe, "--steps", 50000, "--every", 1, "--chart").stdout
    top = chart.splitlines()[0].split("4M +")[1]
    width = len(re.search(r"\+(\+[-+]+)", chart)[1])
    assert "@@ spike" in chart
    assert top.strip() == "@"
    assert top.index("@") == pytest.approx(width * 12345 / 50000, abs=1)


def test_the_chart_stays_out_of_results(populace):
    result = populace("run", "virus_network", "--chart", "--json", "--steps", 0)
    assert json.loads(result.stdout)["tick"] == 0
    assert "susceptible" in result.stderr


def test_color_only_where_it_is_wanted(populace):
    run = ["run", "virus_network", "--chart"]
    assert COLOR.search(on_terminal(populace, *run))
    assert not COLOR.search(on_terminal(populace, *run, NO_COLOR="1"))
    assert "\033" not in on_terminal(populace, *run, TERM="dumb")
    assert on_terminal(populace, *run, LC_ALL="C").isascii()


@pytest.mark.parametrize("columns", [40, 80, 200])
def test_the_bar_and_the_chart_fit_the_terminal(populace, columns):
    run = ["run", "virus_network", "--set", "num_agents=100", "--steps", "1e12", "--chart"]
    shown = on_terminal(populace, *run, columns=columns, interrupt_at="%  tick")
    assert "stopped at tick" in shown
    drawn = re.split("[\r\n]", re.sub("\033\\[\\d*[mK]", "", shown))
    drawn = [line for line in drawn if re.search("%  tick|[│┤└]", line)]
    assert len(drawn) > 10
    assert max(map(len, drawn)) <= columns


def test_rows_on_the_terminal_are_not_mixed_with_a_bar(populace):
    run = ["run", "virus_network", "--stats", "-"]
    assert on_terminal(populace, *run) == populace(*run).stdout

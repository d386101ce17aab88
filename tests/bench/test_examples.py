"""The models in examples/ against their plain loops."""

import os
from pathlib import Path

from bench import baseline, examples
from bench.populace import Populace


def test_each_example_agrees_in_law_with_its_plain_loop(monkeypatch, tmp_path):
    monkeypatch.setattr(baseline, "PROGRAMS", tmp_path)
    text, agree = examples.laws(Populace("ours", Path(os.environ["POPULACE"])), tmp_path, seeds=60)
    assert agree, text

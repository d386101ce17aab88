"""Which kernels the compilers vectorise, as `check` reports it."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMPILERS = ["gcc", "clang"]


def vectors(populace, model, compiler, *options):
    if not shutil.which(compiler):
        pytest.skip(f"this needs {compiler}")
    arguments = ("check", model, "--only", "vectors", *options)
    return populace(*arguments, env={**os.environ, "CC": compiler}).stdout


def need(populace, *isas):
    if populace.json("info")["isa"] not in isas:
        pytest.skip(f"this needs {isas[0]}")


def test_gcc_vectorises_the_kernels_that_move_agents(populace):
    need(populace, "avx512")
    assert "every kernel is vectorised" in vectors(populace, "predator_prey", "gcc")


@pytest.mark.parametrize("compiler", COMPILERS)
def test_one_condition_may_compare_two_neighbouring_lanes(populace, compiler):
    need(populace, "avx2", "avx512")
    assert "every kernel is vectorised" in vectors(populace, "insect_cohorts", compiler)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("example", ["forest_fire", "spatial_dilemma"])
def test_loops_over_near_cells_need_no_avx512(populace, example, compiler):
    need(populace, "avx2", "avx512")
    source = ROOT / "examples" / example / f"{example}.c"
    assert "every kernel is vectorised" in vectors(populace, source, compiler, "--isa", "avx2")


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_switch_is_named_and_a_chain_of_ifs_is_vectorised(populace, compiler):
    need(populace, "avx2", "avx512")
    report = vectors(populace, ROOT / "tests" / "models" / "switched.c", compiler)
    assert "2 of 4 kernels" in report
    assert "progress, line 10: it has a switch" in report
    assert "iterations" in report.split("shrink, line 28: ")[1].splitlines()[0]

"""Every subcommand works from the installed package, where douse's executable is Python."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND

STARTS = {"script": [COMMAND], "module": [sys.executable, "-m", "douse"]}
HELP = subprocess.check_output([COMMAND, "--help"], text=True)
SUBCOMMANDS = re.findall(r"^  (\S+)", HELP.split("Commands:")[1].split("\n\n")[0], re.MULTILINE)

# The arguments of a subcommand, and a pattern for what it prints.
CASES = {
    "solve": ("--all-on 5", r"\A15$"),
    "merge": ("1.part 2.part", r"\A561$"),
    "export": ("lp --all-on 3", "(?i)minimize"),
    "generate": ("--size 3 --par 2 --seed 1", "^[01]{3}$"),
    "analyze": ("--size 5", "23"),
    "judge": ("14939 dark.txt", r"\A0$"),
    "stress": ("--size 3 --stream --seed 1 --cases 20 -- DOUSE solve", "20"),
    "bench": ("--size 3 --duration 0.01 --engine direct", "^.* direct "),
    "completions": ("bash", "complete .*douse"),
    "help": ("solve", "Usage: douse solve"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder outside the checkout, with the files that the commands name."""
    folder = tmp_path_factory.mktemp("installed")
    (folder / "dark.txt").write_text("##########\n" * 10)
    chase = Path(__file__).parents[2] / "examples" / "chase.c"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", chase, "-o", folder / "chase.so"], check=True)
    for part in 1, 2:
        solve = f"solve --all-on 39 --shard {part}/2 --checkpoint {part}.part"
        done = subprocess.run([COMMAND, *solve.split()], cwd=folder, check=False)
        assert done.returncode in (0, 3)
    return folder


@pytest.fixture(params=STARTS)
def run(request, folder):
    def run(line):
        words = [COMMAND if word == "DOUSE" else word for word in line.split()]
        done = subprocess.run(
            [*STARTS[request.param], *words],
            cwd=folder,
            input="",
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_every_subcommand_has_a_case():
    assert sorted(SUBCOMMANDS) == sorted(CASES)


@pytest.mark.parametrize("subcommand", CASES)
def test_subcommand(run, subcommand):
    arguments, pattern = CASES[subcommand]
    assert re.search(pattern, run(f"{subcommand} {arguments}"), re.MULTILINE)


def test_stress_loads_a_library(run):
    run("stress --library ./chase.so --seed 1 --cases 100")


def test_bench_loads_a_library(run):
    table = run("bench --library ./chase.so --duration 0.01 --engine bytes")
    assert re.search("your library|chase", table)


def test_bench_ranks_a_program_beside_douse(run):
    table = run("bench --size 3 --duration 0.01 --engine direct -- DOUSE solve")
    assert "your program" in table and "douse solve" in table

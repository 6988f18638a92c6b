import subprocess
import sysconfig
from pathlib import Path

import pytest

COMMAND = str(Path(sysconfig.get_path("scripts")) / "douse")


@pytest.fixture
def command():
    """Runs the command that the package installed, and gives what it printed."""

    def run(*args, text=""):
        done = subprocess.run(
            [COMMAND, *args], input=text, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    run.path = COMMAND
    return run

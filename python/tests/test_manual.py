"""Runs the examples of the manual and of the docstrings."""

import doctest
import importlib
import re
from pathlib import Path

import pytest


def test_the_page():
    page = Path(__file__).parents[2] / "docs" / "python.md"
    blocks = re.findall(r"```pycon\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0
    assert attempted > 20


@pytest.mark.parametrize("module", ["douse", "douse._functions", "douse._puzzle"])
def test_the_docstrings(module):
    failed, attempted = doctest.testmod(importlib.import_module(module))
    assert failed == 0
    assert attempted > 0

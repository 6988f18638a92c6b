"""The least cost of one board, by RC2 from python-sat; or by PyMatching, for pairs mod 2.

The argument names the solver. It reads and prints what cp_sat.py does, with no penalty. Mod 2, RC2
gets the clauses of `douse export wcnf`. The time includes loading the clauses or the edges into the
solver, but not writing the clauses.
"""

import json
import sys
import threading
import time

import pymatching
from pysat.examples.rc2 import RC2, RC2Stratified
from pysat.formula import WCNF, IDPool


def encode(modulus: int, buttons: list[list[int]], costs: list[int], board: list[int]) -> WCNF:
    """A number is a literal for each value. Each cell adds up its buttons one at a time."""
    formula, pool = WCNF(), IDPool()

    def number(name: object) -> list[int]:
        literals = [pool.id((name, value)) for value in range(modulus)]
        formula.append(literals)
        formula.extend([[-a, -b] for at, a in enumerate(literals) for b in literals[:at]])
        return literals

    reaching: list[list[list[int]]] = [[] for _ in board]
    for button, (cells, cost) in enumerate(zip(buttons, costs, strict=True)):
        presses = number(button)
        for cell in cells:
            reaching[cell].append(presses)
        for least in range(1, modulus):
            # Each press is paid for by itself, so equal costs stay equal weights.
            paid = pool.id((button, "paid", least))
            formula.extend([[-literal, paid] for literal in presses[least:]])
            formula.append([-paid], weight=cost)

    for cell, terms in enumerate(reaching):
        total = terms[0] if terms else None
        for index, term in enumerate(terms[1:]):
            after = number((cell, "sum", index))
            for a, first in enumerate(total or []):
                formula.extend(
                    [[-first, -b, after[(a + at) % modulus]] for at, b in enumerate(term)]
                )
            total = after
        if total:
            formula.append([total[-board[cell] % modulus]])
    return formula


def by_rc2(formula: WCNF, seconds: float) -> int | None:
    kind = RC2Stratified if len(set(formula.wght)) > 1 else RC2
    with kind(formula, adapt=True, exhaust=True, minz=True) as solver:
        timer = threading.Timer(seconds, solver.interrupt)
        timer.start()
        model = solver.compute(expect_interrupt=True)
        timer.cancel()
        return int(solver.cost) if model else None


def by_matching(buttons: list[list[int]], costs: list[int], board: list[int]) -> int:
    matching = pymatching.Matching()
    for (a, b), cost in zip(buttons, costs, strict=True):
        matching.add_edge(a, b, weight=cost, merge_strategy="smallest-weight")
    _, weight = matching.decode(board[: matching.num_nodes], return_weight=True)
    return round(float(weight))


def main() -> None:
    job = json.load(sys.stdin)
    if job["mod"] == 2:
        formula = WCNF(from_string=job["wcnf"])
    else:
        formula = encode(job["mod"], job["buttons"], job["costs"], job["board"])
    start = time.perf_counter_ns()
    if sys.argv[1] == "RC2":
        count = by_rc2(formula, job["seconds"])
    else:
        count = by_matching(job["buttons"], job["costs"], job["board"])
    spent = time.perf_counter_ns() - start
    print(json.dumps({"count": count, "proved": count is not None, "ns": spent}))


if __name__ == "__main__":
    main()

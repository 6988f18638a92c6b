"""The fewest presses of one puzzle, by OR-Tools' CP-SAT.

Reads a JSON object with the modulus, each button's cells, the board and a time limit in
seconds. Prints the best count, whether it is proved, and the nanoseconds that solving took.
"""

import json
import sys

from ortools.sat.python import cp_model

# The fewest workers with which CP-SAT runs its whole portfolio of methods.
WORKERS = 8


def build(modulus: int, buttons: list[list[int]], board: list[int]) -> cp_model.CpModel:
    """Each cell, with the presses that reach it, makes a whole number of turns."""
    model = cp_model.CpModel()
    presses = [model.new_int_var(0, modulus - 1, "") for _ in buttons]
    for cell, value in enumerate(board):
        reaching = [press for press, cells in zip(presses, buttons, strict=True) if cell in cells]
        turns = model.new_int_var(0, len(reaching) + 1, "")
        model.add(sum(reaching) + value == modulus * turns)
    model.minimize(sum(presses))
    return model


def main() -> None:
    job = json.load(sys.stdin)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = WORKERS
    solver.parameters.max_time_in_seconds = job["seconds"]
    status = solver.solve(build(job["mod"], job["buttons"], job["board"]))
    is_found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    count = round(solver.objective_value) if is_found else None
    proved = status == cp_model.OPTIMAL
    print(json.dumps({"count": count, "proved": proved, "ns": solver.wall_time * 1e9}))


if __name__ == "__main__":
    main()

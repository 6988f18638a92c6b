"""The least cost of one board, by OR-Tools' CP-SAT.

Reads a JSON object with the modulus, each button's cells and cost, the board, what a cell that
stays wrong costs (0 if none may), and a time limit in seconds. Prints the best total, whether it
is proved, and the nanoseconds that solving took.
"""

import json
import sys

from ortools.sat.python import cp_model

# The fewest workers with which CP-SAT runs its whole portfolio of methods.
WORKERS = 8


def build(
    modulus: int, buttons: list[list[int]], costs: list[int], board: list[int], penalty: int
) -> cp_model.CpModel:
    """Each cell, with the presses that reach it, makes a whole number of turns, or is wrong."""
    model = cp_model.CpModel()
    presses = [model.new_int_var(0, modulus - 1, "") for _ in buttons]
    terms = [cost * press for cost, press in zip(costs, presses, strict=True)]
    for cell, value in enumerate(board):
        reaching = [press for press, cells in zip(presses, buttons, strict=True) if cell in cells]
        turns = model.new_int_var(0, len(reaching) + 1, "")
        if not penalty:
            model.add(sum(reaching) + value == modulus * turns)
            continue
        is_wrong = model.new_bool_var("")
        end = is_wrong if modulus == 2 else model.new_int_var(0, modulus - 1, "")
        model.add(end <= (modulus - 1) * is_wrong)
        model.add(sum(reaching) + value == modulus * turns + end)
        terms.append(penalty * is_wrong)
    model.minimize(sum(terms))
    return model


def main() -> None:
    job = json.load(sys.stdin)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = WORKERS
    solver.parameters.max_time_in_seconds = job["seconds"]
    model = build(job["mod"], job["buttons"], job["costs"], job["board"], job["penalty"])
    status = solver.solve(model)
    is_found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    count = round(solver.objective_value) if is_found else None
    proved = status == cp_model.OPTIMAL
    print(json.dumps({"count": count, "proved": proved, "ns": solver.wall_time * 1e9}))


if __name__ == "__main__":
    main()

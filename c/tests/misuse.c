/* Every wrong call is an error with its cause, and leaves the solver fit for use. */

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "douse.h"

static void refused(int status, const char *cause) {
    if (status != DOUSE_REFUSED || !strstr(douse_error(), cause)) {
        fprintf(stderr, "expected `%s`, but got status %d and `%s`\n", cause, status, douse_error());
        exit(1);
    }
}

static void expect(int holds) { assert(holds); }

/* A search that has no time gives a solution, and no count that could pass for a minimum. */
static void unproved(void) {
    /* This puzzle's preparation is too short to look at the clock, however slow the machine. */
    enum { CELLS = 123 * 123 };
    static uint8_t board[CELLS], presses[CELLS];
    int64_t count, sum = 0;
    douse_solver *solver;
    expect(douse_prepare("{\"size\": 123}", 1e-9, &solver) == DOUSE_OK);
    memset(board, 1, sizeof board);
    expect(douse_solve(solver, board, CELLS, &count, presses, CELLS) == DOUSE_UNPROVED);
    for (int slot = 0; slot < CELLS; slot++) {
        sum += presses[slot];
    }
    expect(count == INT64_MIN + sum);
    expect(douse_solve_batch(solver, board, CELLS, &count, 1, NULL, 0) == DOUSE_UNPROVED && count < -1);
    douse_free(solver);
}

int main(void) {
    uint8_t boards[18] = {3, 3, 3, 3, 0, 0, 3, 0, 0, 1}, presses[18];
    int64_t counts[2];
    douse_solver *solver;

    expect(strcmp(douse_error(), "") == 0);
    refused(douse_prepare(NULL, 0, &solver), "`json` is null");
    expect(solver == NULL);
    refused(douse_prepare("{\"size\": 3}", 0, NULL), "`solver` is null");
    refused(douse_prepare("{\"size\": 3}", -1, &solver), "`seconds`");
    refused(douse_prepare("{\"size\": 3}", NAN, &solver), "`seconds`");
    refused(douse_prepare("{\"size\": 3", 0, &solver), "JSON, column");
    refused(douse_prepare("{\"size\": \"\xff\"}", 0, &solver), "UTF-8");
    refused(douse_prepare("{\"sise\": 3}", 0, &solver), "unknown key `sise`");
    refused(douse_prepare("{\"size\": 3, \"size\": 4}", 0, &solver), "duplicate");
    refused(douse_prepare("{\"board\": \"10/01\"}", 0, &solver), "belongs to a level");
    refused(douse_prepare("{}", 0, &solver), "size");
    refused(douse_prepare("{\"wiring\": \"a: top middle; b: bottom\"}", 0, &solver), "cells:");

    expect(douse_prepare("{\"wiring\": \"cells: top middle bottom; a: top middle\"}", 0, &solver) == DOUSE_OK);
    douse_free(solver);
    expect(douse_prepare("{\"equations\": [[1, 0], [1, 1], [0, 1]]}", 0, &solver) == DOUSE_OK);
    expect(douse_places(solver) == 3 && douse_slots(solver) == 2);
    douse_free(solver);

    expect(douse_prepare("{\"preset\": \"safe\"}", 0, &solver) == DOUSE_OK);
    refused(douse_solve(NULL, boards, 9, counts, NULL, 0), "`solver` is null");
    refused(douse_solve(solver, NULL, 9, counts, NULL, 0), "`board` is null");
    refused(douse_solve(solver, boards, 9, NULL, NULL, 0), "`count` is null");
    refused(douse_solve(solver, boards, 9, counts, NULL, 9), "`presses` is null");
    refused(douse_solve(solver, boards, 8, counts, NULL, 0), "cells have 8 bytes");
    refused(douse_solve(solver, boards, 9, counts, presses, 0), "presses have 0 bytes");
    refused(douse_solve_batch(solver, boards, 18, counts, 1, NULL, 0), "cells have 18 bytes");
    refused(douse_solve_batch(solver, boards, 18, counts, SIZE_MAX, NULL, 0), "cells have 18 bytes");
    refused(douse_solve_batch(solver, boards, 18, counts, 2, presses, 9), "presses have 9 bytes");
    boards[17] = 4;
    refused(douse_solve(solver, boards + 9, 9, counts, NULL, 0), "4");
    refused(douse_solve_batch(solver, boards, 18, counts, 2, NULL, 0), "board 1");
    boards[17] = 0;

    expect(douse_solve_batch(solver, NULL, 0, NULL, 0, NULL, 0) == DOUSE_OK);
    expect(douse_solve_batch(solver, boards, 18, counts, 2, presses, 18) == DOUSE_OK);
    expect(counts[0] == 1 && presses[0] == 1 && counts[1] == -1 && presses[9] == 0);
    expect(douse_places(NULL) == 0 && douse_slots(NULL) == 0 && !*douse_notes(NULL) && !*douse_notes(solver));
    douse_free(solver);
    douse_free(NULL);
    unproved();
    return 0;
}

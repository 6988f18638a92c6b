/* Solves one board with its presses, and then a batch. It is C and C++ alike. */

#include <inttypes.h>
#include <stdio.h>

#include "douse.h"

int main(void) {
    static const uint8_t boards[2][9] = {{0, 1, 0, 1, 1, 1, 0, 1, 0}, {1, 1, 1, 1, 1, 1, 1, 1, 1}};
    uint8_t presses[9];
    int64_t count, counts[2];
    douse_solver *solver;

    if (douse_prepare("{\"size\": 3}", 60, &solver) != DOUSE_OK ||
        douse_solve(solver, boards[0], sizeof boards[0], &count, presses, sizeof presses) != DOUSE_OK ||
        douse_solve_batch(solver, boards[0], sizeof boards, counts, 2, NULL, 0) != DOUSE_OK) {
        fprintf(stderr, "%s\n", douse_error());
        douse_free(solver);
        return 1;
    }
    printf("minimum %" PRId64 ", presses ", count);
    for (size_t slot = 0; slot < douse_slots(solver); slot++) {
        printf("%d", presses[slot]);
    }
    printf(", batch %" PRId64 " %" PRId64 "\n", counts[0], counts[1]);
    douse_free(solver);
    return 0;
}

/* Prints how many threads the process has after two long batches, with the JSON keys in its argument. Linux only. */

#include <stdio.h>

#include "douse.h"

enum { BOARDS = 1 << 19 };

int main(int argc, char **argv) {
    static uint8_t boards[BOARDS][100];
    static int64_t counts[BOARDS];
    douse_solver *solver;
    char line[256];
    int threads = 0;

    if (argc != 2 || douse_prepare(argv[1], 0, &solver) != DOUSE_OK) return 1;
    for (int call = 0; call < 2; call++) {
        if (douse_solve_batch(solver, (uint8_t *)boards, sizeof boards, counts, BOARDS, NULL, 0) != DOUSE_OK) return 1;
    }
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) return 1;
    while (fgets(line, sizeof line, status) && sscanf(line, "Threads: %d", &threads) != 1) {
    }
    fclose(status);
    printf("%d\n", threads);
    douse_free(solver);
    return 0;
}

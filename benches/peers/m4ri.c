/* 10x10 Lights Out with M4RI: a precomputed inverse times a batch, through to press counts.
 *
 * Reads BOARDS boards as digits. Tries each layout and multiplication, checks that they agree, and
 * prints the best nanoseconds a board, then the counts. */
#include <m4ri/m4ri.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { SIDE = 10, CELLS = SIDE * SIDE, BOARDS = 4096, REPEATS = 200, MAX_TABLE_BITS = 8 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* `bits` is the size of the Four Russians tables; 0 leaves the method to M4RI. */
static void multiply(mzd_t *product, const mzd_t *a, const mzd_t *b, int bits) {
    if (bits == 0) {
        mzd_mul(product, a, b, 0);
    } else {
        mzd_mul_m4rm(product, a, b, bits);
    }
}

int main(void) {
    mzd_t *rule = mzd_init(CELLS, CELLS);
    for (int a = 0; a < CELLS; a++) {
        for (int b = 0; b < CELLS; b++) {
            mzd_write_bit(rule, a, b, abs(a / SIDE - b / SIDE) + abs(a % SIDE - b % SIDE) <= 1);
        }
    }
    const mzd_t *inverse = mzd_inv_m4ri(NULL, rule, 0);

    mzd_t *rows = mzd_init(BOARDS, CELLS);
    for (int cell = 0; cell < BOARDS * CELLS; cell++) {
        char digit = 0;
        if (scanf(" %c", &digit) != 1) {
            return 1;
        }
        mzd_write_bit(rows, cell / CELLS, cell % CELLS, digit == '1');
    }
    /* A board to a column is M4RI's better layout, and it gets that for free. */
    const mzd_t *columns = mzd_transpose(NULL, rows);
    mzd_t *presses = mzd_init(BOARDS, CELLS), *product = mzd_init(CELLS, BOARDS);

    static int counts[BOARDS], first[BOARDS];
    double best = 1e18;
    for (int method = 0; method < 2 * (MAX_TABLE_BITS + 1); method++) {
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            const double start = now();
            if (method % 2 == 0) {
                multiply(presses, rows, inverse, method / 2);
            } else {
                multiply(product, inverse, columns, method / 2);
                mzd_transpose(presses, product);
            }
            for (int board = 0; board < BOARDS; board++) {
                const word *row = mzd_row(presses, board);
                counts[board] = __builtin_popcountll(row[0]) + __builtin_popcountll(row[1]);
            }
            const double elapsed = now() - start;
            best = elapsed < best ? elapsed : best;
        }
        if (method == 0) {
            memcpy(first, counts, sizeof counts);
        } else if (memcmp(first, counts, sizeof counts) != 0) {
            return 1;
        }
    }
    printf("%f\n", best / BOARDS);
    for (int board = 0; board < BOARDS; board++) {
        printf("%d\n", counts[board]);
    }
    return 0;
}

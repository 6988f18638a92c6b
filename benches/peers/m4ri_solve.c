/* One system mod 2 with M4RI's mzd_solve_left.
 *
 * Reads a size, then a line of digits for each equation: its coefficients and its right side. Checks
 * the solution, and prints the best nanoseconds. */
#include <m4ri/m4ri.h>
#include <stdio.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(void) {
    int size = 0;
    if (scanf("%d ", &size) != 1) {
        return 1;
    }
    mzd_t *matrix = mzd_init(size, size), *right = mzd_init(size, 1);
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            mzd_write_bit(matrix, row, col, getchar_unlocked() == '1');
        }
        mzd_write_bit(right, row, 0, getchar_unlocked() == '1');
        if (getchar_unlocked() != '\n') {
            return 1;
        }
    }

    const double budget = 1e9, begin = now();
    double best = 1e18;
    do {
        mzd_t *work = mzd_copy(NULL, matrix), *solution = mzd_copy(NULL, right);
        const double start = now();
        const int status = mzd_solve_left(work, solution, 0, 1);
        const double elapsed = now() - start;
        best = elapsed < best ? elapsed : best;

        mzd_t *product = mzd_mul(NULL, matrix, solution, 0);
        if (status != 0 || !mzd_equal(product, right)) {
            return 1;
        }
        mzd_free(product);
        mzd_free(solution);
        mzd_free(work);
    } while (now() - begin < budget);
    printf("%f\n", best);
    return 0;
}

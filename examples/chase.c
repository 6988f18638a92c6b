/* A plain solver of 10x10 Lights Out for `douse stress --library` and `douse bench --library`, in three steps.
 * docs/own-solver.md follows it from one to the next:  cc -O2 -g -shared -fPIC -DSTEP=1 examples/chase.c -o chase.so */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef STEP
#define STEP 3
#endif

enum { SIDE = 10, MASK = (1 << SIDE) - 1 };

/* A row as bits. Not inlined, so that a profile names it. */
__attribute__((noinline)) static void pack(const uint8_t *board, unsigned *rows) {
    for (int row = 0; row < SIDE; row++, board += SIDE) {
#if STEP < 3
        rows[row] = 0;
        for (int col = 0; col < SIDE; col++) {
            rows[row] |= (unsigned)board[col] << col;
        }
#else
        /* One product gathers the low bits of eight bytes, on a little-endian CPU. */
        uint64_t eight;
        memcpy(&eight, board, sizeof eight);
        rows[row] = (unsigned)(eight * UINT64_C(0x0102040810204080) >> 56) | board[8] << 8 | board[9] << 9;
#endif
    }
}

/* Presses a first row, and below it whatever is still lit. Returns what is left in the last row. */
__attribute__((noinline)) static unsigned chase(const unsigned *rows, unsigned first, unsigned *presses) {
    unsigned above = 0, here = first;
    for (int row = 0; row < SIDE; row++) {
        unsigned below = (rows[row] ^ above ^ here ^ here << 1 ^ here >> 1) & MASK;
        presses[row] = above = here;
        here = below;
    }
    return here;
}

#if STEP > 1
/* What is left is linear in the first row, so a table has the first row that cancels it. */
static unsigned cancelling[MASK + 1];

__attribute__((constructor)) static void tabulate(void) {
    const unsigned dark[SIDE] = {0};
    unsigned presses[SIDE];
    for (unsigned first = 0; first <= MASK; first++) {
        cancelling[chase(dark, first, presses)] = first;
    }
}
#endif

/* Every 10x10 board has just one solution. */
void solve(const uint8_t *boards, size_t count, int32_t *minima) {
    for (size_t index = 0; index < count; index++) {
        unsigned rows[SIDE], presses[SIDE];
        pack(boards + index * SIDE * SIDE, rows);
#if STEP == 1
        for (unsigned first = 0; chase(rows, first, presses) != 0; first++) {
        }
#else
        chase(rows, cancelling[chase(rows, 0, presses)], presses);
#endif
        minima[index] = 0;
        for (int row = 0; row < SIDE; row++) {
            minima[index] += __builtin_popcount(presses[row]);
        }
    }
}

/* douse finds the fewest presses that solve a toggle puzzle. docs/c.md has the manual.
 *
 * `cargo test -p douse-c` generates this file from c/src/lib.rs. */

#ifndef DOUSE_H
#define DOUSE_H

#include <stddef.h>
#include <stdint.h>

/**
 * Every count is proved.
 */
#define DOUSE_OK 0

/**
 * A search ended without a proof. Everything is written, but some count is below -1.
 */
#define DOUSE_UNPROVED 1

/**
 * An argument is wrong, or the puzzle is past the limits. `douse_error` says how.
 */
#define DOUSE_REFUSED 2

/**
 * A fault in douse itself. `douse_error` describes it.
 */
#define DOUSE_INTERNAL 3

/**
 * A prepared puzzle. Any number of threads may use one at the same time.
 */
typedef struct douse_solver douse_solver;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Prepares a puzzle from a JSON object of its keys, such as `{"size": 10}` or `{"preset": "safe"}`. `seconds` limits this
 * call, and then the search for each board; 0 is no limit. Sets `*solver` to the new solver, or to null on failure.
 *
 * The keys `engine`, `simd` and `threads` take the values of the command's flags, as in `{"size": 10, "threads": 1}`.
 *
 * # Safety
 *
 * `json` ends in a zero byte.
 */
int douse_prepare(const char *json,
                  double seconds,
                  struct douse_solver **solver);

/**
 * The number of bytes in a board: one for each cell or hole, in reading order. It is 0 for null.
 */
size_t douse_places(const struct douse_solver *solver);

/**
 * The number of bytes in a board's presses: one for each place of a grid, or each button of a wiring. It is 0 for null.
 */
size_t douse_slots(const struct douse_solver *solver);

/**
 * Always an empty string. Keys that could mean two things are refused.
 */
const char *douse_notes(const struct douse_solver *_solver);

/**
 * Solves one board of `douse_places` bytes.
 *
 * `*count` gets the proved minimum; or -1 if there is no solution; or `INT64_MIN + n` for a solution of n that is not proved
 * least. `presses` gets how far to turn each button forward, or zeros if there is no solution. It has `douse_slots`
 * bytes, or else is null with a length of 0.
 *
 * # Safety
 *
 * Each buffer has at least its stated length, and no two buffers overlap.
 */
int douse_solve(const struct douse_solver *solver,
                const uint8_t *board,
                size_t board_len,
                int64_t *count,
                uint8_t *presses,
                size_t presses_len);

/**
 * Solves `counts_len` boards, which lie one after another, as `douse_solve` does. This is far quicker for many.
 *
 * # Safety
 *
 * Each buffer has at least its stated length, and no two buffers overlap.
 */
int douse_solve_batch(const struct douse_solver *solver,
                      const uint8_t *boards,
                      size_t boards_len,
                      int64_t *counts,
                      size_t counts_len,
                      uint8_t *presses,
                      size_t presses_len);

/**
 * The cause of this thread's last `DOUSE_REFUSED` or `DOUSE_INTERNAL`, in UTF-8. It is never null, and lasts until
 * this thread's next such failure, or its end.
 */
const char *douse_error(void);

/**
 * The version of this library, such as "1.2.3".
 */
const char *douse_version(void);

/**
 * Frees a solver that no thread is using. Null does nothing.
 */
void douse_free(struct douse_solver *solver);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DOUSE_H */

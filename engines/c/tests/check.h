// Assertions and a reader of the golden vectors, for the C and C++ tests.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition,                    \
                    lagfair_last_error());                                                         \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

// The columns of vectors.csv. The first two are inputs, and the rest are the expected results.
enum {
    TIME_MS,
    SAMPLE_MS,
    LATENCY_MS,
    HITBOX,
    SPEED,
    REWIND_MS,
    BEND_Y,
    TRAVEL_X,
    PUSH_Y,
    GHOST_X,
    COLUMNS
};
enum { GOLDEN_ROWS = 360 };

// Reads the next row of the golden vectors. Returns 0 if there is none.
static inline int read_row(FILE *file, double row[COLUMNS]) {
    // Skipping the rest of the current line passes over the header before the first row.
    if (fscanf(file, "%*[^\n]") == EOF) {
        return 0;
    }
    for (int column = 0; column < COLUMNS; column++) {
        if (fscanf(file, column == 0 ? "%lf" : ",%lf", &row[column]) != 1) {
            return 0;
        }
    }
    return 1;
}

static inline void check_row(const double expected[COLUMNS], const double actual[COLUMNS]) {
    for (int column = 0; column < COLUMNS; column++) {
        CHECK(fabs(actual[column] - expected[column]) <= 1e-6 * fmax(1, fabs(expected[column])));
    }
}

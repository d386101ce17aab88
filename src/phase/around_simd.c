/* A row of a patch is three neighbouring values, so it takes one load, and a transposition then
 * gives three columns. That is several times quicker than nine gathers. */
#include "phase/around.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { ROWS = POP__STRIP_ROWS, WORDS = POP_VECTOR_BYTES / 4, LOADED = 4 };
typedef uint32_t words __attribute__((vector_size(POP_VECTOR_BYTES)));

typedef struct {
    _Alignas(64) uint32_t starts[3][ROWS]; /**< where each row of a patch is loaded from */
    _Alignas(64) uint32_t irregular[ROWS]; /**< 1 if those loads do not give the patch */
} strip;

/* Returns whether any patch is irregular: it wraps sideways, or lies at an end of the array. */
static bool locate(const pop_around_lanes *lanes, const uint32_t *restrict centers,
                   strip *restrict found, uint32_t *restrict on_grid) {
    const pop_extent extent = lanes->extent;
    const uint32_t width = extent.width, cells = width * extent.height;
    const uint32_t last_start = cells > LOADED ? cells - LOADED : 0;
    const uint32_t wraps_x = (lanes->form & POP_WRAP_X) != 0;
    const uint32_t wraps_y = (lanes->form & POP_WRAP_Y) != 0;
    const uint32_t past_top = wraps_y ? cells - width : 0;
    const uint32_t column_bits = wraps_x ? 0 : ~0u, row_bits = wraps_y ? 0 : ~0u;
    uint32_t any = 0;
    for (size_t i = 0; i < ROWS; i++) {
        const uint32_t valid = centers[i] < cells, cell = valid ? centers[i] : 0;
        const uint32_t x = (uint32_t)pop__cell_x(extent, cell);
        const uint32_t sides = (x == 0 ? 0111u : 0) | (x + 1 == width ? 0444u : 0);
        const uint32_t ends = (cell < width ? 0007u : 0) | (cell + width >= cells ? 0700u : 0);
        const uint32_t middle = cell - 1;
        const uint32_t above = middle + (cell < width ? past_top : -width);
        const uint32_t below = middle + (cell + width >= cells ? -past_top : width);
        const uint32_t regular = (above <= last_start) & (middle <= last_start) &
                                 (below <= last_start) & ((sides & ~column_bits) == 0);
        on_grid[i] = valid ? 0777u & ~((sides & column_bits) | (ends & row_bits)) : 0;
        found->starts[0][i] = regular ? above : 0;
        found->starts[1][i] = regular ? middle : 0;
        found->starts[2][i] = regular ? below : 0;
        any |= found->irregular[i] = valid & ~regular;
    }
    return any;
}

/* Four values from each of starts[0], starts[4], and so on. */
static words load_fours(const char *values, const uint32_t *starts) {
#define FOUR(n) _mm_loadu_si128((const __m128i *)(values + (size_t)4 * starts[n]))
#if POP_VECTOR_BYTES == 64
    __m512i all = _mm512_inserti32x4(_mm512_castsi128_si512(FOUR(0)), FOUR(4), 1);
    return (words)_mm512_inserti32x4(_mm512_inserti32x4(all, FOUR(8), 2), FOUR(12), 3);
#elif POP_VECTOR_BYTES == 32
    return (words)_mm256_inserti128_si256(_mm256_castsi128_si256(FOUR(0)), FOUR(4), 1);
#else
    words all;
    memcpy(&all, values + (size_t)4 * starts[0], sizeof all);
    return all;
#endif
}

/* The same shuffle within every four words; the second vector's words count from WORDS. */
#define AT(n, a, b, c, d) (n) + (a), (n) + (b), (n) + (c), (n) + (d)
#if POP_VECTOR_BYTES == 64
#define FOURS(...) AT(0, __VA_ARGS__), AT(4, __VA_ARGS__), AT(8, __VA_ARGS__), AT(12, __VA_ARGS__)
#elif POP_VECTOR_BYTES == 32
#define FOURS(...) AT(0, __VA_ARGS__), AT(4, __VA_ARGS__)
#else
#define FOURS(...) AT(0, __VA_ARGS__)
#endif
#define SHUFFLE(x, y, ...) __builtin_shufflevector(x, y, FOURS(__VA_ARGS__))

static void stage_words(const void *values, const uint32_t *starts, uint32_t *columns) {
    for (size_t i = 0; i < ROWS; i += WORDS) {
        words a = load_fours(values, starts + i), b = load_fours(values, starts + i + 1);
        words c = load_fours(values, starts + i + 2), d = load_fours(values, starts + i + 3);
        words front_ab = SHUFFLE(a, b, 0, WORDS, 1, WORDS + 1);
        words front_cd = SHUFFLE(c, d, 0, WORDS, 1, WORDS + 1);
        words back_ab = SHUFFLE(a, b, 2, WORDS + 2, 3, WORDS + 3);
        words back_cd = SHUFFLE(c, d, 2, WORDS + 2, 3, WORDS + 3);
        words left = SHUFFLE(front_ab, front_cd, 0, 1, WORDS, WORDS + 1);
        words middle = SHUFFLE(front_ab, front_cd, 2, 3, WORDS + 2, WORDS + 3);
        words right = SHUFFLE(back_ab, back_cd, 0, 1, WORDS, WORDS + 1);
        memcpy(columns + i, &left, sizeof left);
        memcpy(columns + i + ROWS, &middle, sizeof middle);
        memcpy(columns + i + (size_t)2 * ROWS, &right, sizeof right);
    }
}

static void stage_halves(const uint16_t *values, const uint32_t *starts, uint32_t *columns) {
    for (size_t i = 0; i < ROWS; i++)
        for (size_t column = 0; column < 3; column++)
            columns[column * ROWS + i] = values[starts[i] + column];
}

static void stage_bytes(const uint8_t *values, const uint32_t *starts, uint32_t *rows) {
#pragma GCC unroll 8
    for (size_t i = 0; i < ROWS; i++)
        memcpy(rows + i, values + starts[i], sizeof *rows);
}

static void stage_singly(const pop_around_lanes *lanes, uint32_t center, uint32_t *staged) {
    const int32_t x = pop__cell_x(lanes->extent, center), y = pop__cell_y(lanes->extent, center);
    for (size_t at = 0; at < 9; at++) {
        const size_t row = at / 3, column = at % 3;
        const uint32_t cell =
            pop__cell_at(lanes->extent, lanes->form, x + (int32_t)column - 1, y + (int32_t)row - 1);
        for (size_t lane = 0; cell != POP_NONE && lane < lanes->lane_count; lane++) {
            uint32_t *columns = staged + (1 + 9 * lane) * ROWS;
            uint32_t bits = pop__cell_bits(lanes->values[lane], lanes->sizes[lane], cell);
            if (lanes->sizes[lane] == 1)
                ((uint8_t *)(columns + row * ROWS))[column] = (uint8_t)bits;
            else
                columns[at * ROWS] = bits;
        }
    }
}

static void stage(const pop_around_lanes *lanes, const uint32_t *centers, uint32_t *staged) {
    strip found;
    bool any_irregular = locate(lanes, centers, &found, staged);
    for (size_t lane = 0; lane < lanes->lane_count; lane++)
        for (size_t row = 0; row < 3; row++) {
            uint32_t *columns = staged + (1 + 9 * lane) * ROWS;
            if (lanes->sizes[lane] == 1)
                stage_bytes(lanes->values[lane], found.starts[row], columns + row * ROWS);
            else if (lanes->sizes[lane] == 2)
                stage_halves(lanes->values[lane], found.starts[row], columns + 3 * row * ROWS);
            else
                stage_words(lanes->values[lane], found.starts[row], columns + 3 * row * ROWS);
        }
    for (size_t i = 0; any_irregular && i < ROWS; i++)
        if (found.irregular[i])
            stage_singly(lanes, centers[i], staged + i);
}

const pop_around_loops POP_VARIANT(pop_around_loops) = {stage};

/* The whole window is searched whatever the radius, since a mispredicted loop would cost more. A
 * row past an edge repeats the edge's row, at a distance that never wins. On a large grid the
 * radius is such an edge too. */
#include "phase/best_cell.h"

#include "store/flags.h"

#include <string.h>

enum {
    SIDE = POP_WINDOW_CELLS,
    ROWS = POP_VECTOR_BYTES / SIDE, /* in a vector */
    VECTORS = SIDE / ROWS,
    WORDS = SIDE * SIDE / 64
};

typedef uint8_t line __attribute__((vector_size(SIDE)));
typedef uint8_t bytes __attribute__((vector_size(POP_VECTOR_BYTES)));
typedef int8_t offsets __attribute__((vector_size(POP_VECTOR_BYTES)));

#define EIGHT(from) from, from + 1, from + 2, from + 3, from + 4, from + 5, from + 6, from + 7
#define SIXTEEN(from) EIGHT(from), EIGHT(from + 8)
#if POP_VECTOR_BYTES == 64
#define PLACES SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
#elif POP_VECTOR_BYTES == 32
#define PLACES SIXTEEN(0), SIXTEEN(16)
#else
#define PLACES SIXTEEN(0)
#endif

/* clang has these built in, and would take the loops byte by byte. gcc makes vector code of them.
 */
#ifdef __clang__
#define larger __builtin_elementwise_max
#define magnitude __builtin_elementwise_abs
#define largest_byte __builtin_reduce_max
#else
POP_INLINE bytes larger(bytes a, bytes b) {
    for (int i = 0; i < POP_VECTOR_BYTES; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

POP_INLINE offsets magnitude(offsets a) {
    for (int i = 0; i < POP_VECTOR_BYTES; i++)
        a[i] = (int8_t)(a[i] < 0 ? -a[i] : a[i]);
    return a;
}

POP_INLINE uint8_t largest_byte(bytes a) {
    uint8_t most = 0;
#pragma omp simd reduction(max : most)
    for (int i = 0; i < POP_VECTOR_BYTES; i++)
        most = a[i] > most ? a[i] : most;
    return most;
}
#endif

POP_INLINE uint8_t largest(const bytes *window) {
    bytes even = window[0], odd = window[1];
    for (int i = 2; i < VECTORS; i += 2) {
        even = larger(even, window[i]);
        odd = larger(odd, window[i + 1]);
    }
    return largest_byte(larger(even, odd));
}

typedef struct {
    int64_t corner, top, bottom, width; /* the last three bound and separate the rows' starts */
} window;

POP_INLINE int64_t row_start(window at, uint32_t row) {
    int64_t start = at.corner + row * at.width;
    start = start < at.top ? at.top : start;
    return start < at.bottom ? start : at.bottom;
}

POP_INLINE line load_row(const uint8_t *values, window at, uint32_t row, bool at_edge) {
    line cells;
    memcpy(&cells, values + (at_edge ? row_start(at, row) : at.corner + row * at.width), SIDE);
    return cells;
}

POP_INLINE bytes load(const void *values, window at, uint32_t vector, bool at_edge) {
#define ROW(nth) load_row(values, at, vector *ROWS + (nth), at_edge)
#if POP_VECTOR_BYTES == 64
    __m512i rows = _mm512_castsi128_si512((__m128i)ROW(0));
    rows = _mm512_inserti32x4(rows, (__m128i)ROW(1), 1);
    rows = _mm512_inserti32x4(rows, (__m128i)ROW(2), 2);
    return (bytes)_mm512_inserti32x4(rows, (__m128i)ROW(3), 3);
#elif POP_VECTOR_BYTES == 32
    return (bytes)_mm256_set_m128i((__m128i)ROW(1), (__m128i)ROW(0));
#else
    return ROW(0);
#endif
}

POP_INLINE uint32_t break_tie(const bytes *tied, window at, pop_words ties) {
    uint64_t words[WORDS], lowest = UINT64_MAX;
    uint32_t in_use = 0, winner = POP_NONE;
    for (uint32_t word = 0; word < WORDS; word++) {
        words[word] = pop_pack_flags((const uint8_t *)tied + (size_t)64 * word);
        in_use |= (uint32_t)(words[word] != 0) << word;
    }
    do {
        uint32_t word = (uint32_t)__builtin_ctz(in_use);
        uint32_t place = 64 * word + (uint32_t)__builtin_ctzll(words[word]);
        uint32_t cell = (uint32_t)row_start(at, place / SIDE) + place % SIDE;
        words[word] &= words[word] - 1;
        in_use ^= (uint32_t)!words[word] << word;
        uint64_t lot = pop__lot(ties, cell);
        winner = lot <= lowest ? cell : winner;
        lowest = lot <= lowest ? lot : lowest;
    } while (in_use);
    return winner;
}

POP_INLINE uint32_t search_window(const pop__cell_search *search, window at, int8_t column,
                                  bool at_edge) {
    static const offsets places = {PLACES};
    const bytes run = (bytes)magnitude((places & (SIDE - 1)) - column);
    const uint8_t flip = search->prefer == POP_LEAST ? UINT8_MAX : 0;
    const uint8_t square = search->shape == POP_MOORE ? UINT8_MAX : 0;
    bytes ranks[VECTORS], steps[VECTORS];
#pragma GCC unroll 16
    for (int i = 0; i < VECTORS; i++) {
        bytes rise = (bytes)magnitude((places >> 4) + (int8_t)(i * ROWS - POP_WINDOW_RADIUS));
        steps[i] = larger(run, rise + (run & (uint8_t)~square));
        ranks[i] = (load(search->lane.values, at, i, at_edge) ^ flip) &
                   (bytes)((offsets)steps[i] <= (int8_t)search->radius);
        if (search->taken.size)
            ranks[i] &= (bytes)(load(search->taken.values, at, i, at_edge) == 0);
    }
    uint8_t best = largest(ranks);
    if (best <= (((const uint8_t *)search->lane.values)[search->cell] ^ flip))
        return search->cell;
    for (int i = 0; i < VECTORS; i++)
        ranks[i] = ~steps[i] & (bytes)(ranks[i] == best);
    uint8_t nearest = largest(ranks);
    for (int i = 0; i < VECTORS; i++)
        ranks[i] = (bytes)(ranks[i] == nearest) & 1;
    return break_tie(ranks, at, search->ties);
}

static uint32_t in_window(const pop_extent *extent, const pop__cell_search *search) {
    int64_t width = extent->width, y = pop__cell_y(*extent, search->cell);
    int64_t x = search->cell - y * width, left = x < POP_WINDOW_RADIUS ? 0 : x - POP_WINDOW_RADIUS;
    left = left < width - SIDE ? left : width - SIDE;
    window at = {(y - POP_WINDOW_RADIUS) * width + left, left, (extent->height - 1) * width + left,
                 width};
    if ((uint64_t)width * extent->height > POP_CACHED_CELLS) {
        const int64_t middle = y * width + left, reach = search->radius * width;
        at.top = middle - reach > at.top ? middle - reach : at.top;
        at.bottom = middle + reach < at.bottom ? middle + reach : at.bottom;
    }
    if (at.corner >= at.top && at.corner + (SIDE - 1) * width <= at.bottom)
        return search_window(search, at, (int8_t)(x - left), false);
    return search_window(search, at, (int8_t)(x - left), true);
}

const pop_best_cell_loops POP_VARIANT(pop_best_cell_loops) = {in_window};

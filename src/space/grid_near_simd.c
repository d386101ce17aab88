/* Each row of a neighbourhood becomes 16 bits, the lowest for the offset -radius. */
#include "space/grid_near.h"

#include "store/flags.h"

#include <populace/kernel/arithmetic.h>

enum { SIDE = POP_NEAR_WINDOW, ROWS_IN_WORD = 64 / SIDE, WORDS = SIDE / ROWS_IN_WORD };

typedef struct {
    int32_t x, y;
    uint64_t words[WORDS];
    uint32_t count;
} matches;

POP_INLINE uint64_t match_cells(const uint8_t *cells, uint8_t value) {
#ifdef __x86_64__
    return (uint32_t)_mm_movemask_epi8(
        _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)cells), _mm_set1_epi8((char)value)));
#else
    uint8_t flags[64] = {0};
    for (int i = 0; i < SIDE; i++)
        flags[i] = cells[i] == value;
    return pop_pack_flags(flags);
#endif
}

/* Near a side, both ends of the row are laid beside each other, and `kept` drops the far one if it
 * does not wrap. */
typedef struct {
    uint32_t start, shift, kept;
} columns;

POP_INLINE uint64_t match_row(const pop_near_search *search, const uint8_t *row, columns at,
                              bool at_side) {
    const uint8_t value = (uint8_t)search->value;
    const uint64_t bits = match_cells(row + at.start, value);
    return at_side ? ((bits | match_cells(row, value) << SIDE) & at.kept) >> at.shift : bits;
}

POP_INLINE uint64_t bits_of(pop_reach reach, int32_t radius) {
    return (2u << (reach.last + radius)) - (1u << (reach.first + radius));
}

POP_INLINE void match_rows(const pop_near_search *search, matches *found, columns at, bool at_side,
                           bool is_square, bool at_end) {
    const int32_t radius = search->radius, height = (int32_t)search->extent.height;
    const uint64_t whole = bits_of((pop_reach){-radius, radius}, radius);
#pragma GCC unroll 15
    for (int32_t nth = 0; nth < SIDE - 1; nth++) {
        if (nth > 2 * radius)
            break;
        const int32_t dy = nth - radius;
        int32_t y = found->y + dy;
        const bool beyond = at_end && (uint32_t)y >= (uint32_t)height;
        y += beyond ? (y < 0 ? height : -height) : 0;
        uint64_t wanted =
            is_square ? whole
                      : bits_of(pop_near_columns(search->form, search->shape, radius, found->y, dy),
                                radius);
        wanted = beyond && !(search->form & POP_WRAP_Y) ? 0 : wanted;
        const uint8_t *row = (const uint8_t *)search->values + (size_t)y * search->extent.width;
        found->words[nth / ROWS_IN_WORD] |= (match_row(search, row, at, at_side) & wanted)
                                            << nth % ROWS_IN_WORD * SIDE;
    }
}

POP_INLINE matches match(const pop_near_search *search) {
    matches found = {.x = pop__cell_x(search->extent, search->cell),
                     .y = pop__cell_y(search->extent, search->cell)};
    const int32_t radius = search->radius, left = found.x - radius;
    const int32_t last_start = (int32_t)search->extent.width - SIDE;
    const bool is_square = search->shape == POP_MOORE && !(search->form & POP_HEXAGONS);
    const bool at_side = left < 0 || left > last_start;
    const bool at_end = found.y < radius || (uint32_t)(found.y + radius) >= search->extent.height;
    const uint32_t own_end = left < 0 ? 0xFFFF0000u : 0xFFFFu;
    const columns at = {(uint32_t)(at_side ? last_start : left),
                        (uint32_t)(left < 0 ? SIDE + left : left - last_start),
                        (search->form & POP_WRAP_X) ? ~0u : own_end};
    if (is_square && !at_side && !at_end)
        match_rows(search, &found, at, false, true, false);
    else if (is_square && !at_end)
        match_rows(search, &found, at, true, true, false);
    else if (at_side)
        match_rows(search, &found, at, true, is_square, true);
    else
        match_rows(search, &found, at, false, is_square, true);
    const uint32_t middle = (uint32_t)radius * (SIDE + 1);
    for (uint32_t word = 0; word < WORDS; word++) {
        found.words[word] &= ~((uint64_t)(middle / 64 == word) << middle % 64);
        found.count += (uint32_t)__builtin_popcountll(found.words[word]);
    }
    return found;
}

static uint32_t count(const pop_near_search *search) {
    return match(search).count;
}

/* By halves, since a loop over the bits would be mispredicted. */
POP_INLINE uint32_t nth_bit(const uint64_t *words, uint32_t nth) {
    uint32_t word = 0, bit = 0, before = 0, skipped = 0;
    for (uint32_t i = 0; i + 1 < WORDS; i++) {
        before += (uint32_t)__builtin_popcountll(words[i]);
        word += before <= nth;
        skipped = before <= nth ? before : skipped;
    }
    nth -= skipped;
    for (uint32_t half = 32; half; half /= 2) {
        const uint32_t lower = (uint32_t)__builtin_popcountll(words[word] >> bit << (64 - half));
        bit += pop__select_bits(lower <= nth, half, 0);
        nth -= pop__select_bits(lower <= nth, lower, 0);
    }
    return 64 * word + bit;
}

static uint32_t pick(const pop_near_search *search, const pop_draw *draw) {
    const matches found = match(search);
    if (!found.count)
        return POP_NONE;
    const int32_t bit = (int32_t)nth_bit(found.words, pop_below(*draw, found.count));
    return pop__cell_at(search->extent, search->form, found.x - search->radius + bit % SIDE,
                        found.y - search->radius + bit / SIDE);
}

const pop_near_loops POP_VARIANT(pop_near_loops) = {count, pick};

/* Neighbours are counted by adders made of logic operations, a vector of cells at a time. */
#include "phase/bit_grid.h"

#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { CELLS = 8 * POP_VECTOR_BYTES, WORDS = POP_VECTOR_BYTES / 8 };
typedef uint64_t bits __attribute__((vector_size(POP_VECTOR_BYTES)));
typedef uint8_t bytes __attribute__((vector_size(POP_VECTOR_BYTES), may_alias));

#if POP_VECTOR_BYTES == 64
#define LOGIC(a, b, c, truths, plainly) \
    ((bits)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), truths))
#else
#define LOGIC(a, b, c, truths, plainly) (plainly)
#endif

POP_INLINE bits choose(bits mask, bits set, bits clear) {
    return LOGIC(mask, set, clear, 0xCA, clear ^ (mask & (set ^ clear)));
}

typedef struct {
    bits sum, carry;
} added;

POP_INLINE added add(bits a, bits b, bits c) {
    return (added){LOGIC(a, b, c, 0x96, a ^ b ^ c), LOGIC(a, b, c, 0xE8, (a & b) | (c & (a ^ b)))};
}

POP_INLINE bits load(const void *from) {
    bits loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

/** The bits from three places in a row on. */
typedef struct {
    bits left, middle, right;
} trio;

/* The two loads overlap, and agree where they do. */
POP_INLINE trio load_from(const uint8_t *row, int64_t left) {
    bits low = load(row + (left >> 3)), high = load(row + (left >> 3) + 2);
    uint64_t shift = left & 7;
    return (trio){low >> shift | high << (16 - shift), low >> (shift + 1) | high << (15 - shift),
                  low >> (shift + 2) | high << (14 - shift)};
}

POP_INLINE trio load_around(const uint8_t *row, int64_t middle, bool whole_bytes) {
    if (!whole_bytes)
        return load_from(row, middle - 1);
    row += middle >> 3;
    bits own = load(row);
    return (trio){(own + own) | load(row - 1) >> 7, own, own >> 1 | load(row + 1) << 7};
}

/** A copy of what a sweep reads, which no store can alias, and where it has got to. */
typedef struct {
    const uint8_t *at, *first_columns, *odd_rows;
    int64_t width, phase, stride; /**< the last two modulo two rows */
    uint32_t form;
    pop_neighborhood shape;
} cursor;

POP_INLINE cursor cursor_at(const pop_bit_grid *grid, uint32_t block) {
    uint32_t period = 2 * grid->width;
    return (cursor){(const uint8_t *)pop_bit_block(grid->now, block),
                    grid->first_columns,
                    grid->odd_rows,
                    grid->width,
                    block * POP_BLOCK_ROWS % period,
                    CELLS < period ? CELLS : CELLS % period,
                    grid->form,
                    grid->shape};
}

typedef struct {
    bits own, ones, twos, fours, eights;
} counted;

/* Counts for one vector, and moves on. `whole_bytes` says that a row is a whole number of bytes. */
POP_INLINE counted count_next(cursor *from, bool whole_bytes) {
    const int64_t width = from->width, x = from->phase < width ? from->phase : from->phase - width;
    trio up = load_around(from->at, -width, whole_bytes), level = load_around(from->at, 0, true),
         down = load_around(from->at, width, whole_bytes);
    /* Left of the first column lies the end of the row above, so what wraps is found a row lower.
     */
    const bool wraps = from->form & POP_WRAP_X;
    if (x == 0 || x + CELLS > width) {
        bits side = whole_bytes ? load(from->first_columns + (x >> 3))
                                : load_from(from->first_columns, x).left;
        up.left = wraps ? choose(side, level.left, up.left) : up.left & ~side;
        level.left = wraps ? choose(side, down.left, level.left) : level.left & ~side;
        down.left =
            wraps ? choose(side, load_around(from->at, 2 * width, whole_bytes).left, down.left)
                  : down.left & ~side;
    }
    if (x + CELLS >= width) {
        bits side = whole_bytes ? load_around(from->first_columns, x, true).right
                                : load_from(from->first_columns, x).middle;
        down.right = wraps ? choose(side, level.right, down.right) : down.right & ~side;
        level.right = wraps ? choose(side, up.right, level.right) : level.right & ~side;
        up.right =
            wraps ? choose(side, load_around(from->at, -2 * width, whole_bytes).right, up.right)
                  : up.right & ~side;
    }
    const bits none = {0};
    if (from->form & POP_HEXAGONS) {
        bits odd = load_from(from->odd_rows, from->phase).left;
        up = (trio){choose(odd, up.right, up.left), up.middle, none};
        down = (trio){choose(odd, down.right, down.left), down.middle, none};
    } else if (from->shape == POP_VON_NEUMANN) {
        up.left = up.right = down.left = down.right = none;
    }
    from->at += POP_VECTOR_BYTES;
    from->phase += from->stride;
    from->phase -= from->phase >= 2 * width ? 2 * width : 0;
    added above = add(up.left, up.middle, up.right),
          below = add(down.left, down.middle, down.right);
    added ones = add(above.sum, below.sum, level.left ^ level.right);
    added twos = add(above.carry, below.carry, level.left & level.right);
    bits carry = twos.sum & ones.carry;
    return (counted){level.middle, ones.sum, twos.sum ^ ones.carry, twos.carry ^ carry,
                     twos.carry & carry};
}

POP_INLINE bool step_blocks(const pop_bit_grid *grid, const pop_bit_rule *rule, uint32_t block,
                            uint32_t end, bool whole_bytes) {
    bits clear[POP_MOST_ADJACENT + 1], set[POP_MOST_ADJACENT + 1], differences = {0};
    for (int count = 0; count <= POP_MOST_ADJACENT; count++) {
        clear[count] = (bits){0} + rule->next[0][count];
        set[count] = (bits){0} + rule->next[1][count];
    }
    cursor from = cursor_at(grid, block);
    uint64_t *to = pop_bit_block(grid->next, block), *stop = pop_bit_block(grid->next, end);
    const uint64_t *last_block = pop_bit_block(grid->next, grid->blocks - 1);
    for (; to < stop; to += WORDS) {
        counted cell = count_next(&from, whole_bytes);
#define IF(count) choose(cell.own, set[count], clear[count])
#define IF_PAIR(count) choose(cell.ones, IF((count) + 1), IF(count))
        bits next = choose(cell.eights, IF(8),
                           choose(cell.fours, choose(cell.twos, IF_PAIR(6), IF_PAIR(4)),
                                  choose(cell.twos, IF_PAIR(2), IF_PAIR(0))));
        if (__builtin_expect(to >= last_block, 0))
            next = choose(load(grid->tail + (to - last_block)), next, cell.own);
        differences |= next ^ cell.own;
        memcpy(to, &next, sizeof next);
    }
    uint64_t any = 0;
    for (int i = 0; i < WORDS; i++)
        any |= differences[i];
    return any != 0;
}

static bool step(const pop_bit_grid *grid, const pop_bit_rule *rule, uint32_t block, uint32_t end) {
    /* Without this clang leaves the frame unaligned, and each spilled vector spans two lines. */
    POP_UNUSED _Alignas(64) volatile char aligned = 0;
    return grid->width % 8 ? step_blocks(grid, rule, block, end, false)
                           : step_blocks(grid, rule, block, end, true);
}

/* `value` in each byte whose bit of the `nth` vector's worth of `plane` is set. */
POP_INLINE bytes spread(const void *plane, size_t nth, uint8_t value) {
    uint64_t word = 0;
    memcpy(&word, (const char *)plane + nth * WORDS, WORDS);
#if POP_VECTOR_BYTES == 64
    return (bytes)_mm512_maskz_mov_epi8(word, _mm512_set1_epi8((char)value));
#else
#if POP_VECTOR_BYTES == 32
    const bits places = (bits){0, 1, 2, 3} * 0x0101010101010101u;
    bytes copies = (bytes)_mm256_shuffle_epi8(_mm256_set1_epi32((int)word), (__m256i)places);
#else
    bytes copies =
        (bytes)(bits){(word & 0xFF) * 0x0101010101010101u, (word >> 8) * 0x0101010101010101u};
#endif
    const bytes own_bit = (bytes)((bits){0} + 0x8040201008040201u);
    return (bytes)((copies & own_bit) == own_bit) & value;
#endif
}

static void count_neighbors(const pop_bit_grid *grid, uint32_t block, uint8_t *counts) {
    enum { VECTORS = POP_BLOCK_ROWS / CELLS };
    bits digits[4][VECTORS];
    cursor from = cursor_at(grid, block);
    for (int i = 0; i < VECTORS; i++) {
        counted cell = grid->width % 8 ? count_next(&from, false) : count_next(&from, true);
        digits[0][i] = cell.ones;
        digits[1][i] = cell.twos;
        digits[2][i] = cell.fours;
        digits[3][i] = cell.eights;
    }
    for (size_t i = 0; i < POP_BLOCK_ROWS / POP_VECTOR_BYTES; i++)
        ((bytes *)counts)[i] = spread(digits[0], i, 1) | spread(digits[1], i, 2) |
                               spread(digits[2], i, 4) | spread(digits[3], i, 8);
}

/* Each byte becomes the number of its bits that are set. */
POP_INLINE bits count_in_bytes(bits set) {
    set -= set >> 1 & 0x5555555555555555u;
    set = (set & 0x3333333333333333u) + (set >> 2 & 0x3333333333333333u);
    return (set + (set >> 4)) & 0x0F0F0F0F0F0F0F0Fu;
}

POP_INLINE bits join_bytes(bits counts) {
    return (counts + (counts >> 8)) & 0x00FF00FF00FF00FFu;
}

/* Vectors are added in pairs, so that only the carries need counting as it goes. */
static uint32_t count_set(const pop_bit_grid *grid, uint64_t *plane, uint32_t block, uint32_t end) {
    bits odd = {0}, pairs = {0};
    for (; block < end; block++) {
        const uint64_t *words = pop_bit_block(plane, block);
        bits in_bytes = {0};
        for (int i = 0; i < POP_BLOCK_WORDS; i += 2 * WORDS) {
            bits first = load(words + i), second = load(words + i + WORDS);
            if (__builtin_expect(block + 1 == grid->blocks, 0)) {
                first &= load(grid->tail + i);
                second &= load(grid->tail + i + WORDS);
            }
            const added three = add(odd, first, second);
            odd = three.sum;
            in_bytes += count_in_bytes(three.carry);
        }
        pairs += join_bytes(in_bytes);
    }
    const bits all = 2 * pairs + join_bytes(count_in_bytes(odd));
    uint64_t total = 0;
    for (int i = 0; i < WORDS; i++)
        total += all[i];
    return (uint32_t)(total * 0x0001000100010001u >> 48);
}

static void unpack(const pop_bit_grid *grid, uint32_t block, uint8_t flip, uint8_t *states) {
    const uint64_t *words = pop_bit_block(grid->now, block);
    for (size_t i = 0; i < POP_BLOCK_ROWS / POP_VECTOR_BYTES; i++)
        ((bytes *)states)[i] = spread(words, i, 1) ^ flip;
}

const pop_bit_loops POP_VARIANT(pop_bit_loops) = {step, count_neighbors, count_set, unpack};

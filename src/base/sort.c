/* A radix sort from the highest bit in which the words differ. Small piles are left to one
 * insertion sort over them all. */
#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BITS = 11 };

// NOLINTNEXTLINE(misc-no-recursion): each level uses up at least five bits
static void deal_into_small_piles(uint64_t *words, uint64_t *spare, uint32_t count) {
    uint64_t differences = 0;
    for (uint32_t i = 1; i < count; i++)
        differences |= words[i] ^ words[0];
    if (!differences)
        return;
    uint32_t top = 64 - (uint32_t)__builtin_clzll(differences);
    uint32_t bits = 32 - (uint32_t)__builtin_clz(count);
    bits = bits < MOST_BITS ? bits : MOST_BITS;
    const uint32_t shift = top > bits ? top - bits : 0, mask = (1u << bits) - 1;
    uint32_t ends[1 << MOST_BITS];
    memset(ends, 0, sizeof *ends << bits);
    for (uint32_t i = 0; i < count; i++)
        ends[words[i] >> shift & mask]++;
    for (uint32_t pile = 0, start = 0; pile <= mask; pile++) {
        start += ends[pile];
        ends[pile] = start - ends[pile];
    }
    for (uint32_t i = 0; i < count; i++)
        spare[ends[words[i] >> shift & mask]++] = words[i];
    memcpy(words, spare, count * sizeof *words);
    for (uint32_t pile = 0, start = 0; pile <= mask; start = ends[pile++])
        if (ends[pile] - start > POP_FEW_TO_SORT)
            deal_into_small_piles(words + start, spare, ends[pile] - start);
}

void pop_sort_words(uint64_t *words, uint64_t *spare, uint32_t count) {
    if (count > POP_FEW_TO_SORT)
        deal_into_small_piles(words, spare, count);
    for (uint32_t i = 1; i < count; i++) {
        uint64_t word = words[i];
        uint32_t at = i;
        for (; at && words[at - 1] > word; at--)
            words[at] = words[at - 1];
        words[at] = word;
    }
}

/* An in-place radix sort, from the eight bits that end at `top` downwards. */
// NOLINTNEXTLINE(misc-no-recursion): at most eight deep
static void sort_from_bit(uint32_t *indices, uint32_t count, const uint64_t *keys, uint32_t top) {
    if (count <= 48 || !top) {
        for (uint32_t i = 1; i < count; i++) {
            uint32_t index = indices[i], at = i;
            for (; at && keys[indices[at - 1]] > keys[index]; at--)
                indices[at] = indices[at - 1];
            indices[at] = index;
        }
        return;
    }
    uint32_t shift = top > 8 ? top - 8 : 0, ends[256] = {0}, next[256];
    for (uint32_t i = 0; i < count; i++)
        ends[keys[indices[i]] >> shift & 255]++;
    for (uint32_t digit = 0, start = 0; digit < 256; digit++) {
        next[digit] = start;
        start = ends[digit] += start;
    }
    for (uint32_t digit = 0, start = 0; digit < 256; start = ends[digit++]) {
        /* Sweeping on past each swap keeps the reads of keys from waiting on one another. */
        while (next[digit] < ends[digit])
            for (uint32_t i = next[digit]; i < ends[digit]; i++) {
                uint32_t index = indices[i], *home = &indices[next[keys[index] >> shift & 255]++];
                indices[i] = *home;
                *home = index;
            }
        sort_from_bit(indices + start, ends[digit] - start, keys, shift);
    }
}

void pop_sort_indices(uint32_t *indices, uint32_t count, const uint64_t *keys, uint64_t limit) {
    sort_from_bit(indices, count, keys, 64 - (uint32_t)__builtin_clzll(limit | 1));
}

static int compare_reals(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void pop_sort_reals(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_reals);
}

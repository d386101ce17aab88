#ifndef POP_BASE_SORT_H
#define POP_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

enum { POP_FEW_TO_SORT = 24 };

/** Puts words in rising order, in O(count). `spare` has room for as many, or may be NULL for at
 *  most POP_FEW_TO_SORT. */
void pop_sort_words(uint64_t *words, uint64_t *spare, uint32_t count);

/** Puts indices in rising order of their keys, in place and in O(count). No key is above `limit`.
 */
void pop_sort_indices(uint32_t *indices, uint32_t count, const uint64_t *keys, uint64_t limit);

/** Puts numbers, of which none is NaN, in rising order. */
void pop_sort_reals(double *values, size_t count);

/** The middle of a counting sort that is shared out. Each share's tallies, `stride` apart, become
 *  the places of its first item with each digit. Returns the count of the commonest digit. */
static inline uint32_t pop_tallies_to_places(uint32_t *tallies, size_t digits, size_t shares,
                                             size_t stride) {
    uint32_t place = 0, most = 0;
    for (size_t digit = 0; digit < digits; digit++) {
        uint32_t start = place;
        for (size_t share = 0; share < shares; share++) {
            uint32_t *tally = &tallies[share * stride + digit], count = *tally;
            *tally = place;
            place += count;
        }
        most = place - start > most ? place - start : most;
    }
    return most;
}

#endif

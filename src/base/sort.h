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

#endif

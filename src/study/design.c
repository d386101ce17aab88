/* The points of a design, each worked out from its index alone. */
#include "study/plan.h"

#include "store/random.h"

#include <math.h>

enum { SHUFFLE_ROUNDS = 12 };

/* A Feistel network permutes the next power of four, and is applied until it lands in range. */
static uint64_t shuffled(uint64_t key, uint64_t index, uint64_t count) {
    int half = 2;
    while ((count - 1) >> 2 * half)
        half++;
    uint64_t mask = ((uint64_t)1 << half) - 1;
    do {
        for (uint64_t round = 0; round < SHUFFLE_ROUNDS; round++) {
            uint64_t low = index & mask;
            uint64_t mixed = pop__split_mix(key, low * SHUFFLE_ROUNDS + round);
            index = low << half | (((index >> half) ^ mixed) & mask);
        }
    } while (index >= count);
    return index;
}

double pop_latin_share(uint64_t key, uint64_t index, uint64_t count) {
    uint64_t stratum = shuffled(pop_hash_name("strata", key), index, count);
    return ((double)stratum + pop_keyed_share(key, index)) / (double)count;
}

static void fill_one_at_a_time(const pop_design_block *block, uint64_t index, double *values) {
    if (!index--)
        return;
    for (const pop_axis *axis = block->axes;; axis++) {
        uint64_t others = axis->levels.count - (axis->base_at < axis->levels.count);
        if (index < others) {
            values[axis->factor] = pop_levels_at(&axis->levels, index + (index >= axis->base_at));
            return;
        }
        index -= others;
    }
}

static void fill_all_axes(const pop_study *study, const pop_design_block *block, uint64_t index,
                          double *values) {
    for (uint32_t i = block->axis_count; i--;) {
        const pop_levels *levels = &block->axes[i].levels;
        uint32_t factor = block->axes[i].factor;
        if (block->design == POP_FACTORIAL || block->design == POP_ZIP) {
            values[factor] = pop_levels_at(levels, index % levels->count);
            index /= block->design == POP_FACTORIAL ? levels->count : 1;
            continue;
        }
        uint64_t key = pop_hash_name(study->factor_names[factor], study->outline.seed);
        values[factor] = pop_levels_draw(levels, block->design == POP_RANDOM_DESIGN
                                                     ? pop_keyed_share(key, index)
                                                     : pop_latin_share(key, index, block->count));
    }
}

uint32_t pop_study_point(const pop_study *study, uint64_t index, double *values) {
    const pop_design_block *block = study->blocks;
    while (index - block->first >= block->count)
        block++;
    for (uint32_t i = 0; i < study->outline.factor_count; i++)
        values[i] = study->factors[i].base;
    if (block->design == POP_ONE_AT_A_TIME)
        fill_one_at_a_time(block, index - block->first, values);
    else
        fill_all_axes(study, block, index - block->first, values);
    return (uint32_t)(block - study->blocks);
}

void pop_study_baseline(const pop_study *study, const double *values, double *baseline) {
    for (uint32_t i = 0; i < study->outline.factor_count; i++)
        baseline[i] = isnan(study->baseline[i]) ? values[i] : study->baseline[i];
}

/* What the primitives on fields share. */
#ifndef POP_PHASE_FIELD_H
#define POP_PHASE_FIELD_H

#include "store/lanes.h"

#include <populace/kernel/fields.h>

/** Which blocks of a field may hold something other than 0. */
typedef struct {
    pop_buffer filled; /**< a byte for each block */
    uint64_t seen;
} pop_field_memo;

/** Whether `primitive` may change this lane as a field. If not, the simulation has failed. */
bool pop_field_expect(pop_sim *sim, pop_lane field, const char *primitive);

/** Counts every block that changed since `seen` as filled. The caller clears those that it leaves
 *  empty, and then sets `seen`. NULL if the simulation has failed. */
pop_field_memo *pop_field_survey(pop_sim *sim, pop_lane field);

/** Lists the flagged blocks in the simulation's block list, which pop_field_survey made room in. */
uint32_t pop_field_list(pop_sim *sim, const uint8_t *flags, uint32_t count, uint32_t **blocks);

typedef struct {
    pop_extent extent;
    uint32_t form;
    pop_neighborhood shape;
    float part; /**< of a cell's value, for each neighbour */
    const float *values;
    const uint8_t *walls; /**< or NULL */
    uint8_t wall;
} pop_diffusion;

enum { POP_CELLS_CHANGED = 1, POP_CELLS_FILLED = 2, POP_CELLS_NOT_FINITE = 4 };

typedef struct {
    /** Whether any value has a bit set. */
    bool (*any)(const float *values, uint32_t count);
    /** These two return POP_CELLS flags, and write only where something changes. */
    uint32_t (*decay)(float *values, uint32_t count, float kept, float least);
    uint32_t (*replace)(float *values, const float *with, uint32_t count);
    /** Writes the next value of each cell from `first` on to the same place in `results`. */
    void (*diffuse)(const pop_diffusion *diffusion, uint32_t first, uint32_t count, float *results);
    void (*cells_under)(pop_extent extent, float width, float height, const float *x,
                        const float *y, uint32_t count, uint32_t *cells);
    uint32_t (*highest)(const uint32_t *cells, uint32_t count);
} pop_field_loops;

POP_DECLARE_VARIANTS(pop_field_loops, pop_field_loops);

#endif

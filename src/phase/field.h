/* What the primitives on fields share. */
#ifndef POP_PHASE_FIELD_H
#define POP_PHASE_FIELD_H

#include "device/device.h"
#include "phase/field_shared.h"
#include "store/lanes.h"

/** Which blocks of a field may hold something other than 0. */
typedef struct {
    pop_buffer filled; /**< a byte for each block */
    uint64_t seen;
} pop_field_memo;

/** Whether `primitive` may change this lane as a field. If not, the simulation has failed. With no
 * device, it is brought home. */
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

/** Of a sum's 63 bits, 24 hold a float's digits and some the number of agents. These are the rest.
 */
static inline uint32_t pop_deposit_spare_bits(uint32_t living) {
    return 7 + (uint32_t)__builtin_clz(living | 1);
}

/* ---- field_device.c ---- */

void pop_deposit_on_device(pop_sim *sim, pop_lane field, pop_lane amount, pop_depositors who,
                           bool adding, pop_fault_reporter *report, uint64_t subject);
void pop_decay_on_device(pop_sim *sim, pop_lane field, float kept, float least);

/** `walls` may be NULL. The subject of a fault is the field's pop_lane_key. */
void pop_diffuse_on_device(pop_sim *sim, pop_lane field, const pop_diffusion *rule,
                           const pop_lane *walls, pop_fault_reporter *report);

/* ---- field_simd.c ---- */

enum { POP_CELLS_CHANGED = 1, POP_CELLS_FILLED = 2, POP_CELLS_NOT_FINITE = 4 };

typedef struct {
    /** Whether any value has a bit set. */
    bool (*any)(const float *values, uint32_t count);
    /** These two return POP_CELLS flags, and write only where something changes. */
    uint32_t (*decay)(float *values, uint32_t count, float kept, float least);
    uint32_t (*replace)(float *values, const float *with, uint32_t count);
    void (*cells_under)(pop_extent extent, float width, float height, const float *x,
                        const float *y, uint32_t count, uint32_t *cells);
    uint32_t (*highest)(const uint32_t *cells, uint32_t count);
} pop_field_loops;

POP_DECLARE_VARIANTS(pop_field_loops, pop_field_loops);

/* ---- field_diffuse_simd.c ---- */

typedef struct {
    /** Writes the next value of each cell of a block to the same place in `results`. */
    void (*diffuse)(const pop_diffusion *diffusion, uint32_t first, uint32_t count, float *results);
} pop_diffusion_loops;

POP_DECLARE_VARIANTS(pop_diffusion_loops, pop_diffusion_loops);

#endif

/* Grids of any size and form, and their geometry worked out apart from the engine's. */
#ifndef POP_TESTS_GRIDS_H
#define POP_TESTS_GRIDS_H

#include "support/dice.h"
#include "support/sims.h"

#include <populace/host.h>

enum { GRID_PART, GRID_STEP_PART, GRID_RULE_PART, GRID_PART_COUNT };

/** Set the first group of fields, then call grid_open. Its parameter `knob` is live. */
typedef struct {
    int32_t width, height;
    uint32_t form;
    pop_neighborhood shape;
    int32_t radius;
    pop_rule_function *rule;
    void *context;

    pop_sim *sim;
    uint32_t cells;
    pop_part parts[GRID_PART_COUNT];
    const pop_part *part_list[GRID_PART_COUNT];
    pop_model_def def;
} test_grid;

typedef struct {
    int32_t width, height, knob;
} grid_params;

/** A size that is tiny, thin, or about a multiple of a vector or a block; a form; a shape. */
test_grid grid_at_random(dice *from, uint32_t most_cells);

/** Free it with sim_close. */
pop_status grid_try(test_grid *grid, const pop_lane_def *lanes, uint32_t lane_count, pop_isa isa,
                    pop_options options, pop_error *error);
void grid_open(test_grid *grid, const pop_lane_def *lanes, uint32_t lane_count, pop_isa isa,
               pop_options options);
pop_lane grid_lane(const test_grid *grid, uint32_t index);

/** The cell under each offset that lands on the grid, in reading order. Returns their number. */
uint32_t grid_neighbors(const test_grid *grid, uint32_t cell, uint32_t *cells);

#endif

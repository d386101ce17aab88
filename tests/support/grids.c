#include "support/grids.h"

#include <stdio.h>
#include <stdlib.h>

test_grid grid_at_random(dice *from, uint32_t most_cells) {
    static const int32_t widths[] = {1,   2,   3,   8,   24,   63,   64,  65,
                                     128, 511, 512, 520, 1024, 1025, 2100};
    test_grid grid = {.form = dice_below(from, 4), .radius = 1};
    grid.form |= dice_chance(from, 0.3) ? POP_HEXAGONS : 0;
    grid.shape = dice_chance(from, 0.5) ? POP_MOORE : POP_VON_NEUMANN;
    grid.width = dice_chance(from, 0.7) ? widths[dice_below(from, LENGTH_OF(widths))]
                                        : 1 + (int32_t)dice_below(from, 200);
    uint32_t most_rows = dice_chance(from, 0.3) ? 3 : most_cells / (uint32_t)grid.width;
    grid.height = 1 + (int32_t)dice_below(from, most_rows);
    if ((grid.form & POP_HEXAGONS) && (grid.form & POP_WRAP_Y))
        grid.height += grid.height % 2;
    return grid;
}

static pop_status do_nothing(POP_UNUSED pop_sim *sim, POP_UNUSED const pop_call *call) {
    return POP_OK;
}

pop_status grid_try(test_grid *grid, const pop_lane_def *lanes, uint32_t lane_count, pop_isa isa,
                    pop_options options, pop_error *error) {
    static const pop_param_def params[] = {
        {"grid_width", "Width", POP_INT, offsetof(grid_params, width), .max = 1e6, .reload = true},
        {"grid_height", "Height", POP_INT, offsetof(grid_params, height), .max = 1e6,
         .reload = true},
        {"knob", "Knob", POP_INT, offsetof(grid_params, knob), .max = 100}};
    grid->parts[GRID_PART] = (pop_part){POP_GRID_PART, "land", .lanes = lanes,
                                        .lane_count = lane_count, .form = grid->form};
    grid->parts[GRID_STEP_PART] = (pop_part){POP_STEP_PART, "step", .hook = do_nothing};
    grid->parts[GRID_RULE_PART] = (pop_part){grid->rule ? POP_RULE_PART : POP_NO_PART, "law",
                                             .rule = grid->rule, .context = grid->context};
    for (int i = 0; i < GRID_PART_COUNT; i++)
        grid->part_list[i] = &grid->parts[i];
    grid->def = (pop_model_def){POP_ABI_VERSION,
                                "grid",
                                "Grid",
                                "A grid.",
                                params,
                                .parts = grid->part_list,
                                .param_count = LENGTH_OF(params),
                                .part_count = GRID_PART_COUNT,
                                .params_size = sizeof(grid_params)};
    grid->cells = (uint32_t)(grid->width * grid->height);
    char settings[64];
    snprintf(settings, sizeof settings, "grid_width=%d grid_height=%d", grid->width, grid->height);
    pop_model *model = model_from(&grid->def, isa);
    pop_status status = sim_try(model, options, settings, &grid->sim, error);
    if (status)
        pop_model_close(model);
    return status;
}

void grid_open(test_grid *grid, const pop_lane_def *lanes, uint32_t lane_count, pop_isa isa,
               pop_options options) {
    pop_error error;
    expect_ok(grid_try(grid, lanes, lane_count, isa, options, &error), &error);
}

pop_lane grid_lane(const test_grid *grid, uint32_t index) {
    return pop_model_lane(pop_sim_model(grid->sim), GRID_PART, index);
}

/* On hexagons, by way of axial coordinates. */
static int32_t steps_between(const test_grid *grid, int32_t y, int32_t dx, int32_t dy) {
    if (grid->form & POP_HEXAGONS) {
        int32_t slant = dx - ((y + dy - ((y + dy) & 1)) / 2 - (y - (y & 1)) / 2);
        return (abs(slant) + abs(dy) + abs(slant + dy)) / 2;
    }
    if (grid->shape == POP_VON_NEUMANN)
        return abs(dx) + abs(dy);
    return abs(dx) > abs(dy) ? abs(dx) : abs(dy);
}

static int32_t place(int32_t at, int32_t side, bool wraps) {
    return at >= 0 && at < side ? at : wraps ? (at % side + side) % side : -1;
}

uint32_t grid_neighbors(const test_grid *grid, uint32_t cell, uint32_t *cells) {
    int32_t x = (int32_t)cell % grid->width, y = (int32_t)cell / grid->width;
    uint32_t count = 0;
    for (int32_t dy = -grid->radius; dy <= grid->radius; dy++)
        for (int32_t dx = -grid->radius; dx <= grid->radius; dx++) {
            int32_t column = place(x + dx, grid->width, grid->form & POP_WRAP_X);
            int32_t row = place(y + dy, grid->height, grid->form & POP_WRAP_Y);
            if ((dx || dy) && column >= 0 && row >= 0 &&
                steps_between(grid, y, dx, dy) <= grid->radius)
                cells[count++] = (uint32_t)(row * grid->width + column);
        }
    return count;
}

/* Kernels that loop over near cells, set places and defer rare work, against plain loops. */
#include "support/grids.h"

#include <populace/model.h>
#include <populace/view.h>

#include <stdio.h>

POP_MODEL(near, "Near", "Grids of each form.", GRID(4, 4), AGENTS(walker, 300), WORLD(10, 10),
          INT(past, "How far past the last cell walkers go", 0, 0, 9));
POP_PLANE(POP_TORUS);

enum { SKIPPED = 1, LAST = 2, RARE = 3, KINDS = 12 };

/* The sum tells the order, and dividing by the count shows an unfinished turn. */
#define LOOK(grid, cell, shape)                             \
    uint32_t sum = 0, count = 0;                            \
    POP_FOR_NEAR_CELLS (grid, cell, shape, 1, other) {      \
        count++;                                            \
        if (pop_of(grid##_kind, other) == SKIPPED)          \
            continue;                                       \
        sum = 31 * sum + other;                             \
        if (pop_rarely(pop_of(grid##_kind, other) == RARE)) \
            sum += pop_of(grid##_kind, 0);                  \
        if (pop_of(grid##_kind, other) == LAST)             \
            break;                                          \
    }                                                       \
    me.sum = sum / ((grid##__form & POP_TORUS) == POP_TORUS ? count : 1)

#define LOOKING_GRID(grid, form, shape, cell)              \
    POP_GRID(grid, form, DUAL(u8, kind), PLAIN(u32, sum)); \
    POP_KERNEL(grid##_look, grid) {                        \
        LOOK(grid, cell, shape);                           \
    }

// NOLINTBEGIN(clang-analyzer-core.DivideZero): every cell of a torus has neighbours
LOOKING_GRID(torus, POP_TORUS, POP_MOORE, slot)
LOOKING_GRID(walled, POP_BOUNDED, POP_MOORE, slot)
LOOKING_GRID(tube, POP_WRAP_X, POP_VON_NEUMANN, slot)
LOOKING_GRID(comb, POP_TORUS | POP_HEXAGONS, POP_MOORE, slot)
LOOKING_GRID(ring, POP_WRAP_Y | POP_HEXAGONS, POP_VON_NEUMANN, slot)
LOOKING_GRID(hive, POP_BOUNDED | POP_HEXAGONS, POP_MOORE, slot)
LOOKING_GRID(belt, POP_WRAP_X | POP_HEXAGONS, POP_MOORE, slot)
LOOKING_GRID(halved, POP_BOUNDED | POP_HEXAGONS, POP_MOORE, slot / 2)
// NOLINTEND(clang-analyzer-core.DivideZero)

POP_GRID(mixed, POP_TORUS | POP_HEXAGONS, DUAL(i8, tiny), DUAL(i16, small), DUAL(f32, real),
         DUAL(i64, large), PLAIN(i64, sum));

POP_KERNEL(blend, mixed) {
    me.sum = 0;
    POP_FOR_NEAR_CELLS (mixed, slot, POP_MOORE, 1, other) {
        me.sum = 3 * me.sum + pop_of(mixed_tiny, other) + pop_of(mixed_small, other) +
                 (int32_t)pop_of(mixed_real, other) + pop_of(mixed_large, other);
    }
    me.tiny = -me.tiny;
}

POP_POPULATION(walker, PLACE(walled, cell), PLAIN(u32, sum), PLAIN(f32, x), PLAIN(f32, y),
               VIEW(i16, shade));

POP_KERNEL(glance, walker) {
    me.cell = slot ? slot % (uint32_t)(pop_width() * pop_height()) : POP_NONE;
    LOOK(walled, me.cell, POP_MOORE);
}

POP_KERNEL(stray, walker, WHERE(me.sum == 0)) {
    me.cell = slot == 70 ? (uint32_t)(pop_width() * pop_height() - 1 + p->past) : POP_NONE;
}

POP_PAIR_KERNEL(follow, walker, walker, 1) {
    me.cell = slot == 70 ? (uint32_t)(pop_width() * pop_height() - 1 + p->past) : me.cell;
}

POP_STEP {}

static uint32_t plain_sum(const test_grid *grid, pop_lane kind, uint32_t cell) {
    uint32_t cells[8], all = grid_neighbors(grid, cell, cells), sum = 0, count = 0;
    for (int64_t seen = 0; count < all && seen != LAST; count++) {
        seen = pop_get(grid->sim, kind, cells[count]);
        if (seen != SKIPPED)
            sum = 31 * sum + cells[count] +
                  (seen == RARE ? (uint32_t)pop_get(grid->sim, kind, 0) : 0);
    }
    return (grid->form & POP_TORUS) == POP_TORUS && count ? sum / count : sum;
}

#define CASE(grid, shape, divisor) \
    { grid##_look, grid##_kind, grid##_sum, grid##__form, shape, divisor }

static void check_size(int32_t width, int32_t height, dice *from) {
    const struct {
        pop_kernel look;
        pop_lane kind, sum;
        uint32_t form;
        pop_neighborhood shape;
        uint32_t divisor;
    } cases[] = {CASE(torus, POP_MOORE, 1),  CASE(tube, POP_VON_NEUMANN, 1),
                 CASE(comb, POP_MOORE, 1),   CASE(ring, POP_VON_NEUMANN, 1),
                 CASE(hive, POP_MOORE, 1),   CASE(belt, POP_MOORE, 1),
                 CASE(halved, POP_MOORE, 2), CASE(walled, POP_MOORE, 1)};
    char settings[64];
    snprintf(settings, sizeof settings, "grid_width=%d grid_height=%d", width, height);
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, settings);
    test_grid grid = {width, height, .radius = 1, .sim = sim, .cells = (uint32_t)(width * height)};
    /* The engine tries the vector loop and single turns by turns at first. */
    for (size_t run = 0; run < 3 * LENGTH_OF(cases); run++) {
        const size_t i = run / 3;
        grid.form = cases[i].form;
        grid.shape = cases[i].shape;
        for (uint32_t cell = 0; cell < grid.cells; cell++)
            pop_set(sim, cases[i].kind, cell, dice_below(from, KINDS));
        pop_run(sim, cases[i].look);
        for (uint32_t cell = 0; cell < grid.cells; cell++)
            assert_int_equal(pop_get(sim, cases[i].sum, cell),
                             plain_sum(&grid, cases[i].kind, cell / cases[i].divisor));
    }
    pop_run(sim, glance);
    for (uint32_t who = 0; who < pop_size(sim, walker); who++)
        assert_int_equal(pop_get(sim, walker_sum, who),
                         who ? plain_sum(&grid, walled_kind, who % grid.cells) : 0);
    expect_running(sim);
    sim_close(sim);
}

TEST(an_unrolled_loop_visits_what_a_scan_finds) {
    static const int32_t sizes[][2] = {{1, 2},    {1, 1100}, {2, 64}, {3, 50},
                                       {1025, 2}, {64, 34},  {47, 48}};
    dice from = {1};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++)
        check_size(sizes[i][0], sizes[i][1], &from);
}

static void check_blend(pop_sim *sim, dice *from) {
    const int32_t width = (int32_t)pop_grid_width(sim), height = (int32_t)pop_grid_height(sim);
    const test_grid grid = {width,       height,     .form = mixed__form,
                            .radius = 1, .sim = sim, .cells = (uint32_t)(width * height)};
    int64_t totals[60 * 40];
    for (uint32_t cell = 0; cell < grid.cells; cell++) {
        const int64_t value = (int64_t)dice_below(from, 201) - 100;
        pop_set(sim, mixed_tiny, cell, value);
        pop_set(sim, mixed_small, cell, 300 * value);
        pop_set_real(sim, mixed_real, cell, (float)(70000 * value));
        pop_set(sim, mixed_large, cell, value * 0x100000000);
        totals[cell] = value * (1 + 300 + 70000 + 0x100000000);
    }
    pop_run(sim, blend);
    for (uint32_t cell = 0; cell < grid.cells; cell++) {
        uint32_t cells[8];
        int64_t sum = 0;
        for (uint32_t i = 0, count = grid_neighbors(&grid, cell, cells); i < count; i++)
            sum = 3 * sum + totals[cells[i]];
        assert_int_equal(pop_get(sim, mixed_sum, cell), sum);
    }
}

TEST(neighbours_of_every_type_are_right_in_a_copy_and_after_a_reset) {
    dice from = {2};
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "grid_width=40 grid_height=60");
    check_blend(sim, &from);
    assert_int_equal(pop_sim_reset(sim, 1, NULL), POP_OK);
    for (int run = 0; run < 3; run++)
        check_blend(sim, &from);
    pop_sim *copy;
    assert_int_equal(pop_sim_copy(sim, &copy, NULL), POP_OK);
    check_blend(copy, &from);
    pop_sim_free(copy);
    sim_close(sim);
}

TEST(a_kernel_cannot_set_a_place_that_does_not_exist) {
    const pop_kernel kernels[] = {stray, stray, follow};
    for (size_t i = 0; i < LENGTH_OF(kernels); i++) {
        pop_sim *sim = sim_open(&pop_model_export, (pop_options){.plain = i == 0}, "");
        pop_set(sim, walker_sum, 5, 1);
        pop__write(sim, walker_cell, 5, 99);
        pop_run(sim, kernels[i]);
        expect_running(sim);
        assert_int_equal(pop_get(sim, walker_cell, 70), 15);
        assert_int_equal(pop_get(sim, walker_cell, 5), 99);
        sim_set(sim, "past", "1");
        pop_run(sim, kernels[i]);
        expect_broken(sim, "walker 70: lane cell was given a place that does not exist");
        sim_close(sim);
    }
}

TEST(a_view_lane_of_numbers_colours_the_living) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    const int64_t shades[] = {-10, 40, 500};
    for (uint32_t who = 0; who < LENGTH_OF(shades); who++)
        pop_set(sim, walker_shade, who, shades[who]);
    pop_retire(sim, walker, 2);
    pop_snapshot *snapshot;
    assert_int_equal(pop_snapshot_create(sim, &snapshot, NULL), POP_OK);
    assert_int_equal(pop_snapshot_refresh(snapshot, NULL, NULL), POP_OK);
    const pop_agent_layer *layer = snapshot->agent_layers;
    assert_true(layer->palette.numeric && layer->palette.low == -10 && layer->palette.high == 40);
    assert_true(layer->colors[0] == 0 && layer->colors[1] == 255 && layer->colors[3] == 51);
    pop_snapshot_free(snapshot);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unrolled_loop_visits_what_a_scan_finds),
        cmocka_unit_test(neighbours_of_every_type_are_right_in_a_copy_and_after_a_reset),
        cmocka_unit_test(a_kernel_cannot_set_a_place_that_does_not_exist),
        cmocka_unit_test(a_view_lane_of_numbers_colours_the_living),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Neighbourhoods, counts and sums, and how grids are drawn and written. */
#include "support/grids.h"

#include "io/draw/picture_grid.h"
#include "store/table.h"

#include <populace/export.h>
#include <populace/kernel/near_cells.h>
#include <populace/view.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NEAR = 1000, TOTALS = POP_F32 + 1 };
static const pop_grid land = {GRID_PART};

/* A lane of each type, in the order of pop_type, and then the same again for totals. */
static const pop_lane_def lanes[] = {
    {"a", .type = POP_U8},  {"b", .type = POP_U16}, {"c", .type = POP_U32}, {"d", .type = POP_I8},
    {"e", .type = POP_I16}, {"f", .type = POP_I32}, {"g", .type = POP_I64}, {"h", .type = POP_F32},
    {"i", .type = POP_U8},  {"j", .type = POP_U16}, {"k", .type = POP_U32}, {"l", .type = POP_I8},
    {"m", .type = POP_I16}, {"n", .type = POP_I32}, {"o", .type = POP_I64}, {"p", .type = POP_F32}};

static void open_plainly(test_grid *grid) {
    grid_open(grid, lanes, LENGTH_OF(lanes), pop_isa_best(), (pop_options){0});
}

static int by_value(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

TEST(a_tiny_torus_has_few_distinct_cells_and_all_its_offsets) {
    test_grid two = {2, 2, .form = POP_TORUS}, four = {4, 4, .form = POP_TORUS};
    open_plainly(&two);
    open_plainly(&four);
    assert_int_equal(pop_grid_near(two.sim, land, 0, POP_MOORE, 1, NULL, 0), 3);
    assert_int_equal(pop_grid_near(four.sim, land, 5, POP_MOORE, 2, NULL, 0), 15);
    pop_grid_count_neighbors(two.sim, grid_lane(&two, POP_U8), 0, POP_MOORE, 1,
                             grid_lane(&two, TOTALS));
    assert_int_equal(pop_get(two.sim, grid_lane(&two, TOTALS), 0), 8);
    assert_int_equal(pop_grid_cell(four.sim, land, -1, 9), 7);
    sim_close(two.sim);
    sim_close(four.sim);
}

TEST(a_torus_of_hexagons_needs_an_even_height) {
    test_grid grid = {5, 5, .form = POP_TORUS | POP_HEXAGONS};
    pop_error error;
    assert_int_equal(grid_try(&grid, lanes, 1, pop_isa_best(), (pop_options){0}, &error),
                     POP_EINPUT);
    expect_contains(error.message, "must be even");
}

TEST(a_hexagon_touches_six_others_and_is_drawn_so) {
    enum { SIDE = 420, PITCH = 40 };
    static const uint32_t touching[] = {33, 34, 43, 45, 53, 54};
    test_grid grid = {10, 10, .form = POP_HEXAGONS};
    open_plainly(&grid);
    uint32_t cells[6];
    assert_int_equal(pop_grid_near(grid.sim, land, 44, POP_MOORE, 1, cells, 6), 6);
    assert_memory_equal(cells, touching, sizeof cells);
    for (int i = 0; i < 6; i++)
        pop_set(grid.sim, grid_lane(&grid, 0), cells[i], 7);
    pop_error error;
    pop_snapshot *snapshot;
    pop_canvas canvas;
    expect_ok(pop_snapshot_create(grid.sim, &snapshot, &error), &error);
    expect_ok(pop_snapshot_refresh(snapshot, NULL, &error), &error);
    const pop_grid_layer *layer = snapshot->grid_layers;
    assert_true(snapshot->y_down && layer->palette.numeric && layer->palette.low == 0 &&
                layer->palette.high == 7);
    expect_ok(pop_canvas_init(&canvas, SIDE, SIDE, 0xFF, &error), &error);
    pop_canvas_grid(&canvas, layer, (pop_spot){0, 0},
                    (pop_spot){SIDE, SIDE * snapshot->height / snapshot->width});
    /* Just inside each side lies the cell itself, and just outside one that touches it. */
    double x = 4.5 * PITCH, y = (4 * sqrt(3) / 2 + 1 / sqrt(3)) * PITCH;
    for (int side = 0; side < 6; side++)
        for (size_t ring = 0; ring < 2; ring++) {
            double angle = side * M_PI / 3, reach = (ring ? 0.58 : 0.42) * PITCH;
            assert_int_equal(*pop_canvas_pixel(&canvas, (uint32_t)(x + reach * cos(angle)),
                                               (uint32_t)(y + reach * sin(angle))),
                             layer->palette.swatches[ring * 255].rgba >> 8);
        }
    pop_canvas_free(&canvas);
    pop_snapshot_free(snapshot);
    sim_close(grid.sim);
}

/* The middle of the `nth` of `count` equal shares of a draw. */
static pop_draw draw_for(uint32_t nth, uint32_t count, pop_ledger *ledger) {
    return (pop_draw){.agent = {0, (uint32_t)((nth + 0.5) / (count + !count) * 0x1p32)},
                      .ledger = ledger};
}

static void check_walk(const test_grid *grid, uint32_t cell, const uint32_t *expected,
                       uint32_t count) {
    const pop__scope pop__in = {.extent = pop__extent(grid->sim)};
    const uint32_t land__part = 0, land__form = grid->form;
    pop_ledger ledger = {0}, *pop__ledger = &ledger;
    uint32_t visited = 0;
    POP_FOR_NEAR_CELLS (land, cell, grid->shape, grid->radius, other) {
        assert_int_equal(other, visited < count ? expected[visited] : POP_NONE);
        visited++;
        assert_int_equal(other, pop_cell_at(land, pop_cell_x(cell) + pop_near_dx(other),
                                            pop_cell_y(cell) + pop_near_dy(other)));
    }
    assert_int_equal(visited, count);
    for (uint32_t i = 0; grid->radius == 1 && i < count + !count; i++) {
        pop_draw draw = draw_for(i, count, &ledger);
        assert_int_equal(pop_random_neighbor(land, draw, cell, grid->shape),
                         count ? expected[i] : cell);
    }
    assert_int_equal(ledger.fault, 0);
}

static void check_nowhere(const test_grid *grid, uint32_t cell) {
    const struct { pop_extent extent; } pop__in = {pop__extent(grid->sim)};
    const uint32_t land__form = grid->form;
    check_walk(grid, cell, NULL, 0);
    if (!pop__in.extent.width || !pop__in.extent.height) {
        fail_msg("the grid has no cells");
        return;
    }
    for (int32_t step = -1000; step <= 1000; step += 1000) {
        assert_int_equal(pop_cell_at(land, pop_cell_x(cell) + step, 0), POP_NONE);
        assert_int_equal(pop_cell_at(land, 0, pop_cell_y(cell) + step), POP_NONE);
    }
}

TEST(walks_and_queries_find_what_a_scan_finds) {
    dice from = {1};
    for (int trial = 0; trial < 400; trial++) {
        test_grid grid = grid_at_random(&from, 50);
        grid.width = 1 + grid.width % 9;
        grid.radius = trial % 2 ? 1 : (int32_t)dice_below(&from, 9);
        open_plainly(&grid);
        check_nowhere(&grid, POP_NONE);
        check_nowhere(&grid, grid.cells);
        for (uint32_t cell = 0; cell < grid.cells; cell++) {
            uint32_t all[MOST_NEAR], found[MOST_NEAR], count = grid_neighbors(&grid, cell, all),
                                                       distinct = 0;
            check_walk(&grid, cell, all, count);
            qsort(all, count, sizeof *all, by_value);
            for (uint32_t i = 0; i < count; i++)
                if (all[i] != cell && (!distinct || all[distinct - 1] != all[i]))
                    all[distinct++] = all[i];
            assert_int_equal(pop_grid_near(grid.sim, land, cell, grid.shape, (uint32_t)grid.radius,
                                           found, MOST_NEAR),
                             distinct);
            qsort(found, distinct, sizeof *found, by_value);
            assert_memory_equal(found, all, distinct * sizeof *all);
        }
        sim_close(grid.sim);
    }
}

static double get(const test_grid *grid, pop_lane lane, uint32_t cell) {
    return lane.type == POP_F32 ? pop_get_real(grid->sim, lane, cell)
                                : (double)pop_get(grid->sim, lane, cell);
}

/* Reals are eighths, so that any order of summing is exact. */
static void set_at_random(const test_grid *grid, pop_lane lane, uint32_t cell, bool few_values,
                          dice *from) {
    int64_t bits = few_values ? dice_below(from, 3) : dice_word(from);
    if (lane.type == POP_F32)
        pop_set_real(grid->sim, lane, cell, (float)(int8_t)bits / 8);
    else
        pop_set(grid->sim, lane, cell, pop__load(&bits, lane.type, 0));
}

static void check_matches(const test_grid *grid, pop_lane lane, uint32_t cell) {
    const uint32_t radius = (uint32_t)grid->radius;
    uint32_t near[MOST_NEAR], count = 0;
    uint32_t all = pop_grid_near(grid->sim, land, cell, grid->shape, radius, near, MOST_NEAR);
    for (uint32_t i = 0; i < all; i++)
        if (pop_get(grid->sim, lane, near[i]) == 1)
            near[count++] = near[i];
    assert_int_equal(pop_grid_count_near(grid->sim, lane, 1, cell, grid->shape, radius), count);
    pop_ledger ledger = {0};
    for (uint32_t i = 0; i < count + !count; i++)
        assert_int_equal(pop_grid_pick_near(grid->sim, lane, 1, cell, grid->shape, radius,
                                            draw_for(i, count, &ledger)),
                         count ? near[i] : POP_NONE);
}

TEST(matches_near_a_cell_are_those_of_its_list) {
    dice from = {7};
    for (int trial = 0; trial < 150; trial++) {
        test_grid grid = grid_at_random(&from, 50);
        grid.width = 13 + (int32_t)dice_below(&from, 24);
        grid.height = 2 + 2 * (int32_t)dice_below(&from, 10);
        grid.radius = (int32_t)dice_below(&from, 9);
        grid_open(&grid, lanes, LENGTH_OF(lanes), POP_ISA_BASELINE + trial % pop_isa_best(),
                  (pop_options){0});
        const pop_lane lane = grid_lane(&grid, trial % 7 ? POP_U8 : POP_I32);
        for (uint32_t cell = 0; cell < grid.cells; cell++)
            set_at_random(&grid, lane, cell, true, &from);
        for (uint32_t cell = 0; cell < grid.cells; cell += 1 + dice_below(&from, 5))
            check_matches(&grid, lane, cell);
        sim_close(grid.sim);
    }
}

static void check_totals(const test_grid *grid, pop_lane lane, bool counting, pop_lane totals) {
    if (counting)
        pop_grid_count_neighbors(grid->sim, lane, 1, grid->shape, (uint32_t)grid->radius, totals);
    else
        pop_grid_sum_neighbors(grid->sim, lane, grid->shape, (uint32_t)grid->radius, totals);
    expect_running(grid->sim);
    for (uint32_t cell = 0; cell < grid->cells; cell++) {
        uint32_t near[MOST_NEAR], count = grid_neighbors(grid, cell, near);
        double total = 0;
        for (uint32_t i = 0; i < count; i++)
            total += counting ? get(grid, lane, near[i]) == 1 : get(grid, lane, near[i]);
        if (get(grid, totals, cell) != total)
            fail_msg("cell %u of %d by %d, form %u, radius %d", cell, grid->width, grid->height,
                     grid->form, grid->radius);
    }
}

TEST(counts_and_sums_equal_plain_loops_and_follow_edits) {
    static const pop_type sums[][2] = {{POP_U8, POP_U32},  {POP_U8, POP_I64},  {POP_U16, POP_I32},
                                       {POP_U32, POP_I64}, {POP_I8, POP_I32},  {POP_I16, POP_I64},
                                       {POP_I32, POP_I64}, {POP_F32, POP_F32}, {POP_I8, POP_I16}};
    dice from = {2};
    for (uint32_t trial = 0; trial < 900; trial++) {
        bool counting = trial % 2, wide = trial % 5 == 0;
        test_grid grid = grid_at_random(&from, wide ? 600 : 9000);
        grid.radius = (int32_t)dice_below(&from, wide ? 8 : 3);
        grid_open(
            &grid, lanes, LENGTH_OF(lanes),
            (pop_isa)(POP_ISA_BASELINE + dice_below(&from, pop_isa_best() - POP_ISA_BASELINE + 1)),
            (pop_options){.threads = 1 + trial % 3, .plain = trial % 7 == 0});
        const pop_type *pair = sums[dice_below(&from, LENGTH_OF(sums))];
        uint32_t count_type = dice_below(&from, POP_F32);
        pop_lane lane = grid_lane(&grid, counting ? dice_below(&from, POP_F32) : pair[0]);
        pop_lane totals = grid_lane(&grid, TOTALS + (!counting                      ? pair[1]
                                                     : wide && count_type == POP_I8 ? POP_U8
                                                                                    : count_type));
        for (uint32_t cell = 0; cell < grid.cells; cell++)
            set_at_random(&grid, lane, cell, counting, &from);
        check_totals(&grid, lane, counting, totals);
        set_at_random(&grid, lane, trial % 3 ? dice_below(&from, grid.cells) : 0, counting, &from);
        set_at_random(&grid, totals, dice_below(&from, grid.cells), true, &from);
        check_totals(&grid, lane, counting, totals);
        sim_close(grid.sim);
    }
}

TEST(only_blocks_whose_counts_differ_are_stamped) {
    test_grid grid = {POP_BLOCK_ROWS, 40, POP_TORUS, .radius = 1};
    open_plainly(&grid);
    pop_lane lane = grid_lane(&grid, POP_U8), counts = grid_lane(&grid, TOTALS);
    check_totals(&grid, lane, true, counts);
    uint64_t before = pop_sim_mark_time(grid.sim);
    pop_set(grid.sim, lane, 5, 1);
    check_totals(&grid, lane, true, counts);
    uint32_t *blocks;
    assert_int_equal(pop_table_changed_blocks(grid.sim, pop_sim_table(grid.sim, GRID_PART),
                                              1u << TOTALS, before, &blocks),
                     3);
    assert_memory_equal(blocks, ((uint32_t[]){0, 1, 39}), 3 * sizeof *blocks);
    sim_close(grid.sim);
}

TEST(totals_that_might_not_fit_are_refused) {
    test_grid grid = {3, 3, .form = POP_TORUS};
    open_plainly(&grid);
    pop_lane bytes = grid_lane(&grid, POP_U8), reals = grid_lane(&grid, POP_F32);
    pop_grid_count_neighbors(grid.sim, bytes, 0, POP_MOORE, 8, grid_lane(&grid, TOTALS + POP_U8));
    expect_broken(grid.sim, "land_i cannot hold a total over 288 neighbours");
    pop_grid_sum_neighbors(grid.sim, grid_lane(&grid, POP_I8), POP_MOORE, 1,
                           grid_lane(&grid, TOTALS + POP_U32));
    expect_broken(grid.sim, "from -1024 to 1016");
    pop_grid_sum_neighbors(grid.sim, reals, POP_MOORE, 1, bytes);
    expect_broken(grid.sim, "must hold real numbers");
    pop_grid_count_neighbors(grid.sim, bytes, 0, POP_MOORE, 1, bytes);
    expect_broken(grid.sim, "add another lane");
    pop_grid_near(grid.sim, land, 0, POP_MOORE, (uint32_t)-1, NULL, 0);
    expect_broken(grid.sim, "not -1");
    pop_set_real(grid.sim, reals, 0, INFINITY);
    pop_set_real(grid.sim, reals, 1, -INFINITY);
    pop_grid_sum_neighbors(grid.sim, reals, POP_MOORE, 1, grid_lane(&grid, TOTALS + POP_F32));
    expect_broken(grid.sim, "became NaN");
    sim_close(grid.sim);
}

TEST(a_model_without_agents_writes_its_cells) {
    static const pop_lane_def few[] = {{"grass", .type = POP_U8}, {"x", .type = POP_U8}};
    test_grid grid = {.width = 2, .height = 2};
    grid_open(&grid, few, 2, pop_isa_best(), (pop_options){0});
    pop_set(grid.sim, grid_lane(&grid, 0), 2, 9);
    char text[200] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    pop_error error;
    expect_ok(pop_agents_write(file, grid.sim, &error), &error);
    fclose(file);
    assert_string_equal(text, "x,y,grass,lane.x\n0,0,0,0\n1,0,0,0\n0,1,9,0\n1,1,0,0\n");
    assert_int_equal(pop_sim_population(grid.sim), 4);
    sim_close(grid.sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tiny_torus_has_few_distinct_cells_and_all_its_offsets),
        cmocka_unit_test(a_torus_of_hexagons_needs_an_even_height),
        cmocka_unit_test(a_hexagon_touches_six_others_and_is_drawn_so),
        cmocka_unit_test(walks_and_queries_find_what_a_scan_finds),
        cmocka_unit_test(matches_near_a_cell_are_those_of_its_list),
        cmocka_unit_test(counts_and_sums_equal_plain_loops_and_follow_edits),
        cmocka_unit_test(only_blocks_whose_counts_differ_are_stamped),
        cmocka_unit_test(totals_that_might_not_fit_are_refused),
        cmocka_unit_test(a_model_without_agents_writes_its_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

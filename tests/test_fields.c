/* Deposits, decay, diffusion and AROUND, against plain loops on seeded random worlds. */
#include "support/dice.h"
#include "support/sims.h"

#include <populace/model.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

POP_MODEL(fields, "Fields", "A field on each form of grid.", AGENTS(bug, 3000), WORLD(50, 20),
          GRID(10, 10), INT(dx, "Offset", 0, -2, 2), INT(dy, "Offset", 0, -2, 2));
#define FIELD_LANES DUAL(f32, level), PLAIN(u8, wall), PLAIN(i16, height)
POP_GRID(box, POP_BOUNDED, FIELD_LANES);
POP_GRID(tube, POP_WRAP_X, FIELD_LANES);
POP_GRID(drum, POP_WRAP_Y, FIELD_LANES);
POP_GRID(torus, POP_TORUS, FIELD_LANES);
POP_POPULATION(bug, PLACE(box, cell), PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, amount),
               PLAIN(u16, kind), PLAIN(f32, level), PLAIN(i32, wall), PLAIN(i32, height));

#define SENSE(grid)                                                               \
    POP_KERNEL(sense_##grid, bug, WHERE(me.kind != 1),                            \
               AROUND(grid, me.cell, grid##_height, grid##_level, grid##_wall)) { \
        me.level = pop_around(grid##_level, p->dx, p->dy, -0.5f);                 \
        me.wall = pop_around(grid##_wall, p->dx, p->dy, 77);                      \
        me.height = pop_around(grid##_height, p->dx, p->dy, -7);                  \
    }
SENSE(box)
SENSE(tube)
SENSE(drum)
SENSE(torus)

POP_KERNEL(shift, torus, AROUND(torus, slot, torus_level)) {
    me.level = pop_around(torus_level, -1, 1, 0);
}

POP_KERNEL(locate, bug) {
    me.cell = pop_cell_under(me.x, me.y);
}

POP_STEP {}

enum { LEVEL, WALL, HEIGHT };
static const uint32_t sizes[][2] = {{1, 1},   {2, 2},    {1, 70},   {3, 2},    {67, 1},
                                    {9, 700}, {130, 46}, {1024, 6}, {2500, 8}, {3100, 2}};

/* Each world is tried on every instruction set, with threads, and with nothing skipped. */
enum { WAYS = 4 };

static pop_sim *open_way(const pop_model_def *def, uint32_t way, const uint32_t *size) {
    char settings[64];
    snprintf(settings, sizeof settings, "grid_width=%u grid_height=%u num_agents=%u", size[0],
             size[1], 17000);
    const pop_isa isa = POP_ISA_BASELINE + way % (pop_isa_best() - POP_ISA_BASELINE + 1);
    return sim_build(model_from(def, isa),
                     (pop_options){.threads = way == 2 ? 3 : 1, .plain = way == 3}, settings);
}

static void expect_same_state(pop_sim *sim, uint32_t way, uint64_t *first) {
    *first = way ? *first : sim_hash(sim);
    assert_int_equal(sim_hash(sim), *first);
    sim_close(sim);
}

static long cell_at(const uint32_t *size, uint32_t form, long x, long y) {
    x = form & POP_WRAP_X ? (x + size[0]) % size[0] : x;
    y = form & POP_WRAP_Y ? (y + size[1]) % size[1] : y;
    return x >= 0 && x < size[0] && y >= 0 && y < size[1] ? y * size[0] + x : -1;
}

static double *copy_of(pop_sim *sim, pop_lane lane, uint32_t cells) {
    double *values = calloc(cells, sizeof *values);
    assert_non_null(values);
    for (uint32_t cell = 0; cell < cells; cell++)
        values[cell] = pop_get_real(sim, lane, cell);
    return values;
}

static void scatter_bugs(pop_sim *sim, dice *from, const uint32_t *size) {
    for (uint32_t slot = 0; slot < pop_size(sim, bug); slot++) {
        /* The first thousands crowd into a corner, and are all of one kind. */
        uint32_t x = dice_below(from, slot < 4000 && size[0] > 2 ? 2 : size[0]);
        uint32_t y = slot < 4000 ? 0 : dice_below(from, size[1]);
        pop_set(sim, bug_cell, slot, y * size[0] + x);
        pop_set_real(sim, bug_x, slot,
                     (float)((x + 0.1 + 0.8 * dice_uniform(from)) * 50 / size[0]));
        pop_set_real(sim, bug_y, slot,
                     (float)((y + 0.1 + 0.8 * dice_uniform(from)) * 20 / size[1]));
        pop_set(sim, bug_kind, slot, slot < 4000 ? 300 : dice_chance(from, 0.5) ? 300 : 1);
        pop_set_real(sim, bug_amount, slot,
                     (float)ldexp(dice_uniform(from) - 0.3,
                                  (int)((x + 7 * y) % 240) - 140 + (int)dice_below(from, 12)));
    }
    for (uint32_t slot = 9000; slot < 12000; slot += 1 + dice_below(from, 5)) {
        pop_set(sim, bug_cell, slot, POP_NONE);
        pop_retire(sim, bug, slot);
    }
}

static void expect_deposit(pop_sim *sim, uint32_t cells, bool sums, bool filtered,
                           bool by_position) {
    double *before = copy_of(sim, box_level, cells), *wanted = copy_of(sim, box_level, cells);
    for (uint32_t slot = 0; slot < 17000; slot++)
        if (pop_alive(sim, bug, slot) && (!filtered || pop_get(sim, bug_kind, slot) == 300)) {
            double *value = &wanted[pop_get(sim, bug_cell, slot)];
            double amount = pop_get_real(sim, bug_amount, slot);
            *value = sums ? *value + amount : fmax(*value, amount);
        }
    pop_depositors who = by_position ? pop_at_position(bug_x, bug_y) : pop_at_cell(bug_cell);
    (sums ? pop_deposit_sum : pop_deposit_max)(sim, box_level, bug_amount,
                                               filtered ? pop_only(bug_kind, 300, who) : who);
    expect_running(sim);
    double total = 0, size = 0;
    for (uint32_t cell = 0; cell < cells; cell++) {
        double ours = pop_get_real(sim, box_level, cell);
        double slack = 0x1p-23 * (fabs(wanted[cell]) + fabs(before[cell])) + 0x1p-149;
        assert_true(fabs(ours - wanted[cell]) <= (sums ? slack : 0));
        total += ours, size += fabs(ours);
    }
    assert_true(fabs(pop_sum(sim, box_level) - total) <= 1e-12 * size);
    free(before);
    free(wanted);
}

TEST(deposits_match_a_plain_loop) {
    for (size_t i = 0; i < LENGTH_OF(sizes); i++)
        for (uint64_t way = 0, hash; way < WAYS; way++) {
            pop_sim *sim = open_way(&pop_model_export, way, sizes[i]);
            dice from = {i};
            scatter_bugs(sim, &from, sizes[i]);
            for (uint32_t form = 0; form < 8; form++) {
                expect_deposit(sim, sizes[i][0] * sizes[i][1], form & 1, form & 2, form & 4);
                pop_decay(sim, box_level, 0.25f, 0);
            }
            expect_same_state(sim, way, &hash);
        }
}

TEST(a_sum_keeps_small_amounts_in_any_order) {
    for (uint32_t large = 0; large < 3000; large += 1499) {
        pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
        pop_fill(sim, bug_amount, 0x1p-26);
        pop_set_real(sim, bug_amount, large, 1);
        pop_deposit_sum(sim, box_level, bug_amount, pop_at_cell(bug_cell));
        assert_true(pop_get_real(sim, box_level, 0) == (float)(1 + 2999 * 0x1p-26));
        pop_fill(sim, box_level, -1);
        pop_fill(sim, bug_amount, -0.0);
        pop_set_real(sim, bug_amount, large, 0);
        pop_deposit_max(sim, box_level, bug_amount, pop_at_cell(bug_cell));
        assert_int_equal(pop_float_to_bits(pop_get_real(sim, box_level, 0)), 0);
        sim_close(sim);
    }
}

TEST(decay_matches_a_plain_loop) {
    for (size_t i = 0; i < LENGTH_OF(sizes); i++)
        for (uint32_t way = 0; way < WAYS; way++) {
            const uint32_t cells = sizes[i][0] * sizes[i][1];
            pop_sim *sim = open_way(&pop_model_export, way, sizes[i]);
            dice from = {i};
            for (int tick = 0; tick < 12; tick++) {
                for (int drop = 0; drop < 3 && tick % 8 < 2; drop++)
                    pop_set_real(sim, box_level, dice_below(&from, cells), drop ? 1 : -0.5f);
                double *before = copy_of(sim, box_level, cells), total = 0;
                pop_decay(sim, box_level, 0.5f, 0.0625f);
                for (uint32_t cell = 0; cell < cells; cell++) {
                    double wanted = fabs(before[cell]) < 0.125 ? 0 : before[cell] / 2;
                    assert_true(pop_get_real(sim, box_level, cell) == wanted);
                    total += wanted;
                }
                assert_true(pop_sum(sim, box_level) == total);
                free(before);
            }
            sim_close(sim);
        }
}

static bool adjoins(uint32_t form, pop_neighborhood shape, long y, long dx, long dy) {
    if (form & POP_HEXAGONS)
        return dy ? dx == 0 || dx == (y % 2 ? 1 : -1) : dx != 0;
    return shape == POP_MOORE ? dx || dy : !dx != !dy;
}

/* Each cell hands out its parts, which is not how the engine works it out. */
static void expect_diffusion(pop_sim *sim, const uint32_t *size, uint32_t form, bool walled,
                             pop_neighborhood shape, float share) {
    const uint32_t cells = size[0] * size[1];
    double *before = copy_of(sim, box_level, cells), *wanted = copy_of(sim, box_level, cells);
    double *near = copy_of(sim, box_level, cells), mass = pop_sum(sim, box_level);
    const double part = (double)share / (form & POP_HEXAGONS ? 6 : shape == POP_MOORE ? 8 : 4);
    for (uint32_t cell = 0; cell < cells; cell++)
        for (long k = 0, y = cell / size[0]; before[cell] != 0 && k < 9; k++) {
            long to = cell_at(size, form, cell % size[0] + k % 3 - 1, y + k / 3 - 1);
            if (to < 0 || !adjoins(form, shape, y, k % 3 - 1, k / 3 - 1) ||
                (walled &&
                 (pop_get(sim, box_wall, cell) == 200 || pop_get(sim, box_wall, to) == 200)))
                continue;
            wanted[to] += part * before[cell];
            wanted[cell] -= part * before[cell];
            near[to] += before[cell];
        }
    if (walled)
        pop_diffuse_between(sim, box_level, share, shape, box_wall, 200);
    else
        pop_diffuse(sim, box_level, share, shape);
    expect_running(sim);
    for (uint32_t cell = 0; cell < cells; cell++) {
        double ours = pop_get_real(sim, box_level, cell);
        assert_true(ours >= 0 && fabs(ours - wanted[cell]) <= 4e-7 * near[cell]);
    }
    assert_true(fabs(pop_sum(sim, box_level) - mass) <= 3e-7 * mass);
    free(before);
    free(wanted);
    free(near);
}

/* The model with its first grid in another form. */
static const pop_model_def *reformed(uint32_t form) {
    static pop_model_def def;
    static const pop_part *parts[POP_MAX_PARTS];
    static pop_part grid;
    def = pop_model_export;
    grid = *def.parts[box.part];
    grid.form = form;
    for (uint32_t part = 0; part < def.part_count; part++)
        parts[part] = part == box.part ? &grid : def.parts[part];
    def.parts = parts;
    return &def;
}

/* Often a cell at the side of the grid or the end of a block, from which flows reach furthest. */
static uint32_t awkward_cell(dice *from, const uint32_t *size) {
    uint32_t cells = size[0] * size[1], cell = dice_below(from, cells);
    uint32_t unit = dice_chance(from, 0.6) ? size[0] : dice_chance(from, 0.6) ? POP_BLOCK_ROWS : 1;
    return (cell / unit * unit + cells - dice_below(from, 2)) % cells;
}

TEST(diffusion_matches_a_plain_loop) {
    for (size_t i = 0; i < LENGTH_OF(sizes) * 8; i++) {
        const uint32_t *size = sizes[i / 8], form = i % 8;
        if ((form & POP_HEXAGONS) && (form & POP_WRAP_Y) && size[1] % 2)
            continue;
        for (uint64_t way = 0, hash; way < WAYS; way++) {
            pop_sim *sim = open_way(reformed(form), way, size);
            dice from = {i};
            for (uint32_t cell = 0; cell < size[0] * size[1]; cell++)
                pop_set(sim, box_wall, cell, dice_chance(&from, 0.25) ? 200 : cell % 3);
            for (uint32_t tick = 0; tick < 12; tick++) {
                if (tick < 8)
                    pop_decay(sim, box_level, 0, 0);
                for (uint32_t drop = 0; drop < (tick == 8 ? size[0] * size[1] : 1); drop++)
                    pop_set_real(sim, box_level, tick == 8 ? drop : awkward_cell(&from, size),
                                 (float)dice_uniform(&from));
                expect_diffusion(sim, size, form, tick % 4 >= 2,
                                 tick % 2 ? POP_VON_NEUMANN : POP_MOORE, tick % 3 ? 1 : 0.37f);
            }
            expect_same_state(sim, way, &hash);
        }
    }
}

TEST(a_walled_room_keeps_its_mass) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "grid_width=40 grid_height=30");
    for (uint32_t y = 0; y < 30; y++)
        pop_set(sim, box_wall, y * 40 + 10, 1);
    pop_set_real(sim, box_level, 9, 300);
    for (int tick = 0; tick < 5000; tick++)
        pop_diffuse_between(sim, box_level, 0.9f, POP_MOORE, box_wall, 1);
    assert_true(fabs(pop_sum(sim, box_level) - 300) < 300 * 1e-5);
    for (uint32_t cell = 0; cell < 1200; cell++)
        assert_true(fabsf(pop_get_real(sim, box_level, cell) - (cell % 40 < 10)) <=
                    (cell % 40 < 10 ? 1e-3f : 0));
    sim_close(sim);
}

static void expect_sensed(pop_sim *sim, const uint32_t *size, uint32_t form, long dx, long dy) {
    const pop_kernel kernels[] = {sense_box, sense_tube, sense_drum, sense_torus};
    const char *const offsets[] = {"-1", "0", "1"};
    sim_set(sim, "dx", offsets[dx + 1]);
    sim_set(sim, "dy", offsets[dy + 1]);
    pop_run(sim, kernels[form]);
    expect_running(sim);
    for (uint32_t slot = (uint32_t)(4 + dx + 3 * dy); slot < 17000; slot += 5) {
        if (!pop_alive(sim, bug, slot))
            continue;
        long cell = pop_get(sim, bug_cell, slot);
        long seen = cell_at(size, form, cell % size[0] + dx, cell / size[0] + dy);
        bool idle = pop_get(sim, bug_kind, slot) == 1;
        assert_true(pop_get_real(sim, bug_level, slot) == (idle       ? 0
                                                           : seen < 0 ? -0.5f
                                                                      : (float)seen));
        assert_int_equal(pop_get(sim, bug_wall, slot), idle ? 0 : seen < 0 ? 77 : seen % 251);
        assert_int_equal(pop_get(sim, bug_height, slot), idle ? 0 : seen < 0 ? -7 : -seen);
    }
}

TEST(around_reads_the_cells_of_a_plain_loop) {
    const pop_grid grids[] = {box, tube, drum, torus};
    for (size_t i = 0; i < LENGTH_OF(sizes) * WAYS; i++) {
        const uint32_t *size = sizes[i / WAYS], cells = size[0] * size[1];
        pop_sim *sim = open_way(&pop_model_export, i % WAYS, size);
        const pop_model *model = pop_sim_model(sim);
        scatter_bugs(sim, &(dice){i}, size);
        for (uint32_t form = 0; form < 4; form++) {
            for (uint32_t cell = 0; cell < cells; cell++) {
                pop_set_real(sim, pop_model_lane(model, grids[form].part, LEVEL), cell,
                             (float)cell);
                pop_set(sim, pop_model_lane(model, grids[form].part, WALL), cell, cell % 251);
                pop_set(sim, pop_model_lane(model, grids[form].part, HEIGHT), cell, -(int64_t)cell);
            }
            for (long k = 0; k < 9; k++)
                expect_sensed(sim, size, form, k % 3 - 1, k / 3 - 1);
        }
        pop_run(sim, shift);
        for (uint32_t cell = 0; cell < cells; cell++)
            assert_true(pop_get_real(sim, torus_level, cell) ==
                        (float)cell_at(size, POP_TORUS, cell % size[0] - 1L, cell / size[0] + 1));
        sim_close(sim);
    }
}

TEST(a_position_finds_its_cell_edges_included) {
    const struct {
        float x, y;
        uint32_t cell;
    } cases[] = {
        {0, 0, 0},    {-0.0f, 2, 10},        {4.99f, 1.99f, 0},     {5, 0, 1},
        {50, 20, 99}, {-1e-6f, 0, POP_NONE}, {0, 20.01f, POP_NONE}, {INFINITY, 0, POP_NONE}};
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    for (uint32_t i = 0; i < LENGTH_OF(cases); i++) {
        pop_set_real(sim, bug_x, i, cases[i].x);
        pop_set_real(sim, bug_y, i, cases[i].y);
        pop_run(sim, locate);
        assert_int_equal(pop_get(sim, bug_cell, i), cases[i].cell);
    }
    pop_deposit_max(sim, box_level, bug_amount, pop_at_position(bug_x, bug_y));
    expect_broken(sim, "bug 5 deposits into box_level but is not on the grid");
    sim_close(sim);
}

/* Every float that pop_uniform can give is at least as fine as these 2^24 points. */
TEST(lots_give_each_run_of_decisions_its_chance) {
    enum { POINTS = 1 << 24, DECISIONS = 7 };
    static uint32_t counts[1 << DECISIONS];
    pop_ledger ledger = {0};
    for (uint32_t point = 0; point < POINTS; point++) {
        pop_lots lots = pop_lots_from(
            (pop_draw){.agent = {0, point << 8}, .mode = POP__DRAW_READY, .ledger = &ledger});
        uint32_t run = 0;
        for (int32_t i = 0; i < DECISIONS; i++)
            run |= (uint32_t)pop_one_in(&lots, 3 + i) << i;
        counts[run]++;
    }
    for (uint32_t run = 0; run < LENGTH_OF(counts); run++) {
        double chance = 1;
        for (int i = 0; i < DECISIONS; i++)
            chance *= (run >> i & 1 ? 1.0 : 2.0 + i) / (3 + i);
        assert_true(fabs((double)counts[run] / POINTS - chance) < 2e-7);
    }
    assert_int_equal(ledger.fault, POP_FAULT_NONE);
    pop_lots lots = pop_lots_from((pop_draw){.agent = {~0u, ~0u}, .ledger = &ledger});
    assert_true(!pop_one_in(&lots, 1 << 20) && pop_one_in(&lots, 1) && !ledger.fault);
    pop_one_in(&lots, 2);
    assert_int_equal(ledger.fault, POP_FAULT_ARGUMENT);
}

TEST(mistakes_are_named) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    const pop_depositors at_cell = pop_at_cell(bug_cell);
    pop__write(sim, bug_cell, 2100, 100);
    pop_deposit_sum(sim, box_level, bug_amount, at_cell);
    expect_broken(sim, "bug 2100 deposits into box_level but is not on the grid");
    pop__write(sim, bug_cell, 2100, 100);
    pop_run(sim, sense_box);
    expect_broken(sim, "bug 2100: the cell of AROUND is not on the grid");
    sim_set(sim, "dx", "2");
    pop_run(sim, sense_box);
    expect_broken(sim, "pop_around takes offsets of -1, 0 and 1");
    pop_fill(sim, bug_amount, 1e36);
    pop_fill(sim, bug_cell, 23);
    pop_deposit_sum(sim, box_level, bug_amount, at_cell);
    expect_broken(sim, "overflow at cell (3, 2)");
    pop_set_real(sim, bug_amount, 0, INFINITY);
    pop_set_real(sim, bug_amount, 1, -INFINITY);
    pop_deposit_sum(sim, box_level, bug_amount, at_cell);
    expect_broken(sim, "overflow at cell (0, 0)");
    pop_deposit_max(sim, bug_level, bug_amount, at_cell);
    expect_broken(sim, "needs an f32 lane of a grid, and bug_level is not one");
    pop_deposit_max(sim, box_level, bug_kind, at_cell);
    expect_broken(sim, "amounts in an f32 lane");
    pop_deposit_max(sim, box_level, bug_amount, pop_at_cell(bug_wall));
    expect_broken(sim, "cells in a PLACE lane");
    pop_deposit_max(sim, box_level, bug_amount, pop_only(box_wall, 1, at_cell));
    expect_broken(sim, "needs a lane of bug, and box_wall is not one");
    pop_decay(sim, box_level, 1.5f, 0);
    expect_broken(sim, "a share from 0 to 1");
    pop_diffuse(sim, box_level, NAN, POP_MOORE);
    expect_broken(sim, "a share from 0 to 1");
    pop_diffuse_between(sim, box_level, 1, POP_MOORE, box_height, 1);
    expect_broken(sim, "box_height is not one");
    pop_set_real(sim, box_level, 5, INFINITY);
    pop_diffuse(sim, box_level, 1, POP_MOORE);
    expect_broken(sim, "too large to diffuse");
    pop_borrow(sim, box_level, false);
    pop_decay(sim, box_level, 1, 0);
    expect_broken(sim, "release every borrowed lane");
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(deposits_match_a_plain_loop),
                                       cmocka_unit_test(a_sum_keeps_small_amounts_in_any_order),
                                       cmocka_unit_test(decay_matches_a_plain_loop),
                                       cmocka_unit_test(diffusion_matches_a_plain_loop),
                                       cmocka_unit_test(a_walled_room_keeps_its_mass),
                                       cmocka_unit_test(around_reads_the_cells_of_a_plain_loop),
                                       cmocka_unit_test(a_position_finds_its_cell_edges_included),
                                       cmocka_unit_test(lots_give_each_run_of_decisions_its_chance),
                                       cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

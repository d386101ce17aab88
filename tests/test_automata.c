/* Rules against a plain loop, bit for bit, and the two shipped automata. */
#include "../bench/baseline/automata.h"
#include "support/grids.h"

#include "store/random.h"

#include <stdio.h>
#include <string.h>

enum { MOST_STATES = 40, MOST_COUNTS = 9, MOST_NEAR = 400 };
static const pop_rule law = {GRID_RULE_PART};

/** A table for each value of the parameter `knob`. Counts past its end start again. */
typedef struct {
    uint32_t states;
    int32_t counted;
    pop_fate fates[2][MOST_STATES][MOST_COUNTS];
} rulebook;

static pop_fate look_up(int32_t state, int32_t count, const pop_call *call) {
    const rulebook *book = call->context;
    return book->fates[((const grid_params *)call->params)->knob][state][count % MOST_COUNTS];
}

/* Some chances are so near a multiple of 2^-16 that only the later bits of a tie settle them. */
static pop_fate fate_at_random(uint32_t states, bool chancy, dice *from) {
    static const float awkward[] = {0, 1, -1, 2, 0.5f, 0x1p-17f, 0x1.ffffp-1f, 0x1.0001p-1f};
    pop_fate fate = pop_become((int32_t)dice_below(from, states));
    if (chancy && dice_chance(from, 0.7)) {
        fate.otherwise = (int32_t)dice_below(from, states);
        fate.chance = dice_chance(from, 0.3) ? awkward[dice_below(from, LENGTH_OF(awkward))]
                                             : (float)dice_uniform(from);
    }
    return fate;
}

/* In a quiet rule state 0 stays so until something comes near, which leaves tiles idle. */
static void write_rules(rulebook *book, bool quiet, dice *from) {
    static const uint32_t sizes[] = {2, 2, 2, 2, 3, 3, 5, 17, MOST_STATES};
    book->states = sizes[dice_below(from, LENGTH_OF(sizes))];
    book->counted = (int32_t)(quiet + dice_below(from, book->states - quiet));
    for (int knob = 0; knob < 2; knob++) {
        bool chancy = dice_chance(from, book->states == 2 ? 0.3 : 0.7);
        for (uint32_t state = 0; state < book->states; state++) {
            pop_fate *fates = book->fates[knob][state];
            uint32_t varying = 1 + dice_below(from, 2 * MOST_COUNTS);
            for (uint32_t count = 0; count < MOST_COUNTS; count++)
                fates[count] =
                    count < varying ? fate_at_random(book->states, chancy, from) : fates[count - 1];
        }
        if (quiet)
            book->fates[knob][0][0] = pop_become(0);
    }
}

static void open_with_states(test_grid *grid, uint32_t count, pop_isa isa, pop_options options) {
    static pop_state_def states[MOST_STATES];
    static pop_lane_def lane;
    static char names[MOST_STATES][16];
    for (int i = 0; i < MOST_STATES; i++) {
        snprintf(names[i], sizeof names[i], "state_%d", i);
        states[i] = (pop_state_def){names[i], "#000000"};
    }
    lane = (pop_lane_def){"state", .type = POP_U8, .states = states, .state_count = count};
    grid_open(grid, &lane, 1, isa, options);
}

static void apply_plainly(const test_grid *grid, const rulebook *book, uint64_t use,
                          uint8_t *cells) {
    uint64_t key[2];
    pop_sim_derive_key(
        grid->sim, pop_hash_name("state", pop_hash_name("law", grid->sim->name_hashes[GRID_PART])),
        use, key);
    uint8_t *old = memcpy(test_malloc(grid->cells), cells, grid->cells);
    for (uint32_t cell = 0; cell < grid->cells; cell++) {
        uint32_t near[MOST_NEAR], count = 0;
        for (uint32_t i = grid_neighbors(grid, cell, near); i--;)
            count += old[near[i]] == book->counted;
        pop_fate fate =
            book->fates[(int)pop_sim_param(grid->sim, 2, 0)][old[cell]][count % MOST_COUNTS];
        pop_ledger ledger = {0};
        pop_draw draw = {pop_words_from(key[0]),
                         pop_words_from(key[1]),
                         {cell, 0},
                         0,
                         1,
                         POP__DRAW_NAMED,
                         &ledger};
        cells[cell] = (uint8_t)(pop_chance(draw, fate.chance) ? fate.then : fate.otherwise);
    }
    test_free(old);
}

static void expect_cells(pop_sim *sim, pop_lane lane, const uint8_t *cells) {
    pop_borrowed lent = pop_borrow(sim, lane, false);
    expect_running(sim);
    assert_int_equal(memcmp(lent.values, cells, lent.count), 0);
    pop_release(sim, lane);
}

static void expect_count(const test_grid *grid, const uint8_t *cells, uint32_t state) {
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < grid->cells; cell++)
        count += cells[cell] == state;
    assert_int_equal(pop_count(grid->sim, grid_lane(grid, 0), state), count);
}

static void set_both(const test_grid *grid, uint8_t *cells, uint32_t cell, uint32_t state) {
    pop_set(grid->sim, grid_lane(grid, 0), cell, cells[cell] = (uint8_t)state);
}

static void interfere(test_grid *grid, rulebook *book, uint8_t *cells, dice *from) {
    uint32_t choice = dice_below(from, 16);
    if (choice < 2)
        set_both(grid, cells, choice ? dice_below(from, grid->cells) : grid->cells - 1,
                 dice_below(from, book->states));
    else if (choice == 2)
        sim_set(grid->sim, "knob", dice_chance(from, 0.5) ? "1" : "0");
    else if (choice == 3)
        grid->shape = grid->shape == POP_MOORE ? POP_VON_NEUMANN : POP_MOORE;
    else if (choice == 4)
        expect_cells(grid->sim, grid_lane(grid, 0), cells);
    else if (choice < 11)
        expect_count(grid, cells, dice_below(from, book->states));
}

static void run_trial(uint32_t trial, dice *from) {
    bool quiet = trial % 3 == 0, wide = trial % 20 == 1;
    rulebook book;
    write_rules(&book, quiet, from);
    test_grid grid = grid_at_random(from, quiet ? 50000 : wide ? 1500 : 6000);
    grid.radius = wide ? 9 : trial % 7 == 0 ? (int32_t)dice_below(from, 3) : 1;
    grid.rule = look_up;
    grid.context = &book;
    pop_isa isa =
        (pop_isa)(POP_ISA_BASELINE + dice_below(from, pop_isa_best() - POP_ISA_BASELINE + 1));
    open_with_states(
        &grid, book.states, isa,
        (pop_options){.seed = trial, .threads = 1 + dice_below(from, 2), .plain = trial % 11 == 0});
    uint8_t *cells = test_calloc(grid.cells, 1);
    for (uint32_t cell = 0; !quiet && cell < grid.cells; cell++)
        set_both(&grid, cells, cell, dice_below(from, book.states));
    if (quiet)
        set_both(&grid, cells, trial % 2 ? 0 : dice_below(from, grid.cells),
                 (uint32_t)book.counted);
    for (uint64_t turn = 0; turn < 10; turn++) {
        apply_plainly(&grid, &book, turn % 2, cells);
        pop_grid_apply(grid.sim, law, grid_lane(&grid, 0), book.counted, grid.shape,
                       (uint32_t)grid.radius);
        interfere(&grid, &book, cells, from);
        sim_step(grid.sim, turn % 2);
    }
    expect_cells(grid.sim, grid_lane(&grid, 0), cells);
    expect_count(&grid, cells, 1);
    test_free(cells);
    sim_close(grid.sim);
}

TEST(any_rule_equals_a_plain_loop) {
    dice from = {3};
    for (uint32_t trial = 0; trial < 240; trial++)
        run_trial(trial, &from);
}

TEST(a_wrong_rule_is_named) {
    rulebook book = {0};
    test_grid grid = {4, 4, .rule = look_up, .context = &book};
    open_with_states(&grid, 2, pop_isa_best(), (pop_options){0});
    book.fates[0][1][3] = pop_become_by_chance(0.5f, 1, 2);
    pop_grid_apply(grid.sim, law, grid_lane(&grid, 0), 1, POP_MOORE, 1);
    expect_broken(grid.sim, "rule law, state 1 with count 3: the lane has no state 2");
    book.fates[0][1][3] = pop_become_by_chance(NAN, 1, 0);
    pop_grid_apply(grid.sim, law, grid_lane(&grid, 0), 1, POP_MOORE, 1);
    expect_broken(grid.sim, "not a number");
    pop_grid_apply(grid.sim, law, grid_lane(&grid, 0), 2, POP_MOORE, 1);
    expect_broken(grid.sim, "land_state cannot hold 2");
    pop_grid_apply(grid.sim, law, grid_lane(&grid, 0), 1, POP_MOORE, 100000);
    expect_broken(grid.sim, "smaller radius");
    sim_close(grid.sim);
}

static pop_sim *open_shipped(const char *id, const char *settings) {
    return sim_build(model_shipped(id, pop_isa_best()), (pop_options){.seed = 1}, settings);
}

TEST(the_r_pentomino_ends_with_116_cells) {
    static const int32_t shape[][2] = {{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}};
    pop_sim *sim = open_shipped("game_of_life", "");
    pop_lane lane = model_lane(pop_sim_model(sim), "cell", "state");
    sim_act(sim, "clear");
    for (size_t i = 0; i < LENGTH_OF(shape); i++)
        pop_set(sim, lane,
                pop_grid_cell(sim, (pop_grid){lane.part}, shape[i][0] - 9, shape[i][1] - 9), 1);
    double alive;
    sim_step(sim, 1102);
    sim_stats(sim, &alive);
    assert_true(alive == 118);
    sim_step(sim, 1);
    sim_stats(sim, &alive);
    assert_true(alive == 116);
    sim_act(sim, "randomise");
    sim_stats(sim, &alive);
    assert_true(fabs(alive / (1024 * 1024) - 0.3) < 0.003);
    sim_close(sim);
}

TEST(life_equals_a_plain_loop) {
    enum { WIDTH = 75, HEIGHT = 61 };
    uint8_t cells[2][WIDTH * HEIGHT];
    torus world = {WIDTH, HEIGHT, cells[0], cells[1], 0};
    pop_sim *sim = open_shipped("game_of_life", "grid_width=75 grid_height=61");
    pop_lane lane = model_lane(pop_sim_model(sim), "cell", "state");
    for (uint32_t cell = 0; cell < WIDTH * HEIGHT; cell++)
        world.cells[cell] = (uint8_t)pop_get(sim, lane, cell);
    for (int tick = 0; tick < 100; tick++)
        life_step(&world);
    sim_step(sim, 100);
    expect_cells(sim, lane, world.cells);
    sim_close(sim);
}

TEST(sir_has_the_law_of_a_plain_loop) {
    enum { WIDTH = 30, HEIGHT = 20, RUNS = 600, TICKS = 12 };
    uint8_t cells[2][WIDTH * HEIGHT];
    torus world = {WIDTH, HEIGHT, cells[0], cells[1], 5};
    pop_sim *sim = open_shipped("sir", "grid_width=30 grid_height=20 infection_rate=0.15 "
                                       "recovery_rate=0.2 initial_infected_pct=0.05");
    double gaps[TICKS][3] = {{0}}, squares[TICKS][3] = {{0}}, ours[3];
    for (uint64_t run = 0; run < RUNS; run++) {
        sim_reset(sim, run);
        torus_sow(&world, 0.05);
        for (int tick = 0; tick < TICKS; tick++) {
            sim_step(sim, 1);
            sim_stats(sim, ours);
            sir_step(&world, 0.15, 0.2);
            for (int state = 0; state < 3; state++) {
                double gap = ours[state] - torus_count(&world, (uint8_t)state);
                gaps[tick][state] += gap;
                squares[tick][state] += gap * gap;
            }
        }
    }
    for (int tick = 0; tick < TICKS; tick++)
        for (int state = 0; state < 3; state++)
            assert_true(fabs(gaps[tick][state]) < 4.5 * sqrt(squares[tick][state]));
    sim_close(sim);
}

TEST(an_outbreak_takes_only_the_susceptible) {
    pop_sim *sim = open_shipped(
        "sir",
        "grid_width=300 grid_height=300 initial_infected_pct=0.2 recovery_rate=1 infection_rate=0");
    double before[3], after[3];
    sim_step(sim, 1);
    sim_stats(sim, before);
    sim_act(sim, "seed_outbreak");
    sim_stats(sim, after);
    assert_true(before[1] == 0 && after[2] == before[2]);
    assert_true(fabs(after[1] / before[0] - 0.2) < 0.007);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_rule_equals_a_plain_loop),
        cmocka_unit_test(a_wrong_rule_is_named),
        cmocka_unit_test(the_r_pentomino_ends_with_116_cells),
        cmocka_unit_test(life_equals_a_plain_loop),
        cmocka_unit_test(sir_has_the_law_of_a_plain_loop),
        cmocka_unit_test(an_outbreak_takes_only_the_susceptible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* schelling, boltzmann_wealth and sugarscape, against plain loops and against their other forms. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/twins.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 300, TICKS = 8, SIDE = 16, CELLS = SIDE * SIDE, MOST_STATS = 5 };

static void shuffle(dice *own, int *values, int count) {
    for (int i = count - 1; i > 0; i--) {
        int other = (int)dice_below(own, (uint32_t)i + 1), kept = values[i];
        values[i] = values[other];
        values[other] = kept;
    }
}

static void count_up(int *values, int count) {
    for (int i = 0; i < count; i++)
        values[i] = i;
}

/* The neighbours of `cell` whose kind is one of the bits in `kinds`. */
static int neighbors(const int *town, int cell, int kinds) {
    int count = 0;
    for (int i = 0; i < 9; i++)
        count += i != 4 && (kinds & town[(cell / SIDE + i / 3 + SIDE - 1) % SIDE * SIDE +
                                         (cell + i % 3 + SIDE - 1) % SIDE]);
    return count;
}

static void plain_schelling(dice *own, double *stats) {
    int town[CELLS], movers[CELLS], residents = 0, count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        town[cell] = dice_chance(own, 0.8) ? 1 + dice_chance(own, 0.3) : 0;
        residents += town[cell] != 0;
    }
    for (int tick = 0; tick < TICKS; tick++) {
        count = 0;
        for (int cell = 0; cell < CELLS; cell++)
            if (town[cell] && neighbors(town, cell, town[cell]) < 3)
                movers[count++] = cell;
        shuffle(own, movers, count);
        for (int i = 0; i < count; i++) {
            uint32_t to = dice_below(own, CELLS);
            while (town[to])
                to = dice_below(own, CELLS);
            town[to] = town[movers[i]];
            town[movers[i]] = 0;
        }
    }
    sample shares = {0};
    for (int cell = 0; cell < CELLS; cell++)
        if (town[cell] && neighbors(town, cell, 3))
            sample_add(&shares,
                       (double)neighbors(town, cell, town[cell]) / neighbors(town, cell, 3));
    stats[0] = 1 - (double)count / residents;
    stats[1] = count;
    stats[2] = shares.mean;
}

static void plain_boltzmann(dice *own, double *stats) {
    enum { N = 100 };
    int wealth[N], order[N];
    for (int i = 0; i < N; i++)
        wealth[i] = 1;
    count_up(order, N);
    for (int tick = 0; tick < TICKS; tick++) {
        shuffle(own, order, N);
        for (int i = 0; i < N; i++)
            if (wealth[order[i]]) {
                wealth[order[i]]--;
                wealth[dice_below(own, N)]++;
            }
    }
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++)
            stats[0] += abs(wealth[i] - wealth[j]) / (2.0 * N * N);
        stats[1] += (wealth[i] == 0) / (double)N;
        stats[2] = fmax(stats[2], wealth[i]);
    }
}

static int capacity_of(int cell, int side) {
    int x = cell % side, y = cell / side;
    double u = (x + 0.5) / side, v = (y + 0.5) / side;
    double distance = fmin(hypot(u - 0.3, v - 0.7), hypot(u - 0.7, v - 0.3));
    return (int)rint(4 * exp(-distance * distance / 0.08));
}

static int forage(dice *own, const int *sugar, const bool *taken, int from, int vision) {
    int best = from, best_score = 100 * sugar[from], ties = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        int steps = abs(cell % SIDE - from % SIDE) + abs(cell / SIDE - from / SIDE);
        int score = 100 * sugar[cell] - steps;
        if (taken[cell] || steps > vision || score < best_score)
            continue;
        ties = score > best_score ? 1 : ties + 1;
        best_score = score;
        best = dice_below(own, (uint32_t)ties) ? best : cell;
    }
    return best;
}

static void plain_sugarscape(dice *own, double *stats) {
    enum { N = 60 };
    int sugar[CELLS], capacity[CELLS], at[CELLS], vision[N], metabolism[N], wealth[N], order[N];
    bool taken[CELLS] = {0};
    for (int cell = 0; cell < CELLS; cell++)
        sugar[cell] = capacity[cell] = capacity_of(cell, SIDE);
    count_up(at, CELLS);
    shuffle(own, at, CELLS);
    count_up(order, N);
    for (int i = 0; i < N; i++) {
        taken[at[i]] = true;
        vision[i] = 1 + (int)dice_below(own, 6);
        metabolism[i] = 1 + (int)dice_below(own, 4);
        wealth[i] = 5 + (int)dice_below(own, 21);
    }
    for (int tick = 0; tick < TICKS; tick++) {
        shuffle(own, order, N);
        for (const int *who = order; who < order + N; who++) {
            if (wealth[*who] <= 0)
                continue;
            int to = forage(own, sugar, taken, at[*who], vision[*who]);
            wealth[*who] += sugar[to] - metabolism[*who];
            sugar[to] = taken[at[*who]] = false;
            taken[at[*who] = to] = wealth[*who] > 0;
        }
        for (int cell = 0; cell < CELLS; cell++)
            sugar[cell] += sugar[cell] < capacity[cell];
    }
    for (int i = 0; i < N; i++)
        stats[0] += wealth[i] > 0;
    for (int i = 0; i < N; i++) {
        stats[1] += (wealth[i] > 0) * vision[i] / stats[0];
        stats[2] += (wealth[i] > 0) * metabolism[i] / stats[0];
        stats[3] += (wealth[i] > 0) * wealth[i] / stats[0];
    }
    for (int cell = 0; cell < CELLS; cell++)
        stats[4] += sugar[cell];
}

static void expect_plain_law(const char *id, const char *settings, void plain(dice *, double *)) {
    pop_sim *sim = sim_build(model_shipped(id, pop_isa_best()), (pop_options){0}, settings);
    uint32_t columns = pop_model_column_count(pop_sim_model(sim));
    sample ours[MOST_STATS] = {{0}}, theirs[MOST_STATS] = {{0}};
    dice own = {8};
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        double stats[MOST_STATS], plain_stats[MOST_STATS] = {0};
        sim_reset(sim, seed);
        sim_step(sim, TICKS);
        sim_stats(sim, stats);
        plain(&own, plain_stats);
        for (uint32_t i = 0; i < columns; i++) {
            sample_add(&ours[i], stats[i]);
            sample_add(&theirs[i], plain_stats[i]);
        }
    }
    for (uint32_t i = 0; i < columns; i++)
        expect_same_mean(pop_model_column_name(pop_sim_model(sim), i), &ours[i], &theirs[i]);
    sim_close(sim);
}

TEST(each_model_has_the_law_of_a_plain_loop) {
    expect_plain_law("schelling", "grid_width=16 grid_height=16", plain_schelling);
    expect_plain_law("boltzmann_wealth", "num_agents=100", plain_boltzmann);
    expect_plain_law("sugarscape", "grid_width=16 grid_height=16 num_agents=60", plain_sugarscape);
}

TEST(the_hills_have_their_published_capacities) {
    static const struct {
        int side;
        const char *settings;
        uint32_t cells[5];
    } tables[] = {{50, "", {556, 712, 632, 424, 176}},
                  {100, "grid_width=100 grid_height=100", {2200, 2856, 2592, 1688, 664}}};
    for (size_t i = 0; i < LENGTH_OF(tables); i++) {
        pop_sim *sim = sim_build(model_shipped("sugarscape", pop_isa_best()), (pop_options){0},
                                 tables[i].settings);
        pop_lane capacity = model_lane(pop_sim_model(sim), "land", "capacity");
        for (int sugar = 0; sugar <= 4; sugar++)
            assert_int_equal(pop_count(sim, capacity, sugar), tables[i].cells[sugar]);
        for (int cell = 0; cell < tables[i].side * tables[i].side; cell++)
            assert_int_equal(pop_get(sim, capacity, (uint32_t)cell),
                             capacity_of(cell, tables[i].side));
        sim_close(sim);
    }
}

static void expect_same_run(const char *id, const char *path) {
    pop_model *other;
    pop_error error;
    expect_ok(pop_model_open(path, NULL, &other, &error), &error);
    pop_sim *a = sim_build(model_shipped(id, pop_isa_best()), (pop_options){.seed = 9}, "");
    pop_sim *b = sim_build(other, (pop_options){.seed = 9}, "");
    for (int tick = 0; tick < 100; tick++) {
        sim_step(a, 1);
        sim_step(b, 1);
        assert_int_equal(sim_hash(a), sim_hash(b));
    }
    sim_close(a);
    sim_close(b);
}

TEST(the_fixed_point_and_the_ranking_give_the_same_run_from_the_same_draws) {
    expect_same_run("boltzmann_wealth", POP_SOURCE_DIR "/tests/models/giving_by_fixed_point.c");
    expect_same_run("sugarscape", POP_SOURCE_DIR "/tests/models/foraging_by_ranking.c");
}

TEST(a_device_gives_the_same_runs) {
    static const char *const ids[] = {"schelling", "boltzmann_wealth", "sugarscape"};
    for (size_t i = 0; i < LENGTH_OF(ids); i++) {
        twins pair = twins_open(ids[i], "");
        twins_step(pair, 1);
        twins_step(pair, 15);
        twins_close(pair);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_model_has_the_law_of_a_plain_loop),
        cmocka_unit_test(the_hills_have_their_published_capacities),
        cmocka_unit_test(the_fixed_point_and_the_ranking_give_the_same_run_from_the_same_draws),
        cmocka_unit_test(a_device_gives_the_same_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

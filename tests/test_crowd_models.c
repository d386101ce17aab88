/* grid_epidemic, predator_prey and network_contagion against plain loops of their rules. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <string.h>

enum { SIDE = 7, CELLS = SIDE * SIDE, TICKS = 12, RUNS = 1500, MOST_ANIMALS = 1024 };
enum { S, I, R };

typedef double series[TICKS][3];

static uint32_t step_from(uint32_t cell, dice *rolls) {
    uint32_t dx, dy;
    do {
        dx = dice_below(rolls, 3);
        dy = dice_below(rolls, 3);
    } while (dx == 1 && dy == 1);
    return (cell / SIDE + SIDE - 1 + dy) % SIDE * SIDE + (cell + SIDE - 1 + dx) % SIDE;
}

static void walkers(dice *rolls, series out) {
    enum { PEOPLE = 60 };
    uint32_t cells[PEOPLE], states[PEOPLE], before[PEOPLE], days[PEOPLE] = {0};
    for (uint32_t i = 0; i < PEOPLE; i++) {
        cells[i] = dice_below(rolls, CELLS);
        states[i] = i < 4 ? I : S;
    }
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        memcpy(before, states, sizeof before);
        for (uint32_t i = 0; i < PEOPLE; i++)
            cells[i] = step_from(cells[i], rolls);
        for (uint32_t i = 0; i < PEOPLE; i++) {
            for (uint32_t j = 0; j < PEOPLE && before[i] == S; j++)
                if (before[j] == I && cells[j] == cells[i] && dice_chance(rolls, 0.4))
                    states[i] = I;
            if (before[i] == I && ++days[i] == 4)
                states[i] = R;
            out[tick][states[i]]++;
        }
    }
}

static void contagion(dice *rolls, series out) {
    enum { NODES = 50 };
    bool joined[NODES][NODES] = {{false}};
    uint32_t states[NODES], before[NODES];
    for (uint32_t i = 0; i < NODES; i++) {
        states[i] = i < 3 ? I : S;
        for (uint32_t j = 0; j < i; j++)
            joined[i][j] = joined[j][i] = dice_chance(rolls, 4.0 / (NODES - 1));
    }
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        memcpy(before, states, sizeof before);
        for (uint32_t i = 0; i < NODES; i++) {
            for (uint32_t j = 0; j < NODES && before[i] == S; j++)
                if (before[j] == I && joined[i][j] && dice_chance(rolls, 0.3))
                    states[i] = I;
            if (before[i] == I && dice_chance(rolls, 0.25))
                states[i] = dice_chance(rolls, 0.4) ? R : S;
            out[tick][states[i]]++;
        }
    }
}

typedef struct {
    struct animal {
        uint32_t cell;
        double energy;
    } all[MOST_ANIMALS];
    uint32_t count;
    double gain, breeding;
} species;

static void shuffle(species *kind, dice *rolls) {
    for (uint32_t i = 1; i < kind->count; i++) {
        uint32_t j = dice_below(rolls, i + 1);
        struct animal held = kind->all[i];
        kind->all[i] = kind->all[j];
        kind->all[j] = held;
    }
}

static void starve_and_breed(species *kind, dice *rolls) {
    for (uint32_t i = kind->count; i--;)
        if (kind->all[i].energy < 0)
            kind->all[i] = kind->all[--kind->count];
    for (uint32_t i = kind->count; i--;)
        if (dice_chance(rolls, kind->breeding)) {
            assert_true(kind->count < MOST_ANIMALS);
            kind->all[i].energy /= 2;
            kind->all[kind->count++] = kind->all[i];
        }
}

static void eat(species *sheep, species *wolves, uint32_t *countdowns, dice *rolls) {
    shuffle(sheep, rolls);
    for (struct animal *one = sheep->all; one < sheep->all + sheep->count; one++)
        if (countdowns[one->cell] == 0) {
            one->energy += sheep->gain;
            countdowns[one->cell] = 3;
        }
    shuffle(sheep, rolls);
    shuffle(wolves, rolls);
    for (struct animal *wolf = wolves->all; wolf < wolves->all + wolves->count; wolf++)
        for (struct animal *one = sheep->all; one < sheep->all + sheep->count; one++)
            if (one->cell == wolf->cell) {
                one->cell = CELLS;
                one->energy = -1;
                wolf->energy += wolves->gain;
                break;
            }
}

static void pasture(dice *rolls, series out) {
    species kinds[2] = {{.count = 70, .gain = 4, .breeding = 0.25},
                        {.count = 12, .gain = 2, .breeding = 0.1}};
    uint32_t countdowns[CELLS];
    for (uint32_t cell = 0; cell < CELLS; cell++)
        countdowns[cell] = dice_below(rolls, 4);
    for (species *kind = kinds; kind < kinds + 2; kind++)
        for (uint32_t i = 0; i < kind->count; i++) {
            kind->all[i].cell = dice_below(rolls, CELLS);
            kind->all[i].energy = 2 * kind->gain * dice_uniform(rolls);
        }
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        for (species *kind = kinds; kind < kinds + 2; kind++)
            for (uint32_t i = 0; i < kind->count; i++)
                kind->all[i] =
                    (struct animal){step_from(kind->all[i].cell, rolls), kind->all[i].energy - 1};
        eat(&kinds[0], &kinds[1], countdowns, rolls);
        for (uint32_t i = 0; i < 2; i++) {
            starve_and_breed(&kinds[i], rolls);
            out[tick][i] = kinds[i].count;
        }
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            countdowns[cell] -= countdowns[cell] > 0;
            out[tick][2] += countdowns[cell] == 0 ? 1.0 / CELLS : 0;
        }
    }
}

static void expect_same_law(const char *id, const char *settings, void (*plain)(dice *, series)) {
    sample ours[TICKS][3] = {{{0}}}, theirs[TICKS][3] = {{{0}}};
    pop_sim *sim = sim_build(model_shipped(id, POP_ISA_BEST), (pop_options){0}, settings);
    dice rolls = {5};
    for (uint32_t run = 0; run < RUNS; run++) {
        series expected = {{0}};
        plain(&rolls, expected);
        sim_reset(sim, run);
        for (uint32_t tick = 0; tick < TICKS; tick++) {
            double columns[3];
            sim_step(sim, 1);
            sim_stats(sim, columns);
            for (uint32_t i = 0; i < 3; i++) {
                sample_add(&ours[tick][i], columns[i]);
                sample_add(&theirs[tick][i], expected[tick][i]);
            }
        }
    }
    for (uint32_t tick = 0; tick < TICKS; tick++)
        for (uint32_t i = 0; i < 3; i++)
            expect_same_mean(id, &ours[tick][i], &theirs[tick][i]);
    sim_close(sim);
}

TEST(grid_epidemic_follows_its_rules) {
    expect_same_law(
        "grid_epidemic",
        "num_agents=60 grid_width=7 grid_height=7 beta=0.4 recovery=4 initially_infected=4",
        walkers);
}

TEST(network_contagion_follows_its_rules) {
    expect_same_law("network_contagion",
                    "num_agents=50 avg_degree=4 beta=0.3 gamma=0.25 resistance=0.4 outbreak=0.06",
                    contagion);
}

TEST(predator_prey_follows_its_rules) {
    expect_same_law("predator_prey",
                    "grid_width=7 grid_height=7 initial_sheep=70 initial_wolves=12 regrowth=3 "
                    "sheep_reproduce=0.25 wolf_reproduce=0.1 wolf_gain=2",
                    pasture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grid_epidemic_follows_its_rules),
        cmocka_unit_test(network_contagion_follows_its_rules),
        cmocka_unit_test(predator_prey_follows_its_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Choosing agents and cells, references, the Gini coefficient and histories. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/twins.h"

#include <populace/model.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

POP_MODEL(fair, "Fair", "Things to choose among.", AGENTS(person, 6), GRID(5, 5),
          INT(radius, "Radius", 1, -1, 100), INT(keep, "Keep", 3, 0, 100));
#define CELL_LANES PLAIN(u8, small), PLAIN(f32, real), PLAIN(u8, taken)
POP_GRID(walled, POP_BOUNDED, CELL_LANES);
POP_GRID(torus, POP_TORUS, CELL_LANES);
POP_GRID(hive, POP_HEXAGONS, CELL_LANES);
POP_POPULATION(person, PLAIN(i8, score), PLAIN(f32, real), PLAIN(i64, large), PLACE(walled, cell),
               REF(person, friend));

POP_KERNEL(climb, person, DRAWS(tie)) {
    me.cell = pop_best_free_cell(walled, walled_small, POP_GREATEST, me.cell, POP_VON_NEUMANN,
                                 p->radius, walled_taken, draw.tie);
}

POP_KERNEL(barge, person, DRAWS(tie)) {
    me.cell = pop_best_cell(walled, walled_small, POP_GREATEST, me.cell, POP_VON_NEUMANN, p->radius,
                            draw.tie);
}

POP_STEP {
    pop_record(sim, person_large, (uint32_t)p->keep);
    pop_record(sim, person_real, (uint32_t)p->keep);
}

enum { TRIALS = 30000 };

static pop_sim *open_fair(const char *settings) {
    return sim_open(&pop_model_export, (pop_options){.seed = 3}, settings);
}

TEST(every_list_of_distinct_agents_is_as_likely) {
    static const uint32_t living[] = {0, 1500, 2047, 2999};
    uint64_t all[16] = {0}, marked[16] = {0}, biased[16] = {0};
    double chances[16];
    pop_sim *few = open_fair("num_agents=3000"), *many = open_fair("num_agents=3000");
    uint32_t index_of[3000] = {0}, picks[8];
    for (uint32_t i = 0; i < 4; i++) {
        pop_set(many, person_score, living[i], -1);
        index_of[living[i]] = i;
    }
    pop_set(many, person_score, 7, -1);
    pop_retire(many, person, 7);
    for (uint32_t slot = 1; slot < 3000; slot++)
        if (!index_of[slot])
            pop_retire(few, person, slot);
    dice own = {1};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        assert_int_equal(pop_pick_some(few, person, 2, picks, pop_stream_named(few, "a")), 2);
        assert_int_equal(
            pop_pick_some_where(many, person_score, -1, 2, picks + 2, pop_stream_named(many, "a")),
            2);
        for (uint32_t i = 0; i < 4; i++)
            assert_int_equal(living[index_of[picks[i]]], picks[i]);
        all[index_of[picks[0]] * 4 + index_of[picks[1]]]++;
        marked[index_of[picks[2]] * 4 + index_of[picks[3]]]++;
        uint32_t first = dice_below(&own, 4), second = dice_below(&own, 4);
        biased[first * 4 + (second + (first == second)) % 4]++;
        chances[trial % 16] = trial % 16 % 5 ? 1.0 / 12 : 0;
    }
    expect_law("two of the living", all, chances, 16);
    expect_law("two of the marked", marked, chances, 16);
    expect_other_law("taking the next on a clash", biased, chances, 16);
    assert_int_equal(pop_pick_some(few, person, 8, picks, pop_stream_named(few, "a")), 4);
    assert_int_equal(
        pop_pick_some_where(many, person_score, -1, 8, picks, pop_stream_named(many, "a")), 4);
    sim_close(few);
    sim_close(many);
}

TEST(picks_between_edits_are_those_of_a_plain_run) {
    pop_sim *sims[] = {
        sim_open(&pop_model_export, (pop_options){.plain = true}, "num_agents=11000"),
        sim_open(&pop_model_export, (pop_options){0}, "num_agents=11000")};
    uint32_t picks[2][6000];
    for (uint32_t side = 0; side < 2; side++) {
        pop_sim *sim = sims[side];
        pop_stream *stream = pop_stream_named(sim, "a");
        dice own = {4};
        for (uint32_t round = 0; round < LENGTH_OF(picks[0]); round++) {
            /* 0 and 8 share what is kept of them. */
            int64_t value = round % 50 ? dice_below(&own, 3) : 8;
            uint32_t who = POP_NONE;
            pop_pick_some_where(sim, person_score, value, 1, &who, stream);
            picks[side][round] = who;
            if (who == POP_NONE)
                continue;
            assert_int_equal(pop_get(sim, person_score, who), value);
            picks[side][round] += pop_count(sim, person_score, 1) << 16;
            pop_set(sim, person_score, who, round % 7 ? dice_below(&own, 3) : 8);
            if (round % 9 == 0)
                pop_retire(sim, person, who);
            if (round % 5 == 0)
                pop_spawn(sim, person);
            if (round % 501 == 0)
                pop_set_some(sim, person_score, 2, 40, stream);
            for (uint32_t left = round % 31 ? 0 : dice_below(&own, 400); left; left--)
                pop_add(sim, person_score, pop_pick(sim, person, stream), left % 2 ? 1 : -1);
        }
        sim_close(sim);
    }
    assert_memory_equal(picks[0], picks[1], sizeof picks[0]);
}

TEST(one_marked_row_is_uniform_whether_tried_for_or_listed) {
    enum { MARKED = 4, SPREAD = 20 };
    static const double quarters[MARKED + 1] = {0.25, 0.25, 0.25, 0.25, 0};
    uint64_t seen[MARKED + 1] = {0};
    pop_sim *sim = open_fair("num_agents=100");
    for (uint32_t i = 0; i <= MARKED; i++)
        pop_set(sim, person_score, i * SPREAD, -1);
    pop_retire(sim, person, MARKED * SPREAD);
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t row = pop_pick_where(sim, person_score, -1, pop_stream_named(sim, "a"));
        assert_int_equal(row % SPREAD, 0);
        seen[row / SPREAD]++;
    }
    expect_law("one of the marked", seen, quarters, MARKED + 1);
    sim_close(sim);
}

TEST(the_best_is_uniform_among_ties) {
    static const int scores[] = {2, -3, 2, 9, -3, 2};
    static const double greatest[] = {1.0 / 3, 0, 1.0 / 3, 0, 0, 1.0 / 3},
                        least[] = {0, 0.5, 0, 0, 0.5, 0};
    pop_sim *sim = open_fair("");
    for (uint32_t who = 0; who < 6; who++) {
        pop_set(sim, person_score, who, scores[who]);
        pop_set_real(sim, person_real, who, (float)scores[who] / 4);
    }
    assert_true(pop_best(sim, person_score, POP_GREATEST) == 9);
    pop_retire(sim, person, 3);
    assert_true(pop_best(sim, person_score, POP_GREATEST) == 2);
    assert_true(pop_best(sim, person_real, POP_LEAST) == -0.75);
    uint64_t counts[4][6] = {{0}};
    pop_stream *stream = pop_stream_named(sim, "best");
    dice own = {1};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        counts[0][pop_pick_best(sim, person_score, POP_GREATEST, stream)]++;
        counts[1][pop_pick_best(sim, person_real, POP_LEAST, stream)]++;
        counts[2][pop_pick_best_among(sim, person_real, POP_GREATEST, (uint32_t[]){4, 5, 1, 0, 2},
                                      5, stream)]++;
        counts[3][dice_chance(&own, 0.5) ? 5 : 2 * dice_below(&own, 2)]++;
    }
    expect_law("the greatest", counts[0], greatest, 6);
    expect_law("the least", counts[1], least, 6);
    expect_law("the greatest of a list", counts[2], greatest, 6);
    expect_other_law("a coin at each tie", counts[3], greatest, 6);
    POP_FOR_TURNS (sim, person, who)
        pop_retire(sim, person, who);
    assert_int_equal(pop_pick_best(sim, person_score, POP_LEAST, stream), POP_NONE);
    assert_true(isnan(pop_best(sim, person_score, POP_LEAST)) &&
                isnan(pop_gini(sim, person_score)));
    sim_close(sim);
}

TEST(the_best_cell_is_the_nearest_free_one_and_then_uniform) {
    /* From (8, 2) of 20 by 5: a 9 is taken, one is out of sight, and of the 7s three are nearest.
     */
    static const uint32_t sevens[] = {8, 46, 69, 51, 5}, nines[] = {49, 52};
    pop_sim *sim = open_fair("grid_width=20 radius=3 num_agents=30000");
    double chances[100] = {[8] = 1.0 / 3, [46] = 1.0 / 3, [69] = 1.0 / 3};
    for (size_t i = 0; i < LENGTH_OF(sevens); i++)
        pop_set(sim, walled_small, sevens[i], 7);
    for (size_t i = 0; i < LENGTH_OF(nines); i++)
        pop_set(sim, walled_small, nines[i], 9);
    pop_set(sim, walled_taken, 49, 1);
    pop_set(sim, walled_taken, 48, 1);
    pop_fill(sim, person_cell, 48);
    pop_run(sim, climb);
    uint64_t counts[3][100] = {{0}};
    dice own = {1};
    POP_FOR_TURNS (sim, person, who, DRAWS(tie)) {
        counts[0][pop_get(sim, person_cell, who)]++;
        counts[1][pop_grid_best_free_cell(sim, walled_small, POP_GREATEST, 48, POP_VON_NEUMANN, 3,
                                          walled_taken, draw.tie)]++;
        counts[2][dice_chance(&own, 0.5) ? 69 : sevens[dice_below(&own, 2)]]++;
    }
    expect_law("in a kernel", counts[0], chances, 100);
    expect_law("in a turn", counts[1], chances, 100);
    expect_other_law("a coin at each tie", counts[2], chances, 100);
    pop_fill(sim, person_cell, 48);
    pop_run(sim, barge);
    assert_int_equal(pop_count(sim, person_cell, 49), 30000);
    sim_set(sim, "radius", "-1");
    pop_run(sim, climb);
    expect_broken(sim, "argument");
    sim_close(sim);
}

TEST(serial_code_steps_to_each_neighbour_alike) {
    pop_sim *sim = open_fair("");
    pop_stream *stream = pop_stream_named(sim, "steps");
    const double chances[25] = {[1] = 1.0 / 3, [5] = 1.0 / 3, [6] = 1.0 / 3};
    uint64_t counts[25] = {0};
    for (int i = 0; i < 30000; i++)
        counts[pop_grid_random_neighbor(sim, walled, 0, POP_MOORE, stream)]++;
    expect_law("from a corner", counts, chances, 25);
    sim_close(sim);
}

/* Widens the search ring by ring, and keeps only what is strictly better. */
static bool is_a_best_cell(pop_sim *sim, const pop_lane *lanes, int sign, uint32_t cell,
                           pop_neighborhood shape, uint32_t radius, bool avoids, uint32_t found) {
    int64_t best = sign * pop_get(sim, lanes[0], cell);
    bool among = found == cell;
    for (uint32_t reach = 1, near[600]; reach <= radius; reach++) {
        uint32_t count =
            pop_grid_near(sim, (pop_grid){lanes[0].part}, cell, shape, reach, near, 600);
        int64_t before = best;
        for (uint32_t i = 0; i < count; i++) {
            int64_t value = sign * pop_get(sim, lanes[0], near[i]);
            if (value <= before || value < best || (avoids && pop_get(sim, lanes[2], near[i])))
                continue;
            among = (value == best && among) || near[i] == found;
            best = value;
        }
    }
    return among;
}

static void expect_best_cells(pop_sim *sim, const pop_lane *lanes, uint32_t cells, dice *own) {
    uint32_t spread = dice_below(own, 2) ? 4 : 256;
    for (uint32_t cell = 0; cell < cells; cell++) {
        uint32_t value = dice_below(own, spread);
        pop_set(sim, lanes[0], cell, value);
        pop_set_real(sim, lanes[1], cell, (float)value - 2);
        pop_set(sim, lanes[2], cell, dice_below(own, 3));
    }
    for (uint32_t cell = 0; cell < cells; cell++) {
        pop_preference prefer = dice_below(own, 2);
        pop_neighborhood shape = dice_below(own, 2);
        uint32_t radius = dice_below(own, 10), avoids = dice_below(own, 2), found[2];
        pop_draw draw = pop_next(pop_stream_named(sim, "tie"));
        for (int i = 0; i < 2; i++)
            found[i] = avoids
                           ? pop_grid_best_free_cell(sim, lanes[i], prefer, cell, shape, radius,
                                                     lanes[2], draw)
                           : pop_grid_best_cell(sim, lanes[i], prefer, cell, shape, radius, draw);
        assert_int_equal(found[0], found[1]);
        assert_true(is_a_best_cell(sim, lanes, prefer == POP_LEAST ? -1 : 1, cell, shape, radius,
                                   avoids, found[0]));
    }
}

TEST(the_best_cell_agrees_with_a_search_by_rings) {
    static const uint32_t sizes[][2] = {{1, 1}, {2, 2}, {4, 5}, {16, 1}, {17, 9}, {25, 24}};
    const pop_lane lanes[][3] = {{walled_small, walled_real, walled_taken},
                                 {torus_small, torus_real, torus_taken},
                                 {hive_small, hive_real, hive_taken}};
    dice own = {4};
    FOR_EACH_ISA(isa)
    for (size_t size = 0; size < LENGTH_OF(sizes); size++) {
        char settings[64];
        snprintf(settings, sizeof settings, "grid_width=%u grid_height=%u", sizes[size][0],
                 sizes[size][1]);
        pop_sim *sim = sim_build(model_from(&pop_model_export, isa), (pop_options){0}, settings);
        for (int round = 0; round < 12; round++)
            expect_best_cells(sim, lanes[round % 3], sizes[size][0] * sizes[size][1], &own);
        expect_running(sim);
        sim_close(sim);
    }
}

TEST(a_reference_leads_nowhere_after_a_death) {
    pop_sim *sim = open_fair("");
    assert_int_equal(pop_get_ref(sim, person_friend, 1), POP_NONE);
    pop_set_ref(sim, person_friend, 1, 0);
    pop_retire(sim, person, 5);
    assert_int_equal(pop_get_ref(sim, person_friend, 1), 0);
    pop_retire(sim, person, 0);
    assert_int_equal(pop_get_ref(sim, person_friend, 1), POP_NONE);
    assert_int_equal(pop_spawn(sim, person), 0);
    assert_int_equal(pop_get_ref(sim, person_friend, 1), POP_NONE);
    pop_set_ref(sim, person_friend, 1, 0);
    assert_int_equal(pop_get_ref(sim, person_friend, 1), 0);
    pop_set_ref(sim, person_friend, 1, POP_NONE);
    assert_int_equal(pop_get(sim, person_friend, 1), POP_NOBODY);
    pop_set_ref(sim, person_friend, 1, 5);
    expect_broken(sim, "slot 5 of person is retired");
    pop_get_ref(sim, person_large, 1);
    expect_broken(sim, "declare it with REF");
    sim_close(sim);
}

TEST(kernels_follow_references_and_never_read_the_dead) {
    twins pair = twins_open("hunt.c", "");
    pop_lane prey = model_lane(pair.model, "wolf", "prey"),
             seen = model_lane(pair.model, "wolf", "seen");
    pop_population sheep = {model_lane(pair.model, "sheep", "tag").part};
    uint32_t slots[3000], reused = 0, kept = 0;
    uint64_t ids[3000];
    twins_step(pair, 3);
    for (uint32_t wolf = 0; wolf < 3000; wolf++)
        if ((slots[wolf] = pop_get_ref(pair.cpu, prey, wolf)) != POP_NONE)
            ids[wolf] = pop_id(pair.cpu, sheep, slots[wolf]);
    twins_step(pair, 1);
    for (uint32_t wolf = 0; wolf < 3000; wolf++) {
        bool filled = pop_alive(pair.cpu, sheep, slots[wolf]);
        bool lives = filled && pop_id(pair.cpu, sheep, slots[wolf]) == ids[wolf];
        assert_int_equal(pop_get(pair.cpu, seen, wolf), lives ? (int64_t)ids[wolf] : -1);
        reused += filled && !lives;
        kept += lives;
    }
    assert_true(reused > 100 && kept > 100);
    twins_step(pair, 5);
    twins_set(pair, "reads_the_dead", "true");
    pop_error errors[2];
    assert_int_equal(pop_sim_step(pair.cpu, 1, &errors[0]), POP_EMODEL);
    assert_int_equal(pop_sim_step(pair.device, 1, &errors[1]), POP_EMODEL);
    expect_contains(errors[0].message, "retired slot");
    assert_string_equal(errors[0].message, errors[1].message);
    twins_close(pair);
}

TEST(the_gini_coefficient_is_half_the_relative_mean_difference) {
    pop_sim *sim = open_fair("num_agents=1203");
    assert_true(pop_gini(sim, person_large) == 0);
    pop_set(sim, person_large, 5, -1);
    pop_retire(sim, person, 5);
    dice own = {6};
    for (uint32_t spread = 3; spread < 1000000; spread *= 50) {
        double values[1203], total = 0, gaps = 0;
        uint32_t count = 0;
        POP_FOR_TURNS (sim, person, who) {
            total += values[count] = 2 + dice_below(&own, spread);
            pop_set(sim, person_large, who, (int64_t)values[count]);
            pop_set_real(sim, person_real, who, (float)values[count++] / 8);
        }
        for (uint32_t i = 0; i < count * count; i++)
            gaps += fabs(values[i / count] - values[i % count]);
        assert_true(fabs(pop_gini(sim, person_large) - gaps / (2 * count * total)) < 1e-12);
        assert_true(fabs(pop_gini(sim, person_real) - gaps / (2 * count * total)) < 1e-12);
    }
    pop_add(sim, person_large, 0, -2000000);
    pop_gini(sim, person_large);
    expect_broken(sim, "negative");
    pop_add(sim, person_score, 0, 128);
    expect_broken(sim, "cannot hold 128");
    pop_add(sim, person_large, 0, INT64_MAX);
    pop_add(sim, person_large, 0, 1);
    expect_broken(sim, "cannot hold");
    sim_close(sim);
}

static int64_t value_at(uint64_t tick, uint64_t id) {
    static const int64_t ends[][2] = {
        {-5, 250}, {0, 256}, {1, 65537}, {-1, UINT32_MAX}, {INT64_MIN, INT64_MAX}};
    return ends[tick % 5][id % 2];
}

static void expect_record(pop_sim *sim, uint32_t nth, uint64_t tick) {
    pop_past_value whole[1100], real[1100];
    pop_record_info record = pop_history_read(sim, person_large, nth, whole);
    pop_history_read(sim, person_real, nth, real);
    assert_int_equal(record.tick, tick);
    assert_int_equal(record.count, 1100 - (tick >= 20));
    for (uint32_t i = 0; i < record.count; i++) {
        uint64_t id = tick < 20 ? i : i + 2;
        assert_true(whole[i].id == id && whole[i].whole == value_at(tick, id));
        assert_true(real[i].real == (float)value_at(tick, id));
    }
}

TEST(a_history_keeps_the_last_records_exactly_in_bounded_memory) {
    pop_sim *sim = open_fair("num_agents=1100");
    size_t bytes = 0;
    for (uint32_t tick = 1; tick <= 100; tick++) {
        if (tick == 20) {
            pop_retire(sim, person, 0);
            pop_retire(sim, person, 1);
            pop_spawn(sim, person);
        }
        POP_FOR_TURNS (sim, person, who) {
            int64_t value = value_at(tick, pop_id(sim, person, who));
            pop_set(sim, person_large, who, value);
            pop_set_real(sim, person_real, who, (float)value);
        }
        sim_step(sim, 1);
        uint32_t kept = tick < 3 ? tick : 3;
        assert_int_equal(pop_history_length(sim, person_large), kept);
        for (uint32_t nth = 0; nth < kept; nth++)
            expect_record(sim, nth, tick - kept + 1 + nth);
        bytes = tick == 50 ? pop_sim_heap_bytes(sim) : bytes;
    }
    assert_int_equal(pop_sim_heap_bytes(sim), bytes);
    pop_sim *copy = sim_copy(sim);
    expect_record(copy, 0, 98);
    sim_set(copy, "keep", "0");
    sim_step(copy, 1);
    assert_int_equal(pop_history_length(copy, person_large), 0);
    pop_sim_free(copy);
    sim_reset(sim, 1);
    assert_int_equal(pop_history_read(sim, person_large, 0, NULL).count, 0);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serial_code_steps_to_each_neighbour_alike),
        cmocka_unit_test(every_list_of_distinct_agents_is_as_likely),
        cmocka_unit_test(picks_between_edits_are_those_of_a_plain_run),
        cmocka_unit_test(one_marked_row_is_uniform_whether_tried_for_or_listed),
        cmocka_unit_test(the_best_is_uniform_among_ties),
        cmocka_unit_test(the_best_cell_is_the_nearest_free_one_and_then_uniform),
        cmocka_unit_test(the_best_cell_agrees_with_a_search_by_rings),
        cmocka_unit_test(a_reference_leads_nowhere_after_a_death),
        cmocka_unit_test(kernels_follow_references_and_never_read_the_dead),
        cmocka_unit_test(the_gini_coefficient_is_half_the_relative_mean_difference),
        cmocka_unit_test(a_history_keeps_the_last_records_exactly_in_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

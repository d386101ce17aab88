/* Masks, and births and deaths in bulk against the same one at a time. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <populace/model.h>

#include <math.h>
#include <stdlib.h>

POP_MODEL(herd, "Herd", "Agents that come and go in bulk.", AGENTS(cow, 3000),
          SIZE(calf, calves, "Calves", 2));
POP_STATES(coat, (BROWN, "#804000"), (WHITE, "#FFFFFF"));
POP_POPULATION(cow, PLAIN(u8, doomed), PLAIN(u16, litter), PLAIN(coat, coat), PLAIN(f32, luck),
               DUAL(i64, worth), PLAIN(u32, white_friends));
POP_POPULATION(calf, PLAIN(i64, worth), PLAIN(u8, fur, .initial = 7), PLAIN(f32, luck));
POP_GRAPH(friends, cow);

/* Shows each agent's key. */
POP_KERNEL(roll, cow, DRAWS(luck)) {
    me.luck = pop_uniform(draw.luck);
}

POP_KERNEL(roll_calves, calf, DRAWS(luck)) {
    me.luck = pop_uniform(draw.luck);
}

POP_STEP {
    pop_run(sim, roll);
    pop_run(sim, roll_calves);
    pop_count_neighbors(sim, friends, cow_coat, WHITE, cow_white_friends);
}

static void retire_singly(pop_sim *sim) {
    for (uint32_t slot = pop_slots(sim, cow); slot--;)
        if (pop_alive(sim, cow, slot) && pop_get(sim, cow_doomed, slot) == 1)
            pop_retire(sim, cow, slot);
}

static void spawn_singly(pop_sim *sim) {
    for (uint32_t slot = 0, slots = pop_slots(sim, cow); slot < slots; slot++) {
        if (!pop_alive(sim, cow, slot))
            continue;
        for (int64_t left = pop_get(sim, cow_litter, slot); left--;) {
            uint32_t child = pop_spawn_child(sim, cow, slot);
            pop_set(sim, cow_doomed, child, pop_get(sim, cow_doomed, slot));
            pop_set(sim, cow_worth, child, pop_get(sim, cow_worth, slot));
            pop_set(sim, cow_coat, child, WHITE);
        }
        pop_set(sim, cow_litter, slot, 0);
    }
}

static void expect_same_herd(pop_sim *a, pop_sim *b) {
    const pop_lane lanes[] = {cow_doomed, cow_litter, cow_coat, cow_worth, cow_white_friends};
    assert_int_equal(pop_slots(a, cow), pop_slots(b, cow));
    assert_int_equal(pop_size(a, cow), pop_size(b, cow));
    assert_int_equal(pop_graph_edge_count(a, friends), pop_graph_edge_count(b, friends));
    for (uint32_t edge = 0; edge < pop_graph_edge_count(a, friends); edge++)
        assert_int_equal(pop_get(a, friends_source, edge), pop_get(b, friends_source, edge));
    for (uint32_t slot = 0; slot < pop_slots(a, cow); slot++) {
        assert_int_equal(pop_alive(a, cow, slot), pop_alive(b, cow, slot));
        if (!pop_alive(a, cow, slot))
            continue;
        assert_int_equal(pop_id(a, cow, slot), pop_id(b, cow, slot));
        assert_true(pop_get_real(a, cow_luck, slot) == pop_get_real(b, cow_luck, slot));
        for (size_t i = 0; i < LENGTH_OF(lanes); i++)
            assert_int_equal(pop_get(a, lanes[i], slot), pop_get(b, lanes[i], slot));
    }
}

/* The herd booms, crashes and recovers, with single births and deaths in between. */
static void decide_fates(pop_sim *sim, uint32_t round) {
    dice rolls = {round};
    if (round % 3 == 2) {
        uint32_t slot = pop_spawn(sim, cow), other = 0;
        while (!pop_alive(sim, cow, other) || other == slot)
            other++;
        pop_graph_add_edge(sim, friends, slot, other);
        pop_retire(sim, cow, round % 2 ? slot : other);
    }
    for (uint32_t slot = 0; slot < pop_slots(sim, cow); slot++) {
        if (!pop_alive(sim, cow, slot) || (round % 4 == 1 && slot < 2048))
            continue;
        pop_set(sim, cow_doomed, slot, dice_chance(&rolls, round == 6 ? 0.97 : 0.2));
        pop_set(sim, cow_litter, slot, dice_chance(&rolls, 0.15) ? dice_below(&rolls, 6) : 0);
        pop_set(sim, cow_worth, slot, (int64_t)dice_word(&rolls) << 20);
        if (dice_chance(&rolls, 0.0002))
            pop_set(sim, cow_litter, slot, 1300);
    }
}

TEST(bulk_births_and_deaths_equal_single_ones) {
    static const pop_options settings[] = {{.threads = 1}, {.threads = 3}, {.plain = true}};
    uint64_t hashes[LENGTH_OF(settings)];
    for (size_t i = 0; i < LENGTH_OF(settings); i++) {
        pop_sim *bulk = sim_open(&pop_model_export, settings[i], "");
        pop_graph_random(bulk, friends, 6000);
        pop_sim *single = sim_copy(bulk);
        for (uint32_t round = 0; round < 14; round++) {
            decide_fates(bulk, round);
            decide_fates(single, round);
            uint32_t size = pop_size(bulk, cow) - pop_retire_where(bulk, cow_doomed, 1);
            size += pop_spawn_where(bulk, cow_litter, cow, POP_BORN_WITH({cow_coat, WHITE}));
            retire_singly(single);
            spawn_singly(single);
            sim_step(bulk, 1);
            sim_step(single, 1);
            assert_int_equal(size, pop_size(single, cow));
            expect_same_herd(bulk, single);
        }
        pop_sim *copy = sim_copy(bulk);
        hashes[i] = sim_hash(bulk);
        assert_int_equal(hashes[i], hashes[0]);
        assert_int_equal(sim_hash(copy), hashes[0]);
        pop_sim_free(copy);
        pop_sim_free(single);
        sim_close(bulk);
    }
}

TEST(picks_after_bulk_changes_are_uniform_among_the_living) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=6");
    pop_set(sim, cow_doomed, 0, 1);
    pop_set(sim, cow_doomed, 3, 1);
    pop_set(sim, cow_litter, 5, 1);
    pop_retire_where(sim, cow_doomed, 1);
    pop_spawn_where(sim, cow_litter, cow, POP_LIKE_PARENT);
    uint64_t counts[6] = {0};
    for (uint32_t i = 0; i < 5000; i++)
        counts[pop_pick(sim, cow, pop_stream_named(sim, "pick"))]++;
    expect_law("picks", counts, (const double[]){0.2, 0.2, 0.2, 0, 0.2, 0.2}, 6);
    sim_close(sim);
}

TEST(children_in_another_population_inherit_lanes_of_the_same_name_and_type) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    pop_set(sim, cow_worth, 2000, -9);
    pop_set(sim, cow_coat, 2000, WHITE);
    pop_set(sim, cow_litter, 2000, 2);
    assert_int_equal(pop_spawn_where(sim, cow_litter, calf, POP_LIKE_PARENT), 2);
    assert_int_equal(pop_spawn_where(sim, cow_litter, calf, POP_LIKE_PARENT), 0);
    sim_step(sim, 1);
    for (uint32_t slot = 2; slot < 4; slot++) {
        assert_int_equal(pop_id(sim, calf, slot), slot);
        assert_int_equal(pop_get(sim, calf_worth, slot), -9);
        assert_int_equal(pop_get(sim, calf_fur, slot), 7);
    }
    assert_true(pop_get_real(sim, calf_luck, 2) != pop_get_real(sim, calf_luck, 3));
    assert_int_equal(pop_size(sim, cow), 3000);
    sim_close(sim);
}

TEST(misuse_is_explained) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "");
    pop_retire_where(sim, friends_source, 1);
    expect_broken(sim, "takes a lane of a population");
    pop_spawn_where(sim, cow_luck, cow, POP_LIKE_PARENT);
    expect_broken(sim, "u8, u16 or u32");
    pop_spawn_where(sim, cow_litter, cow, POP_BORN_WITH({cow_coat, 2}));
    expect_broken(sim, "cannot have 2 in cow_coat");
    pop_spawn_where(sim, cow_litter, calf, POP_BORN_WITH({cow_coat, WHITE}));
    expect_broken(sim, "a newborn of calf");
    pop_fill(sim, cow_white_friends, 4e9);
    pop_spawn_where(sim, cow_white_friends, cow, POP_LIKE_PARENT);
    assert_int_equal(pop_sim_status(sim, NULL), POP_ENOMEM);
    sim_reset(sim, 0);
    pop_mark(sim, cow_doomed, NAN, pop_stream_named(sim, "mark"));
    expect_broken(sim, "not a number");
    pop_mark(sim, cow_litter, 0.5f, pop_stream_named(sim, "mark"));
    expect_broken(sim, "is a u8 lane");
    pop_mark_each(sim, cow_doomed, calf_luck, pop_stream_named(sim, "mark"));
    expect_broken(sim, "f32 lane of cow");
    sim_close(sim);
}

/* How badly the joint outcome of three rows fits independent draws with the given chances. */
static double mark_misfit(const float *chances, bool each, float bias) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=3");
    uint64_t counts[8] = {0};
    double law[8];
    for (uint32_t slot = 0; slot < 3; slot++)
        pop_set_real(sim, cow_luck, slot, chances[slot] + bias);
    for (uint32_t trial = 0; trial < 40000; trial++) {
        if (each)
            pop_mark_each(sim, cow_doomed, cow_luck, pop_stream_named(sim, "mark"));
        else
            pop_mark(sim, cow_doomed, chances[0] + bias, pop_stream_named(sim, "mark"));
        counts[pop_get(sim, cow_doomed, 0) | pop_get(sim, cow_doomed, 1) << 1 |
               pop_get(sim, cow_doomed, 2) << 2]++;
    }
    for (uint32_t outcome = 0; outcome < 8; outcome++) {
        law[outcome] = 1;
        for (uint32_t slot = 0; slot < 3; slot++)
            law[outcome] *= (double)(outcome >> slot & 1 ? chances[slot] : 1 - chances[slot]);
    }
    sim_close(sim);
    return law_misfit(counts, law, 8);
}

TEST(marks_are_independent_with_their_chances) {
    static const float same[] = {0.3f, 0.3f, 0.3f}, own[] = {0.1f, 0.5f, 0.8f};
    assert_true(mark_misfit(same, false, 0) < 4.75);
    assert_true(mark_misfit(own, true, 0) < 4.75);
    assert_true(mark_misfit(same, false, 0.02f) > 4.75);
    assert_true(mark_misfit(own, true, 0.02f) > 4.75);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bulk_births_and_deaths_equal_single_ones),
        cmocka_unit_test(picks_after_bulk_changes_are_uniform_among_the_living),
        cmocka_unit_test(children_in_another_population_inherit_lanes_of_the_same_name_and_type),
        cmocka_unit_test(misuse_is_explained),
        cmocka_unit_test(marks_are_independent_with_their_chances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

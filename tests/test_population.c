/* Slots, ids, uniform choices, lists and globals. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <populace/model.h>

#include <string.h>

POP_MODEL(crowd, "Crowd", "Agents that come and go.", AGENTS(person, 50),
          SIZE(pet, pets, "Pets", 0), INT(deed, "Deed", 0, 0, 3), GLOBAL(i64, total),
          GLOBALS(f64, history, 5000));
POP_POPULATION(person, PLAIN(u8, flag), PLAIN(f32, wealth, .initial = 2.5),
               DUAL(i64, debt, .initial = -3), VIEW(u16, shade, .initial = 300));
POP_POPULATION(pet, PLAIN(u8, flag));
POP_GRAPH(ties, person);
POP_LIST(queue, PLAIN(u8, small, .initial = 4), PLAIN(i64, large));

POP_STEP {
    g->total += p->deed == 1;
    g->history[4999] += p->deed == 2;
    if (p->deed == 3)
        pop_list_push(sim, queue);
}

static pop_sim *open_crowd(const char *settings) {
    return sim_open(&pop_model_export, (pop_options){0}, settings);
}

TEST(a_newborn_takes_the_newest_free_slot_and_nothing_of_its_past) {
    pop_sim *sim = open_crowd("");
    pop_graph_random(sim, ties, 1225);
    pop_fill(sim, person_flag, 1);
    pop_fill(sim, person_wealth, 9);
    pop_fill(sim, person_debt, 9);
    pop_fill(sim, person_shade, 9);
    pop_retire(sim, person, 0);
    pop_retire(sim, person, 10);
    assert_int_equal(pop_graph_edge_count(sim, ties), 48 * 47 / 2);
    static const uint32_t slots[] = {10, 0, 50};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t slot = i == 1 ? pop_spawn_child(sim, person, 10) : pop_spawn(sim, person);
        assert_int_equal(slot, slots[i]);
        assert_int_equal(pop_id(sim, person, slot), 50 + i);
        assert_int_equal(pop_graph_degree(sim, ties, slot), 0);
        assert_int_equal(pop_get(sim, person_flag, slot), 0);
        assert_true(pop_get_real(sim, person_wealth, slot) == 2.5f);
        assert_int_equal(pop_get(sim, person_debt, slot), -3);
        assert_int_equal(pop_get(sim, person_shade, slot), 300);
    }
    uint32_t by_id[51];
    pop_sim_slots_by_id(sim, person, by_id);
    assert_int_equal(by_id[0], 1);
    assert_memory_equal(by_id + 48, slots, sizeof slots);
    sim_close(sim);
}

TEST(a_population_may_start_empty_and_die_out) {
    pop_sim *sim = open_crowd("");
    pop_stream *stream = pop_stream_named(sim, "pick");
    for (uint32_t round = 0; round < 2; round++) {
        assert_int_equal(pop_pick(sim, pet, stream), POP_NONE);
        assert_int_equal(pop_count(sim, pet_flag, 0), 0);
        for (uint32_t i = 0; i < 3000; i++)
            pop_spawn(sim, pet);
        assert_int_equal(pop_sim_population(sim), 3050);
        for (uint32_t i = 0; i < 3000; i++)
            pop_retire(sim, pet, pop_pick(sim, pet, stream));
    }
    assert_int_equal(pop_slots(sim, pet), 3000);
    assert_int_equal(pop_id(sim, pet, pop_spawn(sim, pet)), 6000);
    expect_running(sim);
    sim_close(sim);
}

TEST(picks_are_uniform_among_the_living) {
    pop_sim *sim = open_crowd("num_agents=7");
    pop_retire(sim, person, 0);
    pop_retire(sim, person, 4);
    pop_stream *stream = pop_stream_named(sim, "pick");
    uint64_t any[7] = {0}, others[7] = {0};
    for (uint32_t i = 0; i < 20000; i++) {
        any[pop_pick(sim, person, stream)]++;
        others[pop_pick_other(sim, person, (uint32_t[]){6, 1, 2}, 3, stream)]++;
    }
    expect_law("pop_pick", any, (double[]){0, .2, .2, .2, 0, .2, .2}, 7);
    expect_law("pop_pick_other", others, (double[]){0, 0, 0, .5, 0, .5, 0}, 7);
    assert_int_equal(pop_pick_other(sim, person, (uint32_t[]){1, 2, 3, 5, 6}, 5, stream), POP_NONE);
    sim_close(sim);
}

static uint32_t set_some(pop_sim *sim, uint32_t count) {
    pop_fill(sim, person_flag, 0);
    pop_set_some(sim, person_flag, 1, count, pop_stream_named(sim, "some"));
    uint32_t chosen = 0;
    for (uint32_t slot = 0; slot < pop_slots(sim, person); slot++)
        chosen |= (uint32_t)(pop_alive(sim, person, slot) && pop_get(sim, person_flag, slot))
                  << slot;
    return chosen;
}

TEST(every_subset_is_set_equally_often) {
    pop_sim *sim = open_crowd("num_agents=7");
    pop_retire(sim, person, 2);
    uint64_t counts[128] = {0};
    double chances[128];
    for (uint32_t set = 0; set < 128; set++)
        chances[set] = __builtin_popcount(set) == 3 && !(set & 4) ? 1 / 20. : 0;
    for (uint32_t i = 0; i < 20000; i++)
        counts[set_some(sim, 3)]++;
    expect_law("pop_set_some", counts, chances, 128);
    sim_close(sim);
}

TEST(a_larger_count_sets_the_same_rows_and_more) {
    pop_sim *sim = open_crowd("num_agents=30");
    for (uint32_t count = 0, smaller = 0; count <= 32; count++) {
        sim_reset(sim, 3);
        uint32_t chosen = set_some(sim, count);
        assert_int_equal(__builtin_popcount(chosen), count < 30 ? count : 30);
        assert_int_equal(chosen & smaller, smaller);
        smaller = chosen;
    }
    sim_close(sim);
}

TEST(every_order_is_shuffled_equally_often) {
    pop_sim *sim = open_crowd("");
    uint64_t counts[256] = {0};
    double chances[256];
    for (uint32_t code = 0; code < 256; code++) {
        uint32_t seen = 0;
        for (uint32_t shift = 0; shift < 8; shift += 2)
            seen |= 1u << (code >> shift & 3);
        chances[code] = seen == 15 ? 1 / 24. : 0;
    }
    for (uint32_t i = 0; i < 24000; i++) {
        uint32_t deck[] = {0, 1, 2, 3};
        pop_shuffle(pop_stream_named(sim, "deck"), deck, 4);
        counts[deck[0] | deck[1] << 2 | deck[2] << 4 | deck[3] << 6]++;
    }
    expect_law("pop_shuffle", counts, chances, 256);
    sim_close(sim);
}

TEST(a_list_matches_a_plain_array) {
    static int64_t values[60000];
    pop_sim *sim = open_crowd("");
    dice random = {1};
    uint32_t length = 0;
    for (uint32_t round = 0; round < 60; round++) {
        for (uint32_t pushes = dice_below(&random, 1000); pushes--; length++) {
            assert_int_equal(pop_list_push(sim, queue), length);
            assert_int_equal(pop_get(sim, queue_small, length), 4);
            pop_set(sim, queue_large, length, values[length] = dice_below(&random, 3));
            pop_set(sim, queue_small, length, values[length]);
        }
        pop_count(sim, queue_small, 1);
        uint32_t first = dice_below(&random, length),
                 count = dice_below(&random, length - first + 1);
        pop_list_remove(sim, queue, first, count);
        length -= count;
        memmove(values + first, values + first + count, (length - first) * sizeof *values);
        assert_int_equal(pop_list_length(sim, queue), length);
        uint32_t ones = 0;
        for (uint32_t row = 0; row < length; row++) {
            assert_int_equal(pop_get(sim, queue_large, row), values[row]);
            ones += values[row] == 1;
        }
        assert_int_equal(pop_count(sim, queue_small, 1), ones);
    }
    sim_close(sim);
}

TEST(the_hash_covers_each_kind_of_state) {
    static const char *const deeds[] = {"0", "1", "2", "3"};
    uint64_t hashes[14];
    pop_sim *sim = open_crowd("");
    for (uint32_t i = 0; i < LENGTH_OF(hashes); i++) {
        sim_reset(sim, 1);
        sim_set(sim, "deed", deeds[i < 4 ? i : 0]);
        sim_step(sim, i == 4 ? 2 : 1);
        if (i == 5)
            pop_set(sim, person_debt, 49, 0);
        if (i == 6 || i == 7)
            pop_graph_add_edge(sim, ties, i, 13 - i);
        if (i == 8)
            pop_graph_set_directed(sim, ties, true);
        if (i == 9 || i == 10) {
            pop_retire(sim, person, i);
            pop_retire(sim, person, 19 - i);
        }
        if (i >= 11)
            pop_spawn_child(sim, person, i == 11 ? 0 : 1);
        if (i == 13)
            pop_retire(sim, pet, pop_spawn(sim, pet));
        hashes[i] = sim_hash(sim);
        for (uint32_t j = 0; j < i; j++)
            assert_int_not_equal(hashes[i], hashes[j]);
        pop_fill(sim, person_shade, 1);
        assert_int_equal(sim_hash(sim), hashes[i]);
    }
    sim_close(sim);
}

TEST(memory_counts_globals_and_lists) {
    pop_sim *sim = open_crowd("");
    pop_model_def leaner = pop_model_export;
    leaner.global_count = 1;
    leaner.globals_size = 8;
    pop_sim *lean = sim_open(&leaner, (pop_options){0}, "");
    size_t before = pop_sim_heap_bytes(sim);
    assert_in_range(before - pop_sim_heap_bytes(lean), 39900, 40100);
    sim_set(sim, "deed", "3");
    sim_step(sim, 10000);
    assert_in_range(pop_sim_heap_bytes(sim) - before, 89000, 180000);
    sim_close(sim);
    sim_close(lean);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newborn_takes_the_newest_free_slot_and_nothing_of_its_past),
        cmocka_unit_test(a_population_may_start_empty_and_die_out),
        cmocka_unit_test(picks_are_uniform_among_the_living),
        cmocka_unit_test(every_subset_is_set_equally_often),
        cmocka_unit_test(a_larger_count_sets_the_same_rows_and_more),
        cmocka_unit_test(every_order_is_shuffled_equally_often),
        cmocka_unit_test(a_list_matches_a_plain_array),
        cmocka_unit_test(the_hash_covers_each_kind_of_state),
        cmocka_unit_test(memory_counts_globals_and_lists)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Passes: the vector loop, single turns and skipping, against one another and plain loops. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <populace/model.h>

#include <stdio.h>
#include <stdlib.h>

POP_MODEL(passes, "Passes", "Kernels of each kind.", AGENTS(cell, 3000),
          CHANCE(chance, "Chance", 0.3), INT(floor, "Floor", 0, 0, 1000),
          TABLE(mixing, "Mixing", 2, 3, 0, 10, (1, 2, 3, 4, 5, 6)), GLOBAL(i32, offset));
POP_STATES(phase, (RESTING, "#000000"), (ACTIVE, "#FFFFFF"));
POP_POPULATION(cell, PLAIN(phase, phase), PLAIN(u8, a), PLAIN(u16, b), PLAIN(u32, c), PLAIN(i8, d),
               PLAIN(i16, e), PLAIN(i32, f), PLAIN(i64, h), PLAIN(f32, x), DUAL(u32, level));
POP_GRAPH(links, cell, PLAIN(u32, weight, .initial = 2));
POP_GRAPH(bare, cell, VIEW(u8, shade));

POP_KERNEL(every_type, cell) {
    me.phase = (int32_t)(slot % 2);
    me.a = (int32_t)(slot % 256);
    me.b = 65535 - (int32_t)(slot % 65536);
    me.c = 0xFFFFFFFFu - slot;
    me.d = (int32_t)(slot % 256) - 128;
    me.e = (int32_t)(slot % 65536) - 32768;
    me.f = g->offset - (int32_t)slot;
    me.h = -((int64_t)slot << 40) + (int64_t)tick;
    me.x = pop_lookup(p->mixing, slot % 2, slot % 3) / 4;
}

POP_KERNEL(gamble, cell, DRAWS(wake, rest, size, many), WHERE(me.a >= p->floor)) {
    if (me.phase == RESTING && pop_chance(draw.wake, p->chance))
        me.phase = ACTIVE;
    else if (pop_exposed(draw.rest, p->chance / 4, 3))
        me.phase = RESTING;
    me.x += pop_normal(draw.size, 0, 1);
    for (uint32_t i = 0; i < 2; i++)
        me.c += pop_chance(pop_nth(draw.many, i), p->chance);
}

POP_KERNEL(toss, cell, DRAWS(coin)) {
    me.c += pop_chance(draw.coin, p->chance);
}

POP_KERNEL(climb, cell, WHERE(me.a > p->floor)) {
    me.a -= 1;
    me.c += 1;
}

POP_KERNEL(gather, cell) {
    me.level += 7 * pop_in_degree(links) + pop_out_degree(links);
    POP_FOR_IN_NEIGHBORS (links, other) {
        me.level += pop_of(cell_level, other) * pop_of(links_weight, pop_edge(other));
    }
    POP_FOR_OUT_NEIGHBORS (links, other) {
        me.level += 3 * pop_of(cell_level, other);
    }
}

POP_KERNEL(weigh, links) {
    me.weight += pop_of(cell_level, me.source) - 2 * pop_of(cell_level, me.target);
}

POP_KERNEL(note_edges, cell) {
    POP_FOR_IN_NEIGHBORS (bare, other) {
        me.c += pop_edge(other);
    }
}

POP_STEP {
    g->offset -= 1000;
}

static pop_sim *open_cells(pop_isa isa, pop_options options, uint32_t count) {
    char settings[32];
    snprintf(settings, sizeof settings, "num_agents=%u", count);
    return sim_build(model_from(&pop_model_export, isa), options, settings);
}

static const uint32_t sizes[] = {1, 23, 65, 1023, 1024, 1025, 4999};

TEST(every_lane_type_keeps_its_whole_range) {
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        pop_sim *sim = open_cells(POP_ISA_BEST, (pop_options){.plain = i == 3}, sizes[i]);
        sim_step(sim, 2);
        pop_run(sim, every_type);
        for (int64_t slot = 0; slot < sizes[i]; slot++) {
            const pop_lane lanes[] = {cell_phase, cell_a, cell_b, cell_c,
                                      cell_d,     cell_e, cell_f, cell_h};
            int64_t values[] = {slot % 2,         slot % 256,   65535 - slot, UINT32_MAX - slot,
                                slot % 256 - 128, slot - 32768, -2000 - slot, 2 - (slot << 40)};
            for (size_t lane = 0; lane < LENGTH_OF(lanes); lane++)
                assert_int_equal(pop_get(sim, lanes[lane], (uint32_t)slot), values[lane]);
            assert_true(pop_get_real(sim, cell_x, (uint32_t)slot) ==
                        (float)(1 + slot % 2 * 3 + slot % 3) / 4);
        }
        sim_close(sim);
    }
}

static uint64_t hash_after_gambling(pop_isa isa, pop_options options, uint32_t count) {
    static const char *const floors[] = {"0", "128", "250", "256", "3"};
    pop_sim *sim = open_cells(isa, options, count);
    pop_run(sim, every_type);
    for (uint32_t tick = 0; tick < 10; tick++) {
        sim_set(sim, "floor", floors[tick % LENGTH_OF(floors)]);
        pop_run(sim, gamble);
        pop_run(sim, gamble);
        for (uint32_t slot = 0; tick == 4 && slot < count; slot += 3) {
            pop_spawn_child(sim, cell, slot);
            pop_retire(sim, cell, slot);
        }
        sim_step(sim, 1);
    }
    uint64_t hash = sim_hash(sim);
    sim_close(sim);
    return hash;
}

TEST(the_vector_loop_gives_the_draws_of_single_turns) {
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        uint64_t plain = hash_after_gambling(POP_ISA_BEST, (pop_options){.plain = true}, sizes[i]);
        FOR_EACH_ISA(isa) {
            assert_int_equal(hash_after_gambling(isa, (pop_options){0}, sizes[i]), plain);
        }
    }
    assert_int_equal(hash_after_gambling(POP_ISA_BEST, (pop_options){.threads = 7}, 30001),
                     hash_after_gambling(POP_ISA_BEST, (pop_options){.plain = true}, 30001));
}

/* Below 2^-16 every success comes from a turn that the vector loop could not settle. */
TEST(a_chance_finer_than_the_leading_bits_keeps_its_law) {
    pop_sim *sim = open_cells(POP_ISA_BEST, (pop_options){0}, 100000);
    sim_set(sim, "chance", "7e-6");
    for (uint32_t i = 0; i < 200; i++)
        pop_run(sim, toss);
    expect_share("a rare chance", (uint64_t)pop_sum(sim, cell_c), 20000000, 7e-6);
    sim_close(sim);
}

TEST(idle_blocks_wake_for_sets_births_and_parameters) {
    enum { COUNT = 5000, ROOM = 6000 };
    static int64_t heights[ROOM], turns[ROOM];
    pop_sim *sim = open_cells(POP_ISA_BEST, (pop_options){0}, COUNT);
    dice random = {1};
    bool high_floor = false;
    for (uint32_t round = 0; round < 600; round++) {
        uint32_t choice = dice_below(&random, 12);
        uint32_t slot = pop_pick(sim, cell, pop_stream_named(sim, "pick"));
        if (choice == 0)
            sim_set(sim, "floor", (high_floor = !high_floor) ? "3" : "0");
        if (choice == 1)
            pop_retire(sim, cell, slot);
        if (choice == 2 || choice == 3)
            turns[slot = pop_spawn(sim, cell)] = 0;
        if (choice >= 2 && choice < 6)
            pop_set(sim, cell_a, slot, heights[slot] = dice_below(&random, 6));
        pop_run(sim, climb);
        for (slot = 0; slot < pop_slots(sim, cell); slot++) {
            bool climbs = heights[slot] > (high_floor ? 3 : 0);
            heights[slot] -= climbs;
            turns[slot] += climbs;
            if (pop_alive(sim, cell, slot) && pop_get(sim, cell_c, slot) != turns[slot])
                fail_msg("slot %u missed or gained a turn in round %u", slot, round);
        }
    }
    expect_running(sim);
    sim_close(sim);
}

static void expect_gather(pop_sim *sim) {
    uint32_t *levels = calloc(pop_slots(sim, cell) + 1, sizeof *levels);
    for (uint32_t slot = 0; slot < pop_slots(sim, cell); slot++)
        levels[slot] = pop_alive(sim, cell, slot) ? (uint32_t)pop_get(sim, cell_level, slot) : 0;
    for (uint32_t edge = 0; edge < pop_graph_edge_count(sim, links); edge++)
        for (uint32_t way = 0; way < (pop_graph_directed(sim, links) ? 1 : 2); way++) {
            uint32_t from = (uint32_t)pop_get(sim, way ? links_target : links_source, edge);
            uint32_t to = (uint32_t)pop_get(sim, way ? links_source : links_target, edge);
            levels[to] += 7 + (uint32_t)pop_get(sim, cell_level, from) *
                                  (uint32_t)pop_get(sim, links_weight, edge);
            levels[from] += 1 + 3 * (uint32_t)pop_get(sim, cell_level, to);
        }
    pop_run(sim, gather);
    for (uint32_t slot = 0; slot < pop_slots(sim, cell); slot++)
        assert_true(!pop_alive(sim, cell, slot) || pop_get(sim, cell_level, slot) == levels[slot]);
    free(levels);
}

static void expect_weigh(pop_sim *sim) {
    uint32_t count = pop_graph_edge_count(sim, links),
             *weights = calloc(count + 1, sizeof *weights);
    for (uint32_t edge = 0; edge < count; edge++)
        weights[edge] =
            (uint32_t)(pop_get(sim, links_weight, edge) +
                       pop_get(sim, cell_level, (uint32_t)pop_get(sim, links_source, edge)) -
                       2 * pop_get(sim, cell_level, (uint32_t)pop_get(sim, links_target, edge)));
    pop_run(sim, weigh);
    for (uint32_t edge = 0; edge < count; edge++)
        assert_int_equal(pop_get(sim, links_weight, edge), weights[edge]);
    free(weights);
}

TEST(neighbors_are_read_as_they_were_when_the_pass_began) {
    for (uint32_t run = 0; run < 3; run++) {
        pop_options options = {.plain = run == 0, .threads = run == 2 ? 7 : 1};
        pop_sim *sim = open_cells(POP_ISA_BEST, options, 7001);
        pop_graph_random(sim, links, 15000);
        for (uint32_t round = 0; round < 10; round++) {
            expect_gather(sim);
            expect_weigh(sim);
            pop_graph_set_directed(sim, links, round % 4 >= 2);
            pop_set(sim, cell_level, 3000, round);
            pop_retire(sim, cell, round);
            for (uint32_t i = 0; i < round * 20; i++)
                pop_graph_add_edge(sim, links, pop_spawn(sim, cell), 100 + i);
            sim_step(sim, 1);
        }
        sim_close(sim);
    }
}

TEST(looking_up_an_edge_does_not_change_what_kernels_see) {
    uint64_t hashes[2];
    for (uint32_t looks = 0; looks < 2; looks++) {
        pop_sim *sim = open_cells(POP_ISA_BEST, (pop_options){0}, 50);
        pop_graph_random(sim, bare, 100);
        if (looks)
            pop_graph_edge_between(sim, bare, 0, 1);
        pop_run(sim, note_edges);
        hashes[looks] = sim_hash(sim);
        sim_close(sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lane_type_keeps_its_whole_range),
        cmocka_unit_test(the_vector_loop_gives_the_draws_of_single_turns),
        cmocka_unit_test(a_chance_finer_than_the_leading_bits_keeps_its_law),
        cmocka_unit_test(idle_blocks_wake_for_sets_births_and_parameters),
        cmocka_unit_test(neighbors_are_read_as_they_were_when_the_pass_began),
        cmocka_unit_test(looking_up_an_edge_does_not_change_what_kernels_see)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

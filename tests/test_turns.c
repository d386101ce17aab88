/* Turns in a random order, and moves to empty places. Each law's test also refuses a biased rule.
 */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include "phase/best_cell.h"
#include "phase/order.h"

#include <populace/model.h>

#include <stdlib.h>
#include <string.h>

POP_MODEL(street, "Street", "Agents that take turns and move.", AGENTS(person, 4),
          SIZE(house, houses, "Houses", 6), GRID(5, 1));
POP_GRID(land, POP_TORUS, PLAIN(u8, owner), PLAIN(u8, restless), PLAIN(f32, goods));
POP_POPULATION(house, PLAIN(u8, restless));
POP_POPULATION(person, PLACE(land, cell), PLACE(house, home), PLAIN(u8, restless));

POP_STEP {}

enum { TRIALS = 40000 };

static pop_sim *open_street(const char *settings) {
    return sim_open(&pop_model_export, (pop_options){.seed = 5}, settings);
}

/* The chances of lists of `length` digits in base `base`, if all lists of distinct ones are alike.
 */
static void distinct_lists(uint32_t base, uint32_t length, uint32_t bins, double *chances) {
    uint32_t ways = 0;
    for (uint32_t bin = 0; bin < bins; bin++) {
        uint32_t seen = 0;
        for (uint32_t i = 0, rest = bin; i < length; i++, rest /= base)
            seen |= 1u << rest % base;
        ways += (chances[bin] = (uint32_t)__builtin_popcount(seen) == length) > 0;
    }
    for (uint32_t bin = 0; bin < bins; bin++)
        chances[bin] /= ways;
}

TEST(every_order_is_as_likely_and_draws_are_independent_of_it) {
    pop_sim *sim = open_street("");
    uint64_t orders[256] = {0}, biased[256] = {0}, joint[16] = {0};
    double chances[256], even[16];
    dice own = {1};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t order = 0, first = 0, naive[4] = {0, 1, 2, 3}, turn = 0;
        POP_FOR_TURNS (sim, person, who, DRAWS(a, b)) {
            order = order * 4 + who;
            if (turn++ == 0)
                first = who * 4 + pop_below(draw.a, 2) * 2 + pop_chance(draw.b, 0.5f);
        }
        orders[order]++;
        joint[first]++;
        even[trial % 16] = 1.0 / 16;
        for (uint32_t i = 0; i < 4; i++) { /* swaps with any place, a well-known mistake */
            uint32_t other = dice_below(&own, 4), kept = naive[i];
            naive[i] = naive[other];
            naive[other] = kept;
        }
        biased[naive[0] * 64 + naive[1] * 16 + naive[2] * 4 + naive[3]]++;
        if (trial % 2)
            sim_step(sim, 1);
    }
    distinct_lists(4, 4, 256, chances);
    expect_law("the order", orders, chances, 256);
    expect_law("the first turn and its draws", joint, even, 16);
    expect_other_law("a naive shuffle", biased, chances, 256);
    sim_close(sim);
}

static const pop_words some_key = {7, 9};

static uint64_t priority_of(uint64_t row) {
    pop_words bits = pop_threefry13(pop_words_from((uint32_t)row), some_key);
    return (uint64_t)bits.high << 32 | bits.low;
}

TEST(the_order_is_that_of_all_64_bits_at_every_size) {
    static const uint32_t sizes[] = {0, 1, 4, 5, 63, 64, 65, 1000, 32768, 32769, 400000, 1100000};
    FOR_EACH_ISA(isa) {
        pop_sim *sim =
            sim_build(model_from(&pop_model_export, isa), (pop_options){.threads = 1 + isa}, "");
        for (size_t size = 0; size < LENGTH_OF(sizes); size++) {
            uint32_t count = sizes[size], shared_halves = 0;
            pop_buffer room = {0};
            const uint64_t *rows =
                pop_order_rows(sim, pop_sim_table(sim, person.part), some_key, NULL, count, &room);
            for (uint32_t i = 1; i < count; i++) {
                assert_true((uint32_t)rows[i] < count &&
                            priority_of(rows[i - 1]) < priority_of(rows[i]));
                shared_halves += rows[i - 1] >> 32 == rows[i] >> 32;
            }
            assert_true(count < 400000 || shared_halves > 0);
            pop_buffer_free(&sim->heap, &room);
        }
        sim_close(sim);
    }
}

TEST(the_dead_and_the_newborn_take_no_turn) {
    pop_sim *sim = open_street("num_agents=10");
    uint32_t actions = 0;
    POP_FOR_TURNS (sim, person, who) {
        pop_retire(sim, person, who);
        actions++;
    }
    assert_int_equal(actions, 10);
    assert_int_equal(pop_size(sim, person), 0);
    POP_FOR_TURNS (sim, person, who)
        fail();
    sim_close(sim);

    /* Each kills one who has yet to act, and half the time a newborn takes the slot. */
    sim = open_street("num_agents=1000");
    uint8_t done[1000] = {0};
    uint32_t victim = actions = 0;
    POP_FOR_TURNS (sim, person, who, DRAWS(birth)) {
        assert_int_equal(done[who]++, 0);
        actions++;
        while (done[victim])
            victim++;
        done[victim] = 1;
        pop_retire(sim, person, victim);
        if (pop_chance(draw.birth, 0.5f))
            assert_int_equal(pop_spawn(sim, person), victim);
    }
    assert_int_equal(actions, 500);
    expect_running(sim);
    sim_close(sim);
}

static uint32_t first_to_act(pop_sim *sim) {
    POP_FOR_TURNS (sim, person, who)
        return who;
    return POP_NONE;
}

TEST(loops_nest_and_may_be_left_early) {
    pop_sim *sim = open_street("num_agents=200");
    uint32_t pairs = 0;
    POP_FOR_TURNS (sim, person, a) {
        POP_FOR_TURNS (sim, person, b)
            pairs += a < b;
        POP_FOR_TURNS (sim, person, b)
            break;
    }
    assert_int_equal(pairs, 200 * 199 / 2);
    size_t bytes = pop_sim_heap_bytes(sim);
    for (int i = 0; i < 10; i++)
        assert_in_range(first_to_act(sim), 0, 199);
    assert_int_equal(pop_sim_heap_bytes(sim), bytes);
    POP_FOR_TURNS (sim, person, who, DRAWS(once)) {
        pop_uniform(draw.once);
        pop_chance(draw.once, 0.5f);
    }
    assert_int_equal(first_to_act(sim), POP_NONE);
    expect_broken(sim, "used twice");
    sim_close(sim);
}

TEST(scenarios_give_the_agents_they_share_one_order_and_one_draw) {
    pop_sim *sims[] = {open_street("num_agents=100000"), open_street("num_agents=100500")};
    for (uint32_t slot = 0; slot < 100000; slot += 7)
        pop_retire(sims[1], person, slot);
    pop_spawn(sims[1], person);
    uint64_t trails[2] = {0};
    for (int i = 0; i < 2; i++) {
        POP_FOR_TURNS (sims[i], person, who, DRAWS(a))
            if (who < 100000 && who % 7)
                trails[i] = trails[i] * 1000003 + who + pop_bits(draw.a).low;
        sim_close(sims[i]);
    }
    assert_true(trails[0] == trails[1] && trails[0]);
}

static uint32_t best_near(pop_sim *sim, pop_lane lane, uint32_t who, pop_draw tie) {
    return pop_grid_best_cell(sim, lane, POP_GREATEST, (uint32_t)pop_get(sim, person_cell, who),
                              who % 2 ? POP_MOORE : POP_VON_NEUMANN,
                              (uint32_t)pop_get(sim, person_restless, who), tie);
}

/* The engine hands such turns out singly. Reals are searched by rings, and bytes by a window. */
TEST(searching_a_large_grid_changes_no_turn_and_finds_the_same_cell) {
    enum { SIDE = 1800, CELLS = SIDE * SIDE, AGENTS = 3000 };
    assert_true((uint32_t)CELLS > POP_CACHED_CELLS);
    FOR_EACH_ISA(isa) {
        pop_sim *sim = sim_build(model_from(&pop_model_export, isa), (pop_options){0},
                                 "num_agents=3000 grid_width=1800 grid_height=1800");
        dice own = {3};
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            uint32_t value = dice_below(&own, 40);
            pop_set(sim, land_owner, cell, value);
            pop_set_real(sim, land_goods, cell, (float)value);
        }
        for (uint32_t who = 0; who < AGENTS; who++) {
            uint32_t cell = dice_below(&own, who % 3 ? CELLS : 12 * SIDE);
            pop_set(sim, person_cell, who,
                    who % 10 == 0 ? POP_NONE
                    : who % 2     ? cell
                                  : CELLS - 1 - cell);
            pop_set(sim, person_restless, who, dice_below(&own, who % 50 == 1 ? 20 : 8));
        }
        pop_sim *twin = sim_copy(sim);
        uint64_t trails[2] = {0};
        for (int searches = 0; searches < 2; searches++) {
            pop_sim *each = searches ? sim : twin;
            POP_FOR_TURNS (each, person, who, DRAWS(tie, victim)) {
                if (searches && pop_get(each, person_cell, who) != POP_NONE)
                    assert_int_equal(best_near(each, land_owner, who, pop_nth(draw.tie, 0)),
                                     best_near(each, land_goods, who, pop_nth(draw.tie, 0)));
                uint32_t victim = pop_below(draw.victim, 4 * AGENTS);
                trails[searches] = trails[searches] * 1000003 + who + victim;
                if (victim < AGENTS && pop_alive(each, person, victim))
                    pop_retire(each, person, victim);
            }
            expect_running(each);
        }
        assert_true(trails[0] == trails[1] && trails[0]);
        pop_sim_free(twin);
        sim_close(sim);
    }
}

TEST(a_pick_among_states_takes_the_first_hit_and_spends_no_later_draw) {
    pop_sim *sim = open_street("num_agents=100");
    for (uint32_t who = 0; who < 100; who += 9)
        pop_set(sim, person_restless, who, 1);
    pop_sim *plain = sim_copy(sim);
    pop_stream *ours = pop_stream_named(sim, "picks"), *theirs = pop_stream_named(plain, "picks");
    for (uint32_t round = 0; round < 3000; round++) {
        uint32_t row = POP_NONE, value = round % 2;
        for (uint32_t tries = 0; tries < 16 && row == POP_NONE; tries++) {
            row = pop_below(pop_next(theirs), 100);
            row = (row % 9 == 0) == value ? row : POP_NONE;
        }
        if (row == POP_NONE)
            pop_pick_some_where(plain, person_restless, value, 1, &row, theirs);
        assert_int_equal(pop_pick_where(sim, person_restless, value, ours), row);
    }
    pop_sim_free(plain);
    sim_close(sim);
}

/* Three residents in places 0, 1 and 2 of five. The first two move; an outcome is their places. */
static void enumerate_moves(const uint32_t *at, uint32_t waiting, double chance, double *chances) {
    if (!waiting)
        chances[at[0] * 5 + at[1]] += chance;
    for (uint32_t who = 0; who < 2; who++)
        for (uint32_t to = 0; to < 5 && (waiting >> who & 1); to++) {
            uint32_t next[] = {at[0], at[1]};
            next[who] = to;
            if (to != 2 && to != at[0] && to != at[1])
                enumerate_moves(next, waiting ^ 1u << who, chance / __builtin_popcount(waiting) / 2,
                                chances);
        }
}

typedef enum { BY_AGENT, BY_CELL, ON_NODES, AS_STATES, IN_ORDER_OF_SLOT, FORM_COUNT } form;

static uint32_t move_two(pop_sim *sim, form how, pop_stream *stream) {
    static const uint32_t houses[] = {0, 1, 2, 5, 4}; /* house 3 is retired */
    for (uint32_t cell = 0; cell < 5; cell++) {
        pop_set(sim, land_owner, cell, cell < 3 ? cell + 1 : 0);
        pop_set(sim, land_restless, cell, cell != 2);
        pop_set_real(sim, land_goods, cell, cell < 3 ? (float)cell + 0.5f : 0);
    }
    for (uint32_t who = 0; who < 3; who++) {
        pop_set(sim, person_cell, who, who);
        pop_set(sim, person_home, who, houses[who]);
        pop_set(sim, person_restless, who, who < 2);
    }
    const pop_lane carried[] = {land_goods, land_owner};
    uint32_t moved = 0, at[2] = {0};
    if (how == AS_STATES)
        moved = pop_move_state_to_empty(sim, land_owner, 0, land_restless, 1, carried, 1, stream);
    else if (how == ON_NODES)
        moved = pop_move_to_empty(sim, person_home, person_restless, 1, NULL, 0, stream);
    else if (how != IN_ORDER_OF_SLOT)
        moved =
            pop_move_to_empty(sim, person_cell, how == BY_CELL ? land_restless : person_restless, 1,
                              carried, 2, stream);
    for (uint32_t who = 0; how == IN_ORDER_OF_SLOT && who < 2; who++)
        moved += pop_move_to_empty(sim, person_cell, person_cell, who, carried, 2, stream);
    assert_int_equal(moved, 2);
    for (uint32_t who = 0; who < 2; who++) {
        while (how == ON_NODES ? houses[at[who]] != pop_get(sim, person_home, who)
                               : pop_get(sim, land_owner, at[who]) != who + 1)
            assert_true(++at[who] < 5);
        assert_true(how == ON_NODES || pop_get_real(sim, land_goods, at[who]) == (float)who + 0.5f);
        assert_true(how == ON_NODES || how == AS_STATES ||
                    pop_get(sim, person_cell, who) == at[who]);
    }
    return at[0] * 5 + at[1];
}

TEST(moves_follow_the_sequential_rule_in_every_form) {
    double chances[25] = {0};
    enumerate_moves((uint32_t[]){0, 1}, 3, 1, chances);
    pop_sim *sim = open_street("num_agents=3");
    pop_retire(sim, house, 3);
    for (form how = 0; how < FORM_COUNT; how++) {
        uint64_t counts[25] = {0};
        for (uint32_t trial = 0; trial < TRIALS; trial++)
            counts[move_two(sim, how, pop_stream_named(sim, "moves"))]++;
        (how == IN_ORDER_OF_SLOT ? expect_other_law : expect_law)("two moves", counts, chances, 25);
    }
    sim_close(sim);
}

TEST(a_full_grid_has_no_move_and_one_free_cell_is_always_taken) {
    pop_sim *sim = open_street("num_agents=9 grid_width=3 grid_height=3");
    pop_stream *stream = pop_stream_named(sim, "moves");
    pop_place_apart(sim, person_cell, stream);
    pop_fill(sim, land_owner, 1);
    assert_int_equal(pop_move_to_empty(sim, person_cell, person_restless, 0, NULL, 0, stream), 0);
    assert_int_equal(pop_move_state_to_empty(sim, land_owner, 0, land_restless, 0, NULL, 0, stream),
                     0);
    assert_int_equal(pop_pick_where(sim, land_owner, 0, stream), POP_NONE);
    int64_t vacant = pop_get(sim, person_cell, 8);
    pop_retire(sim, person, 8);
    pop_set(sim, land_owner, (uint32_t)vacant, 0);
    pop_set(sim, person_restless, 0, 1);
    for (int i = 0; i < 20; i++) {
        int64_t left = pop_get(sim, person_cell, 0);
        assert_int_equal(pop_pick_where(sim, land_owner, 0, stream), vacant);
        assert_int_equal(
            pop_move_to_empty(sim, person_cell, person_restless, 1, &land_owner, 1, stream), 1);
        assert_int_equal(pop_get(sim, person_cell, 0), vacant);
        vacant = left;
    }
    sim_close(sim);
}

TEST(a_shared_place_is_empty_once_its_last_agent_leaves) {
    pop_sim *sim = open_street("num_agents=6");
    pop_stream *stream = pop_stream_named(sim, "moves");
    for (int round = 0; round < 2; round++) {
        pop_fill(sim, person_cell, round ? POP_NONE : 0);
        assert_int_equal(pop_move_to_empty(sim, person_cell, person_restless, 0, NULL, 0, stream),
                         4 + round);
        for (uint32_t cell = 0; cell < 5; cell++)
            assert_int_equal(pop_count(sim, person_cell, cell), 1 + (!round && !cell));
    }
    pop__write(sim, person_cell, 0, 5);
    pop_move_to_empty(sim, person_cell, person_restless, 0, NULL, 0, stream);
    expect_broken(sim, "land has no row 5");
    pop_move_to_empty(sim, person_restless, person_restless, 0, NULL, 0,
                      pop_stream_named(sim, "a"));
    expect_broken(sim, "declare it with PLACE");
    pop_move_to_empty(sim, person_cell, house_restless, 0, NULL, 0, pop_stream_named(sim, "a"));
    expect_broken(sim, "not a lane of the places");
    pop_place_apart(sim, person_cell, pop_stream_named(sim, "a"));
    pop_error error;
    assert_int_equal(pop_sim_status(sim, &error), POP_EINPUT);
    expect_contains(error.message, "do not fit in the 5 places");
    sim_close(sim);
}

static void disturb(pop_sim *sim, dice own) {
    pop_stream *stream = pop_stream_named(sim, "edits");
    uint32_t who = pop_pick(sim, person, stream), home = pop_pick(sim, house, stream);
    switch (dice_below(&own, 16)) {
    case 0:
        pop_set(sim, person_home, who, home);
        break;
    case 1:
        pop_set(sim, person_home, who, POP_NONE);
        break;
    case 2:
        pop_retire(sim, person, who);
        break;
    case 3:
        pop_set(sim, person_home, pop_spawn(sim, person), home);
        break;
    case 4:
        pop_retire(sim, house, home);
        pop_spawn(sim, house);
        break;
    case 5:
        pop_spawn(sim, house);
        break;
    default:
        pop_set(sim, person_restless, who, dice_below(&own, 2));
        pop_set(sim, house_restless, home, dice_below(&own, 2));
    }
}

TEST(moves_between_edits_are_those_of_a_run_that_keeps_nothing) {
    const char *settings = "num_agents=1200 houses=1230";
    pop_sim *sims[] = {
        open_street(settings),
        sim_open(&pop_model_export, (pop_options){.seed = 5, .plain = true}, settings)};
    uint32_t moves = 0;
    for (uint32_t round = 0; round < 600; round++) {
        uint32_t moved[2];
        for (int i = 0; i < 2; i++) {
            pop_stream *stream = pop_stream_named(sims[i], "moves");
            if (round % 40 == 0)
                pop_place_apart(sims[i], person_home, stream);
            disturb(sims[i], (dice){round + 1});
            moved[i] = pop_move_to_empty(sims[i], person_home,
                                         round % 3 ? house_restless : person_restless,
                                         round % 7 != 0, NULL, 0, stream);
            expect_running(sims[i]);
        }
        assert_int_equal(moved[0], moved[1]);
        moves += moved[0];
        for (uint32_t who = 0; who < pop_slots(sims[0], person); who++)
            if (pop_alive(sims[0], person, who))
                assert_int_equal(pop_get(sims[0], person_home, who),
                                 pop_get(sims[1], person_home, who));
    }
    assert_true(moves > 50000);
    sim_close(sims[0]);
    sim_close(sims[1]);
}

TEST(a_move_sees_what_was_written_to_a_lane_that_is_still_borrowed) {
    pop_sim *sim = open_street("num_agents=2 grid_width=3");
    pop_stream *stream = pop_stream_named(sim, "moves");
    pop_place_apart(sim, person_cell, stream);
    pop_set(sim, person_restless, 0, 1);
    uint32_t *cells = pop_borrow(sim, person_cell, true).values;
    for (int round = 0; round < 4; round++) {
        uint32_t empty = 3 - cells[0] - cells[1];
        pop_move_to_empty(sim, person_cell, person_restless, 1, NULL, 0, stream);
        assert_int_equal(cells[0], empty);
        cells[1] = 3 - cells[0] - cells[1];
    }
    pop_release(sim, person_cell);
    sim_close(sim);
}

TEST(every_placing_apart_is_as_likely) {
    pop_sim *sim = open_street("num_agents=3");
    uint64_t counts[125] = {0}, biased[125] = {0};
    double chances[125];
    dice own = {2};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        pop_place_apart(sim, person_cell, pop_stream_named(sim, "cells"));
        uint32_t outcome = 0, probed = 0, used = 0;
        for (uint32_t who = 0; who < 3; who++) {
            outcome = outcome * 5 + (uint32_t)pop_get(sim, person_cell, who);
            uint32_t cell = dice_below(&own, 5);
            while (used >> cell & 1)
                cell = (cell + 1) % 5;
            used |= 1u << cell;
            probed = probed * 5 + cell;
        }
        counts[outcome]++;
        biased[probed]++;
    }
    distinct_lists(5, 3, 125, chances);
    expect_law("three cells", counts, chances, 125);
    expect_other_law("taking the next free cell", biased, chances, 125);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_order_is_as_likely_and_draws_are_independent_of_it),
        cmocka_unit_test(the_order_is_that_of_all_64_bits_at_every_size),
        cmocka_unit_test(the_dead_and_the_newborn_take_no_turn),
        cmocka_unit_test(loops_nest_and_may_be_left_early),
        cmocka_unit_test(scenarios_give_the_agents_they_share_one_order_and_one_draw),
        cmocka_unit_test(searching_a_large_grid_changes_no_turn_and_finds_the_same_cell),
        cmocka_unit_test(a_pick_among_states_takes_the_first_hit_and_spends_no_later_draw),
        cmocka_unit_test(moves_follow_the_sequential_rule_in_every_form),
        cmocka_unit_test(a_full_grid_has_no_move_and_one_free_cell_is_always_taken),
        cmocka_unit_test(a_shared_place_is_empty_once_its_last_agent_leaves),
        cmocka_unit_test(moves_between_edits_are_those_of_a_run_that_keeps_nothing),
        cmocka_unit_test(a_move_sees_what_was_written_to_a_lane_that_is_still_borrowed),
        cmocka_unit_test(every_placing_apart_is_as_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

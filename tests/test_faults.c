/* Each rule that a model can break, and what it is told. */
#include "support/sims.h"

#include <populace/arrays.h>
#include <populace/bulk.h>
#include <populace/model.h>

POP_MODEL(faulty, "Faulty", "Breaks rules.", AGENTS(cell, 40000), INT(fault, "Fault", 0, 0, 99),
          TABLE(cells, "Cells", 2, 2, 0, 1, (0)));
POP_STATES(phase, (RESTING, "#000000"), (ACTIVE, "#FFFFFF"));
POP_POPULATION(cell, PLAIN(phase, phase), PLAIN(u8, a), PLAIN(u16, b), PLAIN(i8, d), PLAIN(i16, e),
               PLAIN(u32, c), DUAL(f32, x), VIEW(u8, shade));
POP_GRAPH(links, cell);
POP_LIST(queue, PLAIN(u32, who));
POP_POPULATION(guest, PLACE(cell, at));

POP_KERNEL(stumble, cell, DRAWS(coin, die)) {
    int32_t fault = slot % 1500 == 1499 ? p->fault : 0;
    me.a = 255 + (fault == 1);
    me.b = -(fault == 2);
    me.d = -128 - (fault == 3);
    me.e = 32767 + (fault == 4);
    me.phase = fault == 5 ? 2 : pop_chance(draw.coin, fault == 6 ? POP_NAN : 0.5f);
    me.x = fault == 7 ? POP_NAN : pop_of(cell_x, fault == 8 ? 40000 : 0);
    me.x += pop_lookup(p->cells, fault == 9 ? 2 : 1, fault == 10 ? 2 : 1);
    me.c = pop_below(draw.die, fault != 11);
    if (fault == 12)
        me.c = pop_chance(draw.coin, 0.5f);
}

POP_KERNEL(paint, cell) {
    me.shade = 1;
}

static void (*misdeed)(pop_sim *sim);

POP_STEP {
    misdeed(sim);
}

POP_PREPARE_VIEW {
    misdeed(sim);
}

POP_STATS(SCALAR(filled, "Filled"), VECTOR(pull, "Pull")) {
    out->filled = out->pull.x = 1;
    if (p->fault == 1)
        pop_histogram(sim, cell_a, &out->filled);
}

static void run_stumble(pop_sim *sim) {
    pop_run(sim, stumble);
}

TEST(a_kernel_fault_names_the_first_agent_on_every_path) {
    static const char *const cases[][2] = {{"1", "lane a would wrap around"},
                                           {"2", "lane b would wrap around"},
                                           {"3", "lane d would wrap around"},
                                           {"4", "lane e would wrap around"},
                                           {"5", "lane phase was given a value that is not one"},
                                           {"6", "a chance was not a number"},
                                           {"7", "lane x became NaN"},
                                           {"8", "a row that does not exist"},
                                           {"9", "a cell outside its table"},
                                           {"10", "a cell outside its table"},
                                           {"11", "an argument that its distribution does not"},
                                           {"12", "a named draw was used twice"}};
    misdeed = run_stumble;
    for (uint32_t run = 0; run < 3; run++) {
        pop_options options = {.plain = run == 0, .threads = run == 2 ? 7 : 1};
        pop_sim *sim = sim_open(&pop_model_export, options, "");
        for (size_t i = 0; i < LENGTH_OF(cases); i++) {
            pop_error error;
            sim_step(sim, 1);
            sim_set(sim, "fault", cases[i][0]);
            assert_int_equal(pop_sim_step(sim, 5, &error), POP_EMODEL);
            assert_int_equal(pop_tick(sim), 1);
            expect_contains(error.message, "faulty, in step at tick 1: kernel stumble, cell 1499");
            expect_broken(sim, cases[i][1]);
        }
        sim_close(sim);
    }
}

#define EXPECT_REFUSED(call, words) \
    call;                           \
    expect_broken(sim, words)

TEST(serial_calls_refuse_what_a_lane_cannot_hold) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=5");
    EXPECT_REFUSED(pop_set(sim, cell_a, 0, 256), "cell_a cannot hold 256");
    EXPECT_REFUSED(pop_set(sim, cell_b, 0, -1), "cell_b cannot hold -1");
    EXPECT_REFUSED(pop_set(sim, cell_c, 0, 1LL << 32), "cell_c cannot hold 4294967296");
    EXPECT_REFUSED(pop_set(sim, cell_d, 0, 128), "cell_d cannot hold 128");
    EXPECT_REFUSED(pop_set(sim, cell_e, 0, -32769), "cell_e cannot hold -32769");
    EXPECT_REFUSED(pop_set(sim, cell_phase, 0, 2), "cell_phase cannot hold 2");
    EXPECT_REFUSED(pop_set_real(sim, cell_x, 0, POP_NAN), "cell_x cannot hold");
    EXPECT_REFUSED(pop_fill(sim, cell_a, 0.5), "cell_a cannot hold 0.5");
    EXPECT_REFUSED(pop_set_some(sim, cell_a, 1, -1, pop_stream_named(sim, "s")), "count of -1");
    EXPECT_REFUSED(pop_pick_some_where(sim, cell_a, 1, -2, NULL, pop_stream_named(sim, "s")),
                   "count of -2");
    EXPECT_REFUSED(pop_set_some(sim, cell_a, -1, 2, pop_stream_named(sim, "s")), "cannot hold -1");
    EXPECT_REFUSED(pop_set(sim, cell_x, 0, 1), "use pop_set_real");
    EXPECT_REFUSED(pop_set_real(sim, cell_a, 0, 1), "holds whole numbers; use pop_set");
    EXPECT_REFUSED(pop_get(sim, cell_x, 0), "use pop_get_real");
    EXPECT_REFUSED(pop_get_real(sim, cell_a, 0), "holds whole numbers; use pop_get");
    EXPECT_REFUSED(pop_count(sim, cell_x, 0), "cannot be counted");
    EXPECT_REFUSED(pop_get(sim, cell_a, 5), "cell has no row 5: it has 5");
    EXPECT_REFUSED(pop_graph_rewire(sim, links, 0, 1, 2), "no edge from slot 0 to slot 1");
    EXPECT_REFUSED(pop_graph_rewire(sim, links, 0, 1, 0), "cannot join slot 0 to itself");
    EXPECT_REFUSED(pop_graph_out_neighbors(sim, links, 5), "cell has no row 5");
    EXPECT_REFUSED(pop_grid_count_near(sim, cell_a, 0, 0, POP_MOORE, 1), "cell is not a grid");
    pop_retire(sim, cell, 1);
    EXPECT_REFUSED(pop_retire(sim, cell, 1), "slot 1 of cell is retired");
    EXPECT_REFUSED(pop_spawn_child(sim, cell, POP_NONE), "POP_NONE is not a row");
    pop_list_push(sim, queue);
    EXPECT_REFUSED(pop_list_remove(sim, queue, 0, 2), "queue has no row 1");
    pop_list_push(sim, queue);
    pop_borrow(sim, queue_who, false);
    EXPECT_REFUSED(pop_list_push(sim, queue), "while a lane is borrowed");
    pop_list_push(sim, queue);
    pop_fail(sim, "on purpose");
    assert_int_equal(pop_list_push(sim, queue), POP_NONE);
    expect_broken(sim, "on purpose");
    EXPECT_REFUSED(pop_table_cell(sim, (pop_matrix){0, 2, 2}, 0, 2), "has no cell (0, 2)");
    sim_close(sim);
}

static pop_sim *with_guests(pop_sim *sim) {
    pop_spawn_many(sim, guest, 2);
    pop_set(sim, guest_at, 0, 4);
    pop_set(sim, guest_at, 1, POP_NONE);
    pop_borrow(sim, guest_at, true);
    pop_release(sim, guest_at);
    expect_running(sim);
    return sim;
}

TEST(no_serial_call_writes_a_place_that_does_not_exist) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=5");
    const char *words = "guest_at cannot hold 5, which is no row of cell";
    EXPECT_REFUSED(pop_set(with_guests(sim), guest_at, 0, 5), words);
    EXPECT_REFUSED(pop_add(with_guests(sim), guest_at, 0, 1), words);
    EXPECT_REFUSED(pop_fill(with_guests(sim), guest_at, 5), words);
    EXPECT_REFUSED(pop_set_some(with_guests(sim), guest_at, 5, 1, pop_stream_named(sim, "s")),
                   words);
    ((uint32_t *)pop_borrow(with_guests(sim), guest_at, true).values)[1] = 5;
    EXPECT_REFUSED(pop_release(sim, guest_at), words);
    EXPECT_REFUSED(pop_lane_from_array(with_guests(sim), guest_at, POP_I64, (int64_t[]){0, 5}),
                   words);
    assert_int_equal(pop_sim_write_lane(with_guests(sim), guest_at, (uint32_t[]){5, 0}, 2, NULL),
                     POP_EINPUT);
    assert_int_equal(pop_get(sim, guest_at, 0), 4);
    sim_close(sim);
}

TEST(a_slot_in_an_array_does_not_wrap_around) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=5");
    const int64_t one = 1, three = 3, too_far = (1LL << 32) + 1;
    int64_t edge;
    pop_graph_add_edges(sim, links, &one, &three, 1);
    pop_graph_find_edges(sim, links, &three, &one, 1, &edge);
    assert_int_equal(edge, 0);
    pop_stream *stream = pop_stream_named(sim, "s");
    assert_int_equal(pop_graph_random_neighbor(sim, links, 3, pop_next(stream)), 1);
    pop_graph_remove_edges(sim, links, (uint8_t[]){1});
    assert_int_equal(pop_graph_random_neighbor(sim, links, 3, pop_next(stream)), POP_NONE);
    EXPECT_REFUSED(pop_graph_add_edges(sim, links, &too_far, &three, 1), "not a row of cell");
    EXPECT_REFUSED(pop_graph_find_edges(sim, links, &three, &too_far, 1, &edge),
                   "not a row of cell");
    sim_close(sim);
}

static void borrow_and_forget(pop_sim *sim) {
    ((uint8_t *)pop_borrow(sim, cell_a, true).values)[2] = 9;
}

TEST(a_borrow_shuts_out_what_would_move_the_lane) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=5");
#define WHILE_BORROWED(call, words) \
    pop_borrow(sim, cell_a, true);  \
    EXPECT_REFUSED(call, words)
    WHILE_BORROWED(pop_spawn(sim, cell), "while a lane is borrowed");
    WHILE_BORROWED(pop_run(sim, paint), "release every borrowed lane before pop_run");
    WHILE_BORROWED(pop_count(sim, cell_a, 0), "release cell_a before counting it");
    WHILE_BORROWED(pop_count_neighbors(sim, links, cell_b, 0, cell_c), "release every borrowed");
    WHILE_BORROWED(pop_mark(sim, cell_shade, 1, pop_stream_named(sim, "s")), "before marking");
    WHILE_BORROWED(pop_borrow(sim, cell_a, false), "cell_a is already borrowed");
    WHILE_BORROWED(pop_sim_step(sim, 1, NULL), "before the model runs");
    EXPECT_REFUSED(pop_release(sim, cell_a), "cell_a is not borrowed");
    ((uint8_t *)pop_borrow(sim, cell_phase, true).values)[4] = 2;
    EXPECT_REFUSED(pop_release(sim, cell_phase), "cell_phase cannot hold 2");
    ((float *)pop_borrow(sim, cell_x, true).values)[4] = POP_NAN;
    EXPECT_REFUSED(pop_release(sim, cell_x), "cell_x cannot hold");

    assert_int_equal(pop_count(sim, cell_a, 9), 0);
    misdeed = borrow_and_forget;
    sim_step(sim, 2);
    assert_int_equal(pop_count(sim, cell_a, 9), 1);
    sim_close(sim);
}

static uint32_t attempt;

static void meddle(pop_sim *sim) {
    pop_run(sim, paint);
    pop_set(sim, cell_shade, 0, 2);
    switch (attempt) {
    case 0:
        pop_set(sim, cell_a, 0, 1);
        break;
    case 1:
        pop_fill(sim, cell_a, 1);
        break;
    case 2:
        pop_set_some(sim, cell_a, 1, 1, pop_stream_named(sim, "some"));
        break;
    case 3:
        pop_borrow(sim, cell_a, true);
        break;
    case 4:
        pop_run(sim, stumble);
        break;
    case 5:
        pop_spawn(sim, cell);
        break;
    case 6:
        pop_retire(sim, cell, 0);
        break;
    case 7:
        pop_graph_add_edge(sim, links, 0, 1);
        break;
    case 8:
        pop_graph_set_directed(sim, links, true);
        break;
    case 9:
        pop_graph_random(sim, links, 3);
        break;
    case 10:
        pop_list_push(sim, queue);
        break;
    case 11:
        pop_count_neighbors(sim, links, cell_a, 0, cell_c);
        break;
    }
}

TEST(an_observer_changes_view_lanes_and_nothing_else) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=5");
    misdeed = meddle;
    for (attempt = 0; attempt < 12; attempt++) {
        EXPECT_REFUSED(pop_sim_prepare_view(sim, NULL), "observing must not change the run");
    }
    uint64_t before = sim_hash(sim);
    assert_int_equal(pop_sim_prepare_view(sim, NULL), POP_OK);
    assert_true(pop_sum(sim, cell_shade) == 6);
    assert_int_equal(sim_hash(sim), before);
    sim_close(sim);
}

static void step_again(pop_sim *sim) {
    pop_sim_step(sim, 1, NULL);
}

static void draw_from_nothing(pop_sim *sim) {
    pop_below(pop_next(pop_stream_named(sim, "none")), 0);
}

TEST(hooks_and_statistics_are_held_to_their_rules) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=5");
    double columns[4];
    misdeed = step_again;
    EXPECT_REFUSED(pop_sim_step(sim, 1, NULL), "a hook cannot step");
    misdeed = draw_from_nothing;
    EXPECT_REFUSED(pop_sim_step(sim, 1, NULL), "an argument that its distribution does not allow");
    EXPECT_REFUSED(pop_sim_stats(sim, columns, NULL), "did not fill the statistic pull.y");
    sim_set(sim, "fault", "1");
    EXPECT_REFUSED(pop_sim_stats(sim, columns, NULL), "pop_histogram fills a HISTOGRAM");
    sim_close(sim);
}

TEST(after_a_failure_calls_do_nothing_and_the_first_cause_stays) {
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){0}, "num_agents=5"), *copy;
    pop_fail(sim, "%d reasons", 3);
    pop_set(sim, cell_a, 0, 1);
    pop_run(sim, stumble);
    assert_int_equal(pop_get(sim, cell_a, 0), 0);
    assert_int_equal(pop_spawn(sim, cell), POP_NONE);
    assert_int_equal(pop_size(sim, cell), 0);
    assert_null(pop_borrow(sim, cell_a, false).values);
    assert_int_equal(pop_sim_copy(sim, &copy, NULL), POP_EMODEL);
    assert_int_equal(pop_sim_set(sim, "fault", "1", NULL), POP_EMODEL);
    expect_broken(sim, "faulty at tick 0: 3 reasons");
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_fault_names_the_first_agent_on_every_path),
        cmocka_unit_test(serial_calls_refuse_what_a_lane_cannot_hold),
        cmocka_unit_test(no_serial_call_writes_a_place_that_does_not_exist),
        cmocka_unit_test(a_slot_in_an_array_does_not_wrap_around),
        cmocka_unit_test(a_borrow_shuts_out_what_would_move_the_lane),
        cmocka_unit_test(an_observer_changes_view_lanes_and_nothing_else),
        cmocka_unit_test(hooks_and_statistics_are_held_to_their_rules),
        cmocka_unit_test(after_a_failure_calls_do_nothing_and_the_first_cause_stays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

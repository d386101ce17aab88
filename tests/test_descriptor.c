/* A model written as plain data, as another language would, and each way to get one wrong. */
#include "support/sims.h"

#include <math.h>

enum { CELLS, LINKS, GROW, LAYOUT, STEP, ACTION, STATS, PART_COUNT };

typedef struct {
    pop_model_def def;
    pop_param_def params[5];
    pop_global_def globals[2];
    pop_state_def states[2];
    pop_lane_def lanes[2], ends[2];
    pop_stat_def stats[2];
    const char *draws[2], *choices[2];
    double cells[2];
    pop_part parts[PART_COUNT];
    const pop_part *addresses[PART_COUNT];
} draft;

static pop_outcome grow_rows(const pop_frame *frame, const pop_block *block,
                             const uint32_t *offsets, uint32_t count) {
    uint32_t *ages = ((const pop__view *)frame->views)[CELLS].lanes[1];
    for (uint32_t i = 0; i < count; i++)
        ages[block->first + offsets[i]] += block->first + offsets[i];
    return (pop_outcome){.changed = 1u << 1};
}

static uint32_t grow_block(const pop_frame *frame, const pop_block *block) {
    for (uint32_t i = 0; i < block->count; i++) {
        grow_rows(frame, block, &i, block->active[i]);
        block->unsettled[i] = 0;
    }
    return 1u << 1;
}

static pop_status step(pop_sim *sim, const pop_call *call) {
    *(int32_t *)call->globals += 1;
    pop_run(sim, (pop_kernel){GROW});
    return POP_OK;
}

static pop_status give_up(POP_UNUSED pop_sim *sim, const pop_call *call) {
    return *(const pop_status *)call->context;
}

static pop_status sample(pop_sim *sim, const pop_call *call) {
    call->columns[0] = pop_sum(sim, pop_model_lane(pop_sim_model(sim), CELLS, 1));
    call->columns[1] = *(const int32_t *)call->globals;
    return POP_OK;
}

static void write_sound_draft(draft *d) {
    static pop_status io_failure = POP_EIO;
    *d = (draft){
        .def = {POP_ABI_VERSION, "plain", "Plain", "Data.", .params = d->params,
                .globals = d->globals, .parts = d->addresses, .param_count = 5, .global_count = 2,
                .part_count = PART_COUNT, .params_size = 28, .globals_size = 16},
        .params = {{"size", "Size", POP_INT, 0, 100, 0, 1000, .reload = true, .sizes = "cells"},
                   {"rate", "Rate", POP_REAL, 4, .max = 1},
                   {"open", "Open", POP_BOOL, 8, .max = 1},
                   {"shape", "Shape", POP_CHOICE, 12, .max = 1, .choices = d->choices,
                    .choice_count = 2},
                   {"grid", "Grid", POP_TABLE, 16, .max = 1, .cells = d->cells, .rows = 1,
                    .columns = 2, .cell_count = 2}},
        .globals = {{"steps", POP_I32, 0, 1}, {"spare", POP_F64, 8, 1}},
        .states = {{"OFF", "#000000"}, {"ON", "#ffffff80"}},
        .lanes = {{"state", .type = POP_U8, .initial = 1, .states = d->states, .state_count = 2},
                  {"age", .type = POP_U32}},
        .ends = {{"source", POP_END, .type = POP_U32}, {"target", POP_END, .type = POP_U32}},
        .stats = {{"total", "Total", .kind = POP_SCALAR}, {"bin", "Bin", POP_HISTOGRAM, 1, 0, 1}},
        .draws = {"first", "second"},
        .choices = {"Round", "Square"},
        .parts = {{POP_POPULATION_PART, "cells", .lanes = d->lanes, .lane_count = 2},
                  {POP_GRAPH_PART, "links", .lanes = d->ends, .lane_count = 2, .owner = CELLS},
                  {POP_KERNEL_PART, "grow",
                   .kernel = {.table = CELLS,
                              .draws = d->draws,
                              .draw_count = 2,
                              .run_block = grow_block,
                              .run_rows = grow_rows}},
                  {POP_LAYOUT_PART, "layout", .owner = LINKS, .springs = {POP_DEFAULT_SPRINGS}},
                  {POP_STEP_PART, "step", .hook = step},
                  {POP_ACTION_PART, "quit", "Quit", .hook = give_up, .context = &io_failure},
                  {POP_STATS_PART, "stats", .hook = sample, .stats = d->stats, .stat_count = 2}}};
    for (uint32_t i = 0; i < PART_COUNT; i++)
        d->addresses[i] = &d->parts[i];
}

TEST(a_model_needs_no_macros) {
    draft d;
    write_sound_draft(&d);
    pop_sim *sim = sim_open(&d.def, (pop_options){0}, "");
    double columns[2];
    pop_error error;
    sim_step(sim, 3);
    sim_stats(sim, columns);
    assert_true(columns[0] == 3 * 4950 && columns[1] == 3);
    assert_int_equal(pop_count(sim, model_lane(pop_sim_model(sim), "cells", "state"), 1), 100);
    assert_int_equal(pop_sim_act(sim, 0, &error), POP_EIO);
    expect_contains(error.message, "plain, in quit at tick 3");
    sim_close(sim);
}

static void expect_refused(const draft *d, const char *change, const char *words) {
    pop_model *model;
    pop_error error;
    if (pop_model_from_def(&d->def, POP_ISA_BEST, &model, &error) != POP_EINPUT) {
        pop_model_close(model);
        fail_msg("%s was accepted", change);
    }
    expect_contains(error.message, words);
}

#define REFUSES(change, words)              \
    do {                                    \
        draft d;                            \
        write_sound_draft(&d);              \
        change;                             \
        expect_refused(&d, #change, words); \
    } while (0)

TEST(an_unsound_model_is_refused) {
    REFUSES(d.def.abi_version++, "build it again");
    REFUSES(d.def.id = NULL, "needs an id");
    REFUSES(d.def.id = "two words", "needs an id");
    REFUSES(d.def.title = NULL, "needs a title");
    REFUSES(d.def.part_count = 65, "at most 64 parts");
    REFUSES(d.def.param_count = 257, "256 parameters");
    REFUSES(d.def.part_count = 0, "has no POP_STEP");
    REFUSES(d.parts[STEP].kind = POP_NO_PART, "has no POP_STEP");
}

TEST(unsound_parameters_and_globals_are_refused) {
    REFUSES(d.params[1].id = "1st", "\"1st\" needs an id");
    REFUSES(d.params[1].id = "size", "\"size\" is declared twice");
    REFUSES(d.params[1].label = NULL, "needs a kind, a label and a place");
    REFUSES(d.params[1].kind = 9, "needs a kind");
    REFUSES(d.params[1].offset = 5, "a place in the parameter struct");
    REFUSES(d.params[4].offset = 20, "a place in the parameter struct");
    REFUSES(d.params[1].initial = 2, "default outside its range");
    REFUSES(d.params[1].initial = NAN, "default outside its range");
    REFUSES(d.params[0].initial = 0.5, "needs a whole default");
    REFUSES(d.params[0].max = 3e9, "fits 32 bits");
    REFUSES(d.params[0].sizes = "links", "the one size of a population");
    REFUSES(d.params[0].reload = false, "the one size of a population");
    REFUSES(d.params[3].max = 2, "the range of its choices");
    REFUSES(d.choices[1] = "ROUND", "lists a choice twice");
    REFUSES(d.choices[1] = "dose@5", "marks a time");
    REFUSES(d.params[4].columns = 3, "a default for each of its cells");
    REFUSES(d.cells[1] = -1, "default outside its range");
    REFUSES(d.globals[1].id = "", "needs an id");
    REFUSES(d.globals[1].id = "steps", "is declared twice");
    REFUSES(d.globals[1].length = 2, "outside the globals' struct");
}

TEST(unsound_parts_are_refused) {
    REFUSES(d.parts[LINKS].id = "cells", "is declared twice");
    REFUSES(d.parts[ACTION].kind = POP_STEP_PART, "is declared twice");
    REFUSES(d.parts[CELLS].lane_count = 33, "too many lanes");
    REFUSES(d.parts[LINKS].lane_count = 1, "lacks its ends");
    REFUSES(d.parts[LINKS].owner = LINKS, "must join a population");
    REFUSES(d.lanes[1].id = "state", "is declared twice");
    REFUSES(d.lanes[1].type = POP_F64, "a type or kind that it cannot have");
    REFUSES(d.lanes[1].kind = POP_END, "a type or kind that it cannot have");
    REFUSES(d.lanes[0].type = POP_U16, "a type or kind that it cannot have");
    REFUSES(d.ends[1].type = POP_I32, "a type or kind that it cannot have");
    REFUSES(d.lanes[0].initial = 2, "cannot hold its initial value");
    REFUSES(d.states[1].name = "O N", "needs an id");
    REFUSES(d.states[1].color = "#fff", "needs a colour");
    REFUSES(d.parts[GROW].kernel.table = STEP, "needs a table");
    REFUSES(d.parts[GROW].kernel.run_rows = NULL, "needs a table");
    REFUSES(d.parts[GROW].kernel.draw_count = 17, "at most 16 draws");
    REFUSES(d.draws[1] = "first", "is declared twice");
    REFUSES(d.parts[LAYOUT].owner = CELLS, "needs a graph");
    REFUSES(d.parts[LAYOUT].springs.cutoff = 0, "a cutoff and saturation above 0");
    REFUSES(d.parts[STEP].hook = NULL, "needs a function");
    REFUSES(d.parts[ACTION].label = NULL, "a label");
    REFUSES(d.parts[ACTION].kind = 99, "needs a function");
    REFUSES(d.stats[0].id = "tick", "the tick's own column");
    REFUSES(d.stats[0].id = "bin", "is declared twice");
    REFUSES(d.stats[1].bins = 0, "1 to 100000 bins");
    REFUSES(d.stats[1].low = 1, "low end below its high end");
}

TEST(a_missing_array_is_refused) {
    REFUSES(d.def.parts = NULL, "is NULL");
    REFUSES(d.def.params = NULL, "is NULL");
    REFUSES(d.def.globals = NULL, "is NULL");
    REFUSES(d.addresses[STATS] = NULL, "is NULL");
    REFUSES(d.params[3].choices = NULL, "is NULL");
    REFUSES(d.choices[1] = NULL, "is NULL");
    REFUSES(d.params[4].cells = NULL, "is NULL");
    REFUSES(d.parts[CELLS].lanes = NULL, "is NULL");
    REFUSES(d.lanes[0].states = NULL, "is NULL");
    REFUSES(d.parts[GROW].kernel.draws = NULL, "is NULL");
    REFUSES(d.parts[STATS].stats = NULL, "is NULL");
}

TEST(fields_that_would_mislead_the_engine_are_refused) {
    REFUSES(d.params[1].offset = SIZE_MAX - 3, "a place in the parameter struct");
    REFUSES(d.params[1].offset = 16, "shares its place");
    REFUSES((d.params[1].max = d.params[1].initial = 1e39), "default outside its range");
    REFUSES(d.params[2].max = 5, "the range 0 to 1");
    REFUSES(d.globals[1].length = SIZE_MAX / 8 + 1, "outside the globals' struct");
    REFUSES(d.globals[1].type = 99, "has no type");
    REFUSES(d.lanes[1].kind = 99, "a type or kind that it cannot have");
    REFUSES(d.states[1].name = "OFF", "is declared twice");
    REFUSES(d.stats[0].kind = 99, "needs a kind and a label");
    REFUSES(d.stats[0].label = NULL, "needs a kind and a label");
    REFUSES(d.stats[1].high = INFINITY, "finite");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_needs_no_macros),
        cmocka_unit_test(an_unsound_model_is_refused),
        cmocka_unit_test(unsound_parameters_and_globals_are_refused),
        cmocka_unit_test(unsound_parts_are_refused),
        cmocka_unit_test(a_missing_array_is_refused),
        cmocka_unit_test(fields_that_would_mislead_the_engine_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

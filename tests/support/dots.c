#include "support/dots.h"

#include "support/testing.h"

const pop_lane_def dots_view_places[2] = {{.id = "x", .kind = POP_VIEW, .type = POP_F32},
                                          {.id = "y", .kind = POP_VIEW, .type = POP_F32}};
const pop_lane_def dots_plain_places[2] = {{.id = "x", .kind = POP_PLAIN, .type = POP_F32},
                                           {.id = "y", .kind = POP_PLAIN, .type = POP_F32}};
static const pop_lane_def ends[] = {{.id = "source", .kind = POP_END, .type = POP_U32},
                                    {.id = "target", .kind = POP_END, .type = POP_U32}};

static pop_status stand_still(POP_UNUSED pop_sim *sim, POP_UNUSED const pop_call *call) {
    return POP_OK;
}

static void start(dots *world, const pop_options *options) {
    pop_error error;
    expect_ok(pop_sim_create(world->model, options, &world->sim, &error), &error);
    expect_ok(pop_layout_create(world->sim, &world->layout, &error), &error);
    expect_ok(pop_snapshot_create(world->sim, &world->snapshot, &error), &error);
}

void dots_open(dots *world, const pop_lane_def *lanes, uint32_t lane_count, uint32_t count) {
    *world = (dots){
        .dot = {.kind = POP_POPULATION_PART, .id = "dot", .lanes = lanes, .lane_count = lane_count},
        .link = {.kind = POP_GRAPH_PART, .id = "link", .lanes = ends, .lane_count = 2},
        .step = {.kind = POP_STEP_PART, .id = "step", .hook = stand_still},
        .parts = {&world->dot, &world->link, &world->step},
        .def = {.abi_version = POP_ABI_VERSION,
                .id = "dots",
                .title = "Dots",
                .description = "Dots and links.",
                .parts = world->parts,
                .part_count = 3}};
    pop_error error;
    expect_ok(pop_model_from_def(&world->def, POP_ISA_BEST, &world->model, &error), &error);
    pop_options options = pop_options_default();
    options.threads = 1;
    start(world, &options);
    for (uint32_t i = 0; i < count; i++)
        pop_spawn(world->sim, DOT);
}

void dots_open_shipped(dots *world, const char *id, const pop_setting *settings, uint32_t threads,
                       pop_isa isa) {
    pop_error error;
    expect_ok(pop_model_open(id, &(pop_model_options){.isa = isa}, &world->model, &error), &error);
    pop_options options = pop_options_default();
    options.threads = threads;
    options.settings = settings;
    while (settings && settings[options.setting_count].id)
        options.setting_count++;
    start(world, &options);
}

void dots_close(dots *world) {
    pop_snapshot_free(world->snapshot);
    pop_layout_free(world->layout);
    pop_sim_free(world->sim);
    pop_model_close(world->model);
}

void dots_place(dots *world, uint32_t slot, float x, float y) {
    pop_set_real(world->sim, pop_model_lane(world->model, DOT_PART, 0), slot, x);
    pop_set_real(world->sim, pop_model_lane(world->model, DOT_PART, 1), slot, y);
}

void dots_lay_out(dots *world, uint32_t iterations) {
    pop_error error;
    expect_ok(pop_layout_run(world->layout, iterations, &error), &error);
}

const pop_agent_layer *dots_look(dots *world) {
    pop_error error;
    expect_ok(pop_snapshot_refresh(world->snapshot, world->layout, &error), &error);
    return &world->snapshot->agent_layers[0];
}

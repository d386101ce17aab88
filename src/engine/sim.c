/* A simulation's life: building, resetting, copying and freeing. */
#include "engine/sim.h"

#include "base/error.h"
#include "base/parallel.h"
#include "device/device.h"
#include "engine/given.h"
#include "engine/hooks.h"
#include "engine/model.h"
#include "engine/schedule.h"
#include "engine/world.h"
#include "phase/history.h"
#include "phase/memos.h"
#include "space/graph.h"
#include "store/lanes.h"
#include "store/memo.h"
#include "store/random.h"

#include <stdlib.h>
#include <string.h>

pop_options pop_options_default(void) {
    return (pop_options){.seed = 1};
}

static void *carve(char *base, size_t *used, size_t count, size_t size) {
    void *piece = base ? base + *used : NULL;
    *used += (count * size + 63) / 64 * 64;
    return piece;
}

/* Lays the per-part arrays out in `base`, and returns their size. */
static size_t carve_skeleton(pop_sim *sim, char *base) {
    size_t parts = sim->part_count, used = 0;
    sim->head.views = carve(base, &used, parts, sizeof(pop__view));
    sim->tables = carve(base, &used, parts, sizeof(pop_table));
    sim->graphs = carve(base, &used, parts, sizeof(pop_edges));
    sim->passes = carve(base, &used, parts, sizeof(pop_pass_memo));
    sim->name_hashes = carve(base, &used, parts + 1, sizeof(uint64_t));
    sim->first_newborns = carve(base, &used, parts, sizeof(uint64_t));
    sim->cursors = carve(base, &used, (parts + 1) * parts, sizeof(pop_cursor));
    sim->streams = (struct pop_named_stream **)carve(base, &used, parts + 1, sizeof(void *));
    return used;
}

/* Draws depend on this, so a new kind between kernels and layouts must not move any other's. */
static uint64_t salt_of(pop_part_kind kind) {
    if (kind >= POP_LAYOUT_PART)
        return POP_KERNEL_PART + 1 + (kind - POP_LAYOUT_PART);
    return kind <= POP_KERNEL_PART ? kind : pop_hash_name(pop_part_noun(kind), 0);
}

static void init_parts(pop_sim *sim) {
    sim->name_hashes[sim->part_count] = pop_hash_name("between hooks", 0);
    for (uint32_t index = 0; index < sim->part_count; index++) {
        const pop_part *part = pop_sim_part(sim, index);
        if (part->kind != POP_NO_PART)
            sim->name_hashes[index] = pop_hash_name(part->id, salt_of(part->kind));
        if (pop_part_has_rows(part))
            pop_table_init(sim, index);
        sim->has_logs |= part->kind == POP_LOG_PART;
    }
    for (uint32_t index = 0; index < sim->part_count; index++) {
        if (pop_sim_part(sim, index)->kind == POP_KERNEL_PART)
            pop_pass_init(sim, index);
        if (pop_sim_part(sim, index)->kind == POP_GRAPH_PART) {
            pop_edges_init(sim, index);
            sim->graph_parts |= (uint64_t)1 << index;
        }
    }
}

/* A simulation with no rows yet. Unless it is NULL, the caller frees it even if it has failed. */
static pop_sim *make_empty(const pop_model *model, const pop_options *options) {
    pop_sim *sim = calloc(1, sizeof *sim);
    if (!sim)
        return NULL;
    sim->model = model;
    sim->def = &model->def;
    sim->options = *options;
    sim->options.settings = NULL;
    sim->options.setting_count = 0;
    sim->isa = model->isa;
    sim->loops = POP_CHOOSE_VARIANT(pop_row_loops, model->isa);
    sim->counting_up = model->counting_up;
    sim->heap.limit = options->memory_limit;
    sim->hook = sim->part_count = model->def.part_count;
    sim->head.clock = 1;
    sim->building = true;
    if (!pop_sim_reserve(sim, &sim->skeleton, carve_skeleton(sim, NULL)))
        return sim;
    carve_skeleton(sim, sim->skeleton.data);
    init_parts(sim);
    pop_sim_reserve(sim, &sim->params, model->params_bytes);
    pop_sim_reserve(sim, &sim->first_params, model->params_bytes);
    pop_sim_reserve(sim, &sim->globals, model->def.globals_size + 1);
    if (options->device != POP_DEVICE_CPU && model->def.cpu_only)
        pop_sim_fail(sim, POP_EINPUT,
                     "it runs on the CPU only; leave out the device, or write the model in C");
    if (options->device != POP_DEVICE_CPU && !pop_failed(sim))
        pop_device_open(sim, model->source, model->file, model->folder);
    sim->call = (pop_call){.params = sim->params.data, .globals = sim->globals.data};
    return sim;
}

static void forget_memos(pop_sim *sim) {
    pop_passes_forget(sim);
    pop_sim_forget_memos(sim);
    pop_histories_free(sim);
    if (sim->device)
        pop_device_forget(sim);
    for (uint32_t part = 0; part < sim->part_count; part++) {
        sim->graphs[part].watches = NULL;
        sim->head.views[part].away = 0;
    }
    pop_random_free(sim);
}

void pop_sim_free(pop_sim *sim) {
    if (!sim)
        return;
    pop_device_close(sim);
    if (sim->origin.load)
        sim->origin.add_users(sim->origin.context, -1);
    if (sim->skeleton.data) {
        forget_memos(sim);
        for (uint32_t part = 0; part < sim->part_count; part++) {
            pop_table_free(sim, &sim->tables[part]);
            pop_edges_free(sim, &sim->graphs[part]);
        }
    }
    pop_buffer buffers[] = {sim->params,     sim->first_params,     sim->globals,
                            sim->block_list, sim->triggered.buffer, sim->applied.buffer,
                            sim->agenda,     sim->skeleton};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        pop_buffer_free(&sim->heap, &buffers[i]);
    free(sim);
}

static uint32_t starting_size(const pop_sim *sim, uint32_t part) {
    if (pop_sim_part(sim, part)->kind == POP_GRID_PART)
        return sim->head.extent.width * sim->head.extent.height;
    uint32_t count;
    if (pop_given_size(sim, part, &count))
        return count;
    const pop_param_def *size = pop_params_size_of(sim->def, pop_sim_part(sim, part));
    return size ? (uint32_t)pop_params_get(size, sim->params.data, 0) : 0;
}

static void restart_tables(pop_sim *sim) {
    for (uint32_t part = 0; part < sim->part_count && !pop_failed(sim); part++) {
        pop_table *table = &sim->tables[part];
        if (!table->view)
            continue;
        pop_table_update_access(sim, table);
        if (table->part->kind != POP_GRAPH_PART)
            pop_table_restart(sim, table, starting_size(sim, part));
    }
    for (uint32_t part = 0; part < sim->part_count && !pop_failed(sim); part++) {
        pop_edges *edges = &sim->graphs[part];
        edges->directed = false;
        if (sim->options.network && part == sim->given_graph)
            pop_edges_load_given(sim, edges);
        else if (edges->table)
            pop_edges_restart(sim, edges, 0);
    }
}

static void start_afresh(pop_sim *sim) {
    restart_tables(sim);
    pop_given_hold(sim);
    if (sim->model->init != POP_NONE) {
        const pop_part *init = pop_sim_part(sim, sim->model->init);
        pop_sim_call(sim, sim->model->init, init->hook, init->context);
    }
    pop_given_release(sim);
    if (sim->options.setup)
        pop_sim_call(sim, sim->part_count, sim->options.setup, sim->options.setup_context);
}

pop_status pop_sim_reset(pop_sim *sim, uint64_t seed, pop_error *error) {
    if (sim->running)
        return pop_error_set(error, POP_EMODEL, "a hook cannot reset its own simulation");
    pop_sim_release_all(sim);
    sim->options.seed = seed;
    sim->head.tick = 0;
    sim->triggered.count = sim->applied.count = sim->agenda_bytes = 0;
    sim->head.status = POP_OK;
    sim->ledger = (pop_ledger){0};
    sim->building = true;
    forget_memos(sim);
    memcpy(sim->params.data, sim->first_params.data, sim->model->params_bytes);
    memset(sim->globals.data, 0, sim->globals.bytes);
    pop_sim_measure_world(sim);
    if (sim->origin.load)
        sim->origin.load(sim, sim->origin.context);
    else
        start_afresh(sim);
    if (sim->device)
        pop_device_finish(sim);
    sim->building = false;
    return pop_sim_status(sim, error);
}

static pop_status configure(pop_sim *sim, const pop_options *options, pop_error *error) {
    pop_status status = pop_sim_status(sim, error);
    if (status)
        return status;
    if (options->threads > POP_MAX_THREADS)
        return pop_error_set(error, POP_EINPUT, "the number of threads must be at most %d",
                             POP_MAX_THREADS);
    sim->options.threads = pop_threads_chosen(options->threads);
    memcpy(sim->first_params.data, sim->model->default_params, sim->model->params_bytes);
    for (size_t i = 0; i < options->setting_count && !status; i++)
        status =
            pop_params_set(sim->model, sim->first_params.data, options->settings[i], false, error);
    return status ? status : pop_given_adopt(sim, options, error);
}

static pop_status hand_over(pop_sim *sim, pop_status status, pop_sim **result) {
    if (status)
        pop_sim_free(sim);
    else
        *result = sim;
    return status;
}

static void share_origin(pop_sim *sim, pop_origin origin) {
    sim->origin = origin;
    if (origin.load)
        origin.add_users(origin.context, 1);
}

pop_status pop_sim_create_from(const pop_model *model, const pop_options *options,
                               pop_origin origin, pop_sim **result, pop_error *error) {
    *result = NULL;
    pop_sim *sim = make_empty(model, options);
    if (!sim)
        return pop_error_no_memory(error);
    share_origin(sim, origin);
    pop_status status = configure(sim, options, error);
    return hand_over(sim, status ? status : pop_sim_reset(sim, options->seed, error), result);
}

pop_status pop_sim_create(const pop_model *model, const pop_options *options, pop_sim **result,
                          pop_error *error) {
    return pop_sim_create_from(model, options, (pop_origin){0}, result, error);
}

/* Whatever is copied here is state, which a checkpoint must also hold (io/checkpoint/checkpoint.h).
 */
static void copy_state(pop_sim *copy, const pop_sim *sim) {
    share_origin(copy, sim->origin);
    copy->head.tick = sim->head.tick;
    copy->head.extent = sim->head.extent;
    copy->world_width = sim->world_width;
    copy->world_height = sim->world_height;
    copy->given_graph = sim->given_graph;
    copy->building = false;
    copy->options.listener = NULL;
    if (pop_failed(copy) || !pop_random_copy(copy, sim))
        return;
    pop_sim_copy_buffer(copy, &copy->params, &sim->params);
    pop_sim_copy_buffer(copy, &copy->first_params, &sim->first_params);
    pop_sim_copy_buffer(copy, &copy->globals, &sim->globals);
    memcpy(copy->first_newborns, sim->first_newborns, sim->part_count * sizeof(uint64_t));
    pop_schedule_copy_progress(copy, sim);
    pop_histories_copy(copy, sim);
    for (uint32_t part = 0; part < sim->part_count && !pop_failed(copy); part++)
        if (sim->tables[part].view &&
            pop_table_copy(copy, &copy->tables[part], &sim->tables[part]) &&
            sim->graphs[part].table)
            pop_edges_copy(copy, &copy->graphs[part], &sim->graphs[part]);
}

pop_status pop_sim_copy(pop_sim *sim, pop_sim **result, pop_error *error) {
    *result = NULL;
    pop_sim_bring_home(sim);
    if (pop_failed(sim))
        return pop_sim_status(sim, error);
    pop_sim *copy = make_empty(sim->model, &sim->options);
    if (!copy)
        return pop_error_no_memory(error);
    copy_state(copy, sim);
    return hand_over(copy, pop_sim_status(copy, error), result);
}

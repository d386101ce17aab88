#include "io/checkpoint/checkpoint.h"

#include "base/error.h"
#include "base/memory_file.h"
#include "io/files/output.h"

#include <stdlib.h>

static void save_state(pop_archive_writer *writer, const pop_sim *sim) {
    const uint64_t run[POP_SAVED_RUN_COUNT] = {
        [POP_SAVED_TICK] = pop_tick(sim), [POP_SAVED_SEED] = sim->options.seed};
    pop_save_model(writer, sim);
    pop_archive_put(writer, (pop_array){run, 8, POP_SAVED_RUN_COUNT, NULL}, "held/run");
    for (uint32_t i = 0; i < sim->def->global_count; i++) {
        const pop_global_def *global = &sim->def->globals[i];
        pop_archive_put(writer,
                        (pop_array){(const char *)sim->globals.data + global->offset,
                                    pop_type_size(global->type), global->length, NULL},
                        "global/%s", global->id);
    }
    for (uint32_t part = 0; part < sim->part_count; part++) {
        if (sim->tables[part].view)
            pop_save_table(writer, &sim->tables[part]);
        if (pop_sim_part(sim, part)->kind == POP_GRAPH_PART)
            pop_save_graph(writer, sim, part);
    }
    pop_save_past(writer, sim);
    pop_save_given(writer, sim);
}

pop_status pop_sim_save_to(pop_sim *sim, FILE *file, pop_save_options options, pop_error *error) {
    if (sim->running || sim->borrows)
        return pop_error_set(error, POP_EINPUT,
                             "a simulation cannot be saved from a hook, or with a lane borrowed");
    pop_sim_bring_home(sim);
    if (pop_failed(sim))
        return pop_sim_status(sim, error);
    /* Better to hear of it now than to be refused on resuming. */
    pop_error cause;
    if (!pop_sim_links_are_sound(sim, &cause))
        return pop_error_set(error, POP_EMODEL, "%s cannot be saved: %s", sim->def->id,
                             cause.message);
    pop_archive_writer writer = {file, sim->options.threads, .uncompressed = options.uncompressed};
    pop_archive_begin(&writer, POP_CHECKPOINT_VERSION);
    save_state(&writer, sim);
    pop_archive_put(&writer, (pop_array){options.outputs, 8, options.output_count, NULL},
                    "held/outputs");
    return pop_archive_end(&writer) ? POP_OK : pop_error_no_memory(error);
}

pop_status pop_sim_save(pop_sim *sim, const char *path, pop_error *error) {
    pop_output output;
    pop_status status = pop_output_open(path, &output, error);
    if (!status && !(status = pop_sim_save_to(sim, output.file, (pop_save_options){0}, error)))
        status = pop_output_commit(&output, error);
    pop_output_discard(&output);
    return status;
}

pop_status pop_sim_save_bytes(pop_sim *sim, void **bytes, size_t *size, pop_error *error) {
    char *memory = NULL;
    *bytes = NULL;
    FILE *file = pop_memory_file_open(&memory, size);
    if (!file)
        return pop_error_no_memory(error);
    pop_status status = pop_sim_save_to(sim, file, (pop_save_options){0}, error);
    if (fclose(file) && !status)
        status = pop_error_no_memory(error);
    if (status)
        free(memory);
    else
        *bytes = memory;
    return status;
}

void pop_checkpoint_bytes_free(void *bytes) {
    free(bytes);
}

/* Building a simulation from a checkpoint. */
#include "io/checkpoint/checkpoint.h"

#include "base/error.h"
#include "engine/model.h"
#include "engine/sim.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

bool pop_loader_refuse(pop_loader *loader, const char *format, ...) {
    pop_error cause, whole;
    va_list values;
    va_start(values, format);
    pop_error_vset(&cause, POP_EINPUT, format, values);
    va_end(values);
    pop_checkpoint_refuse(loader->checkpoint, &whole, "%s", cause.message);
    return pop_sim_fail(loader->sim, POP_EINPUT, "%s", whole.message);
}

const pop_archive_entry *pop_loader_find(pop_loader *loader, const char *name, ...) {
    pop_error formatted;
    va_list values;
    va_start(values, name);
    pop_error_vset(&formatted, POP_OK, name, values);
    va_end(values);
    return pop_failed(loader->sim)
               ? NULL
               : pop_archive_find(&loader->checkpoint->archive, formatted.message);
}

bool pop_loader_expect(pop_loader *loader, const pop_archive_entry *entry, uint32_t width,
                       uint64_t count, const char *what) {
    if (!entry)
        return pop_loader_refuse(loader, "an array of %s is missing", what);
    return (entry->width == width && entry->count == count && !pop_failed(loader->sim)) ||
           pop_loader_refuse(loader, "%s has the wrong size", entry->name);
}

bool pop_loader_fill(pop_loader *loader, const pop_archive_entry *entry, uint32_t width,
                     uint64_t count, const char *what, void *values) {
    if (!pop_loader_expect(loader, entry, width, count, what) || !entry)
        return false;
    pop_status status = pop_archive_unpack(&loader->unpacker, entry, values);
    return status == POP_ENOMEM
               ? pop_sim_fail(loader->sim, status, "out of memory")
               : !status || pop_loader_refuse(loader, "%s does not unpack", entry->name);
}

bool pop_loader_take(pop_loader *loader, const pop_archive_entry *entry, uint32_t width,
                     const char *what, pop_buffer *buffer) {
    uint64_t count = entry ? entry->count : 0;
    return pop_loader_expect(loader, entry, width, count, what) &&
           pop_sim_reserve(loader->sim, buffer, count * width) &&
           pop_loader_fill(loader, entry, width, count, what, buffer->data);
}

/** What a resumed simulation shares with its copies. */
typedef struct {
    const pop_checkpoint *checkpoint;
    pop_saved_data data;
    atomic_int users;
} origin;

static void add_users(void *context, int change) {
    origin *self = context;
    if (atomic_fetch_add(&self->users, change) + change > 0)
        return;
    free(self->data.lanes.data);
    free(self);
}

static void load_tables(pop_loader *loader) {
    pop_sim *sim = loader->sim;
    for (uint32_t part = 0; part < sim->part_count; part++)
        if (sim->tables[part].view) {
            pop_table_update_access(sim, &sim->tables[part]);
            sim->tables[part].members = 0;
        }
    for (uint32_t part = 0; part < sim->part_count && !pop_failed(sim); part++)
        if (sim->tables[part].view && pop_sim_part(sim, part)->kind != POP_GRAPH_PART)
            pop_load_table(loader, &sim->tables[part]);
    for (uint32_t part = 0; part < sim->part_count && !pop_failed(sim); part++)
        if (pop_sim_part(sim, part)->kind == POP_GRAPH_PART)
            pop_load_graph(loader, part);
    pop_error cause;
    if (!pop_failed(sim) && !pop_sim_links_are_sound(sim, &cause))
        pop_loader_refuse(loader, "%s", cause.message);
}

static void load(pop_sim *sim, const void *context) {
    const pop_checkpoint *checkpoint = ((const origin *)context)->checkpoint;
    pop_loader loader = {sim, checkpoint, {.threads = sim->options.threads}};
    sim->head.tick = checkpoint->info.tick;
    for (uint32_t i = 0; i < sim->def->global_count; i++) {
        const pop_global_def *global = &sim->def->globals[i];
        pop_loader_fill(&loader, pop_loader_find(&loader, "global/%s", global->id),
                        pop_type_size(global->type), global->length, global->id,
                        (char *)sim->globals.data + global->offset);
    }
    load_tables(&loader);
    pop_load_past(&loader);
    pop_unpacker_free(&loader.unpacker);
}

const pop_checkpoint *pop_sim_checkpoint(const pop_sim *sim) {
    return sim->origin.load == load ? ((const origin *)sim->origin.context)->checkpoint : NULL;
}

static pop_status check_options(const pop_model *model, const pop_checkpoint *checkpoint,
                                const pop_options *options, pop_error *error) {
    if (options->setup)
        return pop_error_set(error, POP_EINPUT,
                             "a resumed run starts from %s, so it takes no other starting state",
                             checkpoint->name);
    for (size_t i = 0; i < options->setting_count; i++) {
        pop_setting setting = options->settings[i];
        bool allowed = !pop_params_set(model, NULL, setting, true, NULL);
        pop_status status = pop_params_set(model, NULL, setting, false, error);
        if (status || (!allowed && (status = pop_checkpoint_has_value(checkpoint, model, setting,
                                                                      &allowed, error))))
            return status;
        if (!allowed)
            return pop_error_set(error, POP_EINPUT,
                                 "%s is a reload parameter, which was fixed when the run in %s was "
                                 "built; leave it out, or start a new run",
                                 setting.id, checkpoint->name);
    }
    return POP_OK;
}

static pop_status create(const pop_model *model, origin *from, const pop_options *options,
                         pop_setting *settings, pop_sim **sim, pop_error *error) {
    const pop_checkpoint_info *info = &from->checkpoint->info;
    pop_options joined = *options;
    joined.seed = options->reseed ? options->seed : info->seed;
    joined.settings = settings;
    joined.setting_count += info->param_count;
    for (size_t i = 0; i < joined.setting_count; i++)
        settings[i] =
            i < info->param_count ? info->params[i] : options->settings[i - info->param_count];
    pop_status status = pop_checkpoint_give(from->checkpoint, model, &from->data, &joined, error);
    return status ? status
                  : pop_sim_create_from(model, &joined, (pop_origin){load, add_users, from}, sim,
                                        error);
}

pop_status pop_sim_resume(const pop_model *model, const pop_checkpoint *checkpoint,
                          const pop_options *options, pop_sim **sim, pop_error *error) {
    *sim = NULL;
    pop_status status = pop_checkpoint_match(checkpoint, model, error);
    if (status || (status = check_options(model, checkpoint, options, error)))
        return status;
    origin *from = calloc(1, sizeof *from);
    if (!from)
        return pop_error_no_memory(error);
    from->checkpoint = checkpoint;
    from->users = 1;
    pop_setting *settings =
        calloc(checkpoint->info.param_count + options->setting_count + 1, sizeof *settings);
    status =
        settings ? create(model, from, options, settings, sim, error) : pop_error_no_memory(error);
    free(settings);
    add_users(from, -1);
    return status;
}

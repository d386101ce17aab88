/* What a run remembers outside its tables: the draws made at this tick, its schedule, and
 * histories. */
#include "io/checkpoint/checkpoint.h"

#include "engine/model.h"
#include "engine/schedule.h"
#include "phase/history.h"
#include "store/lanes.h"
#include "store/random.h"

#include <stdlib.h>
#include <string.h>

/* Hooks and parts go by the hashes of their names, as in a draw's purpose. */
typedef struct {
    uint64_t hook, part, count;
} saved_cursor;

typedef struct {
    uint64_t hook, position;
} saved_stream;

typedef struct {
    uint64_t tick, least;
} saved_record;

/* The others start afresh whenever they run, or have run for the last time at this tick. */
static bool may_run_again(const pop_sim *sim, uint32_t hook) {
    return hook == sim->part_count || pop_sim_part(sim, hook)->kind == POP_ACTION_PART;
}

static void save_draws(pop_archive_writer *writer, const pop_sim *sim) {
    pop_bytes cursors = {0}, streams = {0}, names = {0};
    bool fits = true;
    for (uint32_t hook = 0; hook <= sim->part_count; hook++) {
        if (!may_run_again(sim, hook))
            continue;
        for (uint32_t part = 0; part < sim->part_count; part++) {
            pop_cursor cursor = *pop_sim_cursor(sim, hook, part);
            saved_cursor saved = {sim->name_hashes[hook], sim->name_hashes[part], cursor.count};
            if (cursor.tick == pop_tick(sim) && cursor.count)
                fits &= pop_bytes_append(&cursors, &saved, sizeof saved);
        }
        saved_stream saved = {.hook = sim->name_hashes[hook]};
        const char *name;
        for (size_t nth = 0; (name = pop_random_tell(sim, hook, nth, &saved.position)); nth++)
            if (saved.position)
                fits &= pop_bytes_append(&streams, &saved, sizeof saved) &&
                        pop_bytes_append(&names, (const void *)&name, sizeof name);
    }
    writer->out_of_memory |= !fits;
    pop_archive_put(writer, (pop_array){cursors.data, 8, cursors.size / 8, NULL}, "held/cursors");
    pop_archive_put(writer, (pop_array){streams.data, 8, streams.size / 8, NULL}, "held/streams");
    pop_archive_put_texts(writer, (const char *const *)names.data, names.size / sizeof(char *),
                          "text/streams");
    free(cursors.data);
    free(streams.data);
    free(names.data);
}

/* POP_NONE if the model no longer has it, and so cannot draw there again. */
static uint32_t part_named(const pop_sim *sim, uint64_t hash, uint32_t count) {
    for (uint32_t part = 0; part < count; part++)
        if (sim->name_hashes[part] == hash)
            return part;
    return POP_NONE;
}

static void load_draws(pop_loader *loader) {
    pop_sim *sim = loader->sim;
    const pop_held *cursors = pop_checkpoint_held(loader->checkpoint, 8, "held/cursors");
    const pop_held *names = pop_checkpoint_held(loader->checkpoint, 1, "text/streams");
    const saved_stream *streams = pop_held_values(
        pop_checkpoint_held(loader->checkpoint, 8, "held/streams"), names ? 2 * names->count : 0);
    if (!cursors || !names || !streams) {
        pop_loader_refuse(loader, "it does not say what has been drawn");
        return;
    }
    for (size_t i = 0; i < cursors->count / 3; i++) {
        saved_cursor saved = ((const saved_cursor *)cursors->values.data)[i];
        uint32_t hook = part_named(sim, saved.hook, sim->part_count + 1);
        uint32_t part = part_named(sim, saved.part, sim->part_count);
        if (hook != POP_NONE && part != POP_NONE)
            *pop_sim_cursor(sim, hook, part) = (pop_cursor){pop_tick(sim), saved.count};
    }
    /* Backwards, so that they stand in their list as they did. */
    for (size_t i = names->count; i-- && !pop_failed(sim);) {
        uint32_t hook = part_named(sim, streams[i].hook, sim->part_count + 1);
        if (hook != POP_NONE)
            pop_random_seek(sim, hook, pop_held_texts(names)[i], streams[i].position);
    }
}

static void save_history(pop_archive_writer *writer, const pop_sim *sim, pop_lane lane) {
    const char *table = pop_sim_part(sim, lane.part)->id, *id = pop_sim_lane_def(sim, lane)->id;
    for (uint32_t nth = 0; nth < pop_history_length(sim, lane); nth++) {
        const pop_past_record *kept = pop_history_at(sim, lane, nth);
        saved_record saved = {kept->info.tick, (uint64_t)kept->least};
        pop_archive_put(writer, (pop_array){&saved, 8, 2, NULL}, "record/%s.%s/%u", table, id, nth);
        pop_archive_put(writer, (pop_array){kept->values.data, kept->size, kept->info.count, NULL},
                        "record/%s.%s/%u/values", table, id, nth);
        if (kept->ids.data)
            pop_archive_put(writer, (pop_array){kept->ids.data, 8, kept->info.count, NULL},
                            "record/%s.%s/%u/ids", table, id, nth);
    }
}

static void load_history(pop_loader *loader, pop_lane lane) {
    pop_sim *sim = loader->sim;
    const char *table = pop_sim_part(sim, lane.part)->id, *id = pop_sim_lane_def(sim, lane)->id;
    const pop_archive_entry *head;
    for (uint32_t nth = 0; (head = pop_loader_find(loader, "record/%s.%s/%u", table, id, nth));
         nth++) {
        const pop_archive_entry *values = pop_loader_find(loader, "%s/values", head->name);
        const pop_archive_entry *ids = pop_loader_find(loader, "%s/ids", head->name);
        pop_past_record *added = pop_history_append(sim, lane);
        saved_record saved;
        if (!values || values->count > POP_MAX_ROWS) {
            pop_loader_refuse(loader, "%s has no possible values", head->name);
        } else if (added && pop_loader_fill(loader, head, 8, 2, id, &saved) &&
                   pop_loader_take(loader, values, values->width, id, &added->values) &&
                   (!ids || (pop_loader_expect(loader, ids, 8, values->count, id) &&
                             pop_loader_take(loader, ids, 8, id, &added->ids)))) {
            added->info = (pop_record_info){saved.tick, (uint32_t)values->count};
            added->least = (int64_t)saved.least;
            added->size = values->width;
        }
    }
}

/* The agenda's timed events come first, by tick, and the run has since passed some of them. */
static size_t agenda_passed(const pop_sim *sim) {
    const char *agenda = sim->agenda.data, *texts[POP_AGENDA_TEXTS];
    for (size_t at = 0; at < sim->agenda_bytes;) {
        for (size_t i = 0; i < POP_AGENDA_TEXTS; at += strlen(texts[i++]) + 1)
            texts[i] = agenda + at;
        if (*texts[POP_AGENDA_WHEN] || strtoull(texts[POP_AGENDA_TICK], NULL, 10) > pop_tick(sim))
            return (size_t)(texts[0] - agenda);
    }
    return sim->agenda_bytes;
}

static void save_schedule(pop_archive_writer *writer, const pop_sim *sim) {
    size_t passed = agenda_passed(sim), left = sim->agenda_bytes - passed;
    pop_archive_put(writer,
                    (pop_array){left ? (char *)sim->agenda.data + passed : NULL, 1, left, NULL},
                    "text/agenda");
    pop_archive_put(writer, (pop_array){sim->triggered.buffer.data, 8, sim->triggered.count, NULL},
                    "triggered");
    pop_archive_put(writer,
                    (pop_array){sim->applied.buffer.data, 8, pop_sim_applied_count(sim), NULL},
                    "applied");
}

static size_t load_events(pop_loader *loader, const char *name, uint32_t width,
                          pop_buffer *buffer) {
    const pop_archive_entry *entry = pop_loader_find(loader, "%s", name);
    return pop_loader_take(loader, entry, width, "events", buffer) ? entry->count : 0;
}

static void load_schedule(pop_loader *loader) {
    pop_sim *sim = loader->sim;
    sim->triggered.count = load_events(loader, "triggered", 8, &sim->triggered.buffer);
    sim->applied.count = load_events(loader, "applied", 8, &sim->applied.buffer);
    sim->applied_tick = pop_tick(sim);
    size_t bytes = load_events(loader, "text/agenda", 1, &sim->agenda);
    const pop_held *texts = pop_checkpoint_held(loader->checkpoint, 1, "text/agenda");
    if (bytes && (texts->count % POP_AGENDA_TEXTS || ((const char *)sim->agenda.data)[bytes - 1]))
        pop_loader_refuse(loader, "an event that is still to come is not whole");
    else
        sim->agenda_bytes = bytes;
}

void pop_save_past(pop_archive_writer *writer, const pop_sim *sim) {
    save_draws(writer, sim);
    save_schedule(writer, sim);
    for (uint32_t part = 0; part < sim->part_count; part++)
        for (uint32_t lane = 0; lane < sim->tables[part].lane_count; lane++)
            save_history(writer, sim, pop_lane_handle(sim->def, part, lane));
}

void pop_load_past(pop_loader *loader) {
    pop_sim *sim = loader->sim;
    load_schedule(loader);
    load_draws(loader);
    for (uint32_t part = 0; part < sim->part_count; part++)
        for (uint32_t lane = 0; lane < sim->tables[part].lane_count; lane++)
            load_history(loader, pop_lane_handle(sim->def, part, lane));
}

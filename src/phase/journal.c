#include "phase/journal.h"

#include "base/sort.h"
#include "phase/places.h"

#include <populace/kernel/declare_log.h>
#include <populace/kernel/references.h>
#include <populace/log.h>

#include <stdlib.h>

void pop_sim_listen(pop_sim *sim, pop_listener *listener, void *context) {
    sim->options.listener = listener;
    sim->options.listener_context = context;
}

void pop__journal_add(void *journal, const int64_t *record, uint32_t words) {
    pop_journal *own = journal;
    own->out_of_memory |= !pop_bytes_append(&own->records, record, words * sizeof *record);
}

static const pop_part *log_of(const pop_sim *sim, const int64_t *record) {
    return pop_sim_part(sim, (uint32_t)record[0]);
}

/* False if a slot was given for a reference, or the other way round, as far as that shows. */
static bool decode(const pop_sim *sim, pop_lane field, int64_t word, pop_log_value *value) {
    const pop_lane_def *def = pop_sim_lane_def(sim, field);
    const pop_table *agents = pop_place_population(sim, field);
    if (def->refers && word != POP_NOBODY) {
        agents = pop_sim_table(sim, pop_lane_target(sim->def, def));
        value->whole = (int64_t)((uint64_t)word >> POP__REF_SLOT_BITS);
        return agents->view->ids || pop__who(NULL, agents->view, word) != POP_NONE;
    }
    if (def->refers || (def->place && word == POP_NONE))
        value->whole = -1;
    else if (agents)
        value->whole = pop_place_id(agents, (uint32_t)word);
    else if (def->type == POP_F32)
        value->real = (double)pop_float_from_bits((uint32_t)word);
    else
        value->whole = word;
    return !def->place || word == POP_NONE || word < sim->head.views[def->place - 1].rows;
}

static void deliver(pop_sim *sim, const int64_t *record) {
    const pop_part *log = log_of(sim, record);
    pop_log_value values[POP_MAX_LANES];
    const pop_log_entry entry = {pop_sim_result_tick(sim), (uint32_t)record[0], values};
    for (uint32_t i = 0; i < log->lane_count; i++)
        if (!decode(sim, pop_lane_handle(sim->def, entry.log, i), record[1 + i], &values[i]))
            pop_sim_fail(sim, POP_EMODEL, "the field %s of %s takes %s", log->lanes[i].id, log->id,
                         log->lanes[i].refers ? "a reference; declare it AGENT to give a slot"
                                              : "a row that exists, or POP_NONE");
    pop_error error;
    if (!pop_failed(sim) &&
        sim->options.listener(sim->options.listener_context, sim, &entry, &error))
        pop_sim_fail(sim, error.status, "%s", error.message);
}

void pop__emit(pop_sim *sim, const int64_t *record, bool fits) {
    if (!fits)
        pop_sim_fail(sim, POP_EMODEL, "%s: %s", log_of(sim, record)->id,
                     pop_fault_text(POP_FAULT_EVENT));
    if (pop_sim_has_listener(sim))
        deliver(sim, record);
}

/* Delivers by the high half of a record's first word, and then as they were made. */
static bool deliver_in_order(pop_sim *sim, const pop_journal *journals, uint32_t count,
                             size_t most) {
    const int64_t **records =
        most < UINT32_MAX ? (const int64_t **)calloc(most + 1, sizeof *records) : NULL;
    uint64_t *order = records ? calloc(2 * most + 1, sizeof *order) : NULL;
    uint32_t listed = 0;
    for (const pop_journal *journal = journals; order && journal < journals + count; journal++)
        for (size_t at = 0; at < journal->records.size; listed++) {
            const int64_t *record = records[listed] = (const int64_t *)(journal->records.data + at);
            order[listed] = (uint64_t)*record >> 32 << 32 | listed;
            at += (1 + log_of(sim, record)->lane_count) * sizeof(int64_t);
        }
    const bool has_room = order;
    if (has_room)
        pop_sort_words(order, order + listed, listed);
    for (uint32_t i = 0; i < listed; i++)
        deliver(sim, records[(uint32_t)order[i]]);
    free(order);
    free((void *)records);
    return has_room;
}

void pop_journals_deliver(pop_sim *sim, pop_journal *journals, uint32_t count) {
    size_t words = 0;
    bool whole = true;
    for (const pop_journal *journal = journals; journal < journals + count; journal++) {
        words += journal->records.size / sizeof(int64_t);
        whole &= !journal->out_of_memory;
    }
    if (!whole || pop_failed(sim) || !deliver_in_order(sim, journals, count, words / 2))
        pop_sim_fail(sim, POP_ENOMEM, "out of memory for the events of a pass");
    for (pop_journal *journal = journals; journal < journals + count; journal++) {
        free(journal->records.data);
        *journal = (pop_journal){0};
    }
}

#include "store/state.h"

#include "base/error.h"

#include <inttypes.h>
#include <string.h>

static void fail(pop_sim *sim, pop_status status, const char *format, va_list values) {
    if (pop_failed(sim))
        return;
    pop_error cause;
    pop_error_vset(&cause, status, format, values);
    sim->head.status = pop_error_set(&sim->error, status, "%s", sim->def->id);
    if (sim->hook < sim->part_count && status != POP_ENOMEM)
        pop_error_append(&sim->error, ", in %s", pop_sim_part(sim, sim->hook)->id);
    if (!sim->building)
        pop_error_append(&sim->error, " at tick %" PRIu64, sim->head.tick);
    pop_error_append(&sim->error, ": %s", cause.message);
    for (uint32_t part = 0; sim->head.views && part < sim->part_count; part++)
        sim->head.views[part].writable = sim->head.views[part].ready = 0;
}

bool pop_sim_fail(pop_sim *sim, pop_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail(sim, status, format, values);
    va_end(values);
    return false;
}

void pop_fail(pop_sim *sim, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail(sim, POP_EMODEL, format, values);
    va_end(values);
}

const char *pop_fault_text(uint32_t fault) {
    switch (fault) {
    case POP_FAULT_DRAW_REUSED:
        return "a named draw was used twice in one turn; name another, or use pop_nth in a loop";
    case POP_FAULT_CHANCE:
        return "a chance was not a number";
    case POP_FAULT_OBSERVER:
        return "it set a lane that is not a VIEW lane: observing must not change the run";
    case POP_FAULT_ROW:
        return "pop_of was asked for a row that does not exist";
    case POP_FAULT_RETIRED:
        return "pop_of was asked for a retired slot; keep a REF lane, and ask pop_who";
    case POP_FAULT_CENTER:
        return "the cell of AROUND is not on the grid";
    case POP_FAULT_AROUND:
        return "pop_around takes offsets of -1, 0 and 1; use pop_of and pop_cell_at to see further";
    case POP_FAULT_EVENT:
        return "an event was given NaN, or a value that its field cannot hold";
    case POP_FAULT_TABLE:
        return "pop_lookup was asked for a cell outside its table";
    default:
        return "a draw was given an argument that its distribution does not allow";
    }
}

bool pop_sim_reserve(pop_sim *sim, pop_buffer *buffer, size_t bytes) {
    if (bytes <= buffer->bytes)
        return true;
    pop_error error;
    return pop_buffer_reserve(&sim->heap, buffer, bytes, &error) == POP_OK ||
           pop_sim_fail(sim, error.status, "%s", error.message);
}

bool pop_sim_admit(pop_sim *sim, size_t more) {
    pop_error error;
    return pop_heap_admit(&sim->heap, more, &error) == POP_OK ||
           pop_sim_fail(sim, error.status, "%s", error.message);
}

bool pop_sim_copy_buffer(pop_sim *sim, pop_buffer *to, const pop_buffer *from) {
    if (!pop_sim_reserve(sim, to, from->bytes))
        return false;
    if (from->bytes)
        memcpy(to->data, from->data, from->bytes);
    return true;
}

uint32_t pop_sim_workers(const pop_sim *sim, double nanoseconds) {
    if (sim->options.eager_threads)
        return sim->options.threads;
    /* Below this much each, waking threads and moving cache lines costs more than it saves. */
    double worth = nanoseconds / 12000;
    return worth >= sim->options.threads ? sim->options.threads : worth < 1 ? 1 : (uint32_t)worth;
}

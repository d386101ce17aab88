/* A keyed draw for every row, from any of the laws that a kernel has. */
#include "base/parallel.h"
#include "phase/bulk.h"
#include "store/phase_times.h"

#include <stdatomic.h>

typedef struct {
    pop_law_batch all;
    const pop_table *table; /**< or NULL */
    const uint64_t *keys;   /**< by slot, or NULL if they are the slots */
    const uint32_t *slots;  /**< or NULL if none is retired */
    char *values;
    atomic_bool refused;
} drawing;

static const double *spread(pop_law_argument argument, size_t first, uint32_t count, double *room) {
    for (uint32_t i = 0; !argument.each && i < count; i++)
        room[i] = argument.all;
    return argument.each ? argument.each + first : room;
}

static const uint64_t *gather_keys(const drawing *job, size_t first, uint32_t count,
                                   uint64_t *room) {
    if (job->slots)
        for (uint32_t i = 0; i < count; i++)
            room[i] = job->keys[job->slots[first + i]];
    else if (job->keys)
        return job->keys + first;
    else
        for (uint32_t i = 0; i < count; i++)
            room[i] = first + i;
    return room;
}

static void draw_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    drawing *job = context;
    const pop_law *law = job->all.law;
    size_t size = law->kind <= POP_LAW_EXPOSED ? 1 : law->kind <= POP_LAW_GAMMA ? 4 : 8;
    _Alignas(64) double a[POP_BLOCK_ROWS], b[POP_BLOCK_ROWS];
    _Alignas(64) uint64_t agents[POP_BLOCK_ROWS];
    for (size_t at = (size_t)first * POP_BLOCK_ROWS; first < end; first++, at += POP_BLOCK_ROWS) {
        pop_law_batch batch = job->all;
        batch.count = batch.count - at < POP_BLOCK_ROWS ? batch.count - at : POP_BLOCK_ROWS;
        batch.agents = gather_keys(job, at, batch.count, agents);
        batch.a = spread(law->a, at, batch.count, a);
        batch.b = spread(law->b, at, batch.count, b);
        if (!pop_sim_bulk_loops(batch.sim)->draw(&batch, job->values + at * size))
            job->refused = true;
    }
}

/* The sampler takes slots, as doubles like any argument. */
static bool stage_nodes(pop_sim *sim, pop_law *law, uint32_t count, int64_t *values,
                        pop_buffer *memory) {
    for (uint32_t i = 0; i < count; i++) {
        double node = law->a.each ? law->a.each[i] : law->a.all;
        if (!(node >= 0 && node <= POP_NONE) || (double)(values[i] = (int64_t)node) != node)
            return pop_sim_fail(sim, POP_EMODEL, "%.10g is no node", node);
    }
    if (!pop_positions_to_slots(sim, pop_sim_part(sim, law->space)->owner, values, count) ||
        !pop_sim_reserve(sim, memory, count * sizeof(double)))
        return false;
    double *slots = memory->data;
    for (uint32_t i = 0; i < count; i++)
        slots[i] = (double)values[i];
    law->a.each = slots;
    return true;
}

static bool expect_space(pop_sim *sim, const pop_law *law) {
    pop_part_kind kind = law->kind == POP_LAW_OUT_NEIGHBOR ? POP_GRAPH_PART : POP_GRID_PART;
    return (law->kind <= POP_LAW_OUT_NEIGHBOR && law->space < sim->part_count &&
            (law->kind < POP_LAW_GRID_NEIGHBOR || pop_sim_part(sim, law->space)->kind == kind)) ||
           pop_sim_fail(sim, POP_EMODEL, "a law needs a kind, and one of neighbours its space");
}

static void draw(pop_sim *sim, drawing *job, pop_law law, pop_stream *stream) {
    POP_TIME_PHASE(sim, "draws");
    uint32_t count = job->all.count,
             blocks = (uint32_t)((count + POP_BLOCK_ROWS - 1ull) / POP_BLOCK_ROWS);
    bool on_graph = law.kind == POP_LAW_OUT_NEIGHBOR;
    int64_t *nodes = (int64_t *)job->values;
    pop_buffer memory = {0};
    job->all = (pop_law_batch){sim, &law, pop_bits(pop_next(stream)), .count = count};
    if (!pop_failed(sim) && expect_space(sim, &law) &&
        (!on_graph || stage_nodes(sim, &law, count, nodes, &memory))) {
        if (job->table && pop_table_has_gaps(job->table))
            job->slots = pop_table_list_living(sim, job->table);
        pop_parallel_for(pop_sim_workers(sim, 1.5 * count), blocks, 4, draw_blocks, job);
        if (job->refused)
            pop_sim_fail(sim, POP_EMODEL, "%s", pop_fault_text(POP_FAULT_ARGUMENT));
        if (on_graph)
            pop_slots_to_positions(sim, pop_sim_part(sim, law.space)->owner, nodes, count);
    }
    pop_buffer_free(&sim->heap, &memory);
}

void pop_draw_each(pop_sim *sim, uint32_t table, const pop_law *law, pop_stream *stream,
                   void *values) {
    drawing job = {.all.count = pop_row_count(sim, table),
                   .table = pop_sim_table(sim, table),
                   .keys = sim->head.views[table].keys,
                   .values = values};
    if (job.table->part->kind == POP_COHORTS_PART)
        pop_sim_fail(sim, POP_EMODEL, "that would draw once for a whole cohort of %s",
                     job.table->part->id);
    draw(sim, &job, *law, stream);
}

void pop_draw_many(pop_sim *sim, uint32_t count, const pop_law *law, pop_stream *stream,
                   void *values) {
    draw(sim, &(drawing){.all.count = count, .values = values}, *law, stream);
}

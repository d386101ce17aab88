#include "space/generate.h"

#include "base/parallel.h"
#include "store/random.h"

bool pop_generator_begin(pop_generator *generator, pop_sim *sim, pop_graph graph) {
    pop_edges *edges = pop_sim_edges(sim, graph);
    if ((sim->building && edges->given) || !pop_table_may_edit(sim, edges->table))
        return false;
    uint32_t nodes = edges->nodes->view->live;
    *generator = (pop_generator){.sim = sim,
                                 .edges = edges,
                                 .loops = POP_CHOOSE_VARIANT(pop_generator_loops, sim->isa),
                                 .nodes = nodes,
                                 .pairs = (uint64_t)nodes * (nodes - 1) / 2};
    pop_sim_derive_key(sim, sim->name_hashes[graph.part], pop_sim_count_use(sim, graph.part),
                       generator->key);
    return true;
}

bool pop_generator_expect_chance(const pop_generator *generator, double chance) {
    return (chance >= 0 && chance <= 1) ||
           pop_sim_fail(generator->sim, POP_EMODEL,
                        "the chance for generating %s is %g; it must be from 0 to 1",
                        generator->edges->table->part->id, chance);
}

bool pop_generator_admit(const pop_generator *generator, uint64_t count) {
    const pop_table *table = generator->edges->table;
    if (count > POP_MAX_ROWS)
        return pop_sim_fail(generator->sim, POP_ENOMEM,
                            "%s would have more than %d edges, which is the limit; ask for fewer "
                            "agents or a sparser graph",
                            table->part->id, POP_MAX_ROWS);
    /* The least that an edge takes: its two ends, in the list and in the rows. */
    return count <= table->capacity ||
           pop_sim_admit(generator->sim, (count - table->capacity) * 4 * sizeof(uint32_t));
}

bool pop_generator_make_edges(pop_generator *generator, uint64_t count) {
    if (pop_failed(generator->sim) || !pop_generator_admit(generator, count) ||
        !pop_edges_restart(generator->sim, generator->edges, count))
        return false;
    generator->edges->given = false;
    generator->sources = pop_edges_ends(generator->edges, POP__SOURCE);
    generator->targets = pop_edges_ends(generator->edges, POP__TARGET);
    return true;
}

enum { ORIENTING = 0, CHUNK_EDGES = 64 * POP_DICE_BATCH };

static void orient_chunks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_generator *generator = context;
    const pop_table *nodes = generator->edges->nodes;
    for (uint32_t chunk = first; chunk < end; chunk++) {
        size_t start = (size_t)chunk * CHUNK_EDGES;
        uint32_t rest = pop_edges_count(generator->edges) - (uint32_t)start;
        uint32_t count = rest < CHUNK_EDGES ? rest : CHUNK_EDGES;
        uint32_t *sources = generator->sources + start, *targets = generator->targets + start;
        pop_dice coins = pop_generator_dice(generator, ORIENTING, chunk);
        for (uint32_t done = 0; done < count; done += 64)
            generator->loops->turn(pop_dice_bits(&coins), count - done < 64 ? count - done : 64,
                                   sources + done, targets + done);
        for (uint32_t i = 0; pop_table_extra(nodes, POP_ORDER) && i < count; i++) {
            sources[i] = pop_table_living(nodes, sources[i]);
            targets[i] = pop_table_living(nodes, targets[i]);
        }
    }
}

void pop_generator_finish(const pop_generator *generator) {
    if (pop_failed(generator->sim))
        return;
    uint32_t count = pop_edges_count(generator->edges);
    pop_table_order(generator->edges->nodes);
    pop_parallel_for(pop_sim_workers(generator->sim, 0.5 * count),
                     (count + CHUNK_EDGES - 1) / CHUNK_EDGES, 4, orient_chunks, (void *)generator);
    pop_edges_rebuild(generator->sim, generator->edges);
}

uint64_t pop_counts_to_starts(uint64_t *counts, uint32_t chunks) {
    uint64_t total = 0;
    for (uint32_t chunk = 0; chunk < chunks; chunk++) {
        uint64_t count = counts[chunk];
        counts[chunk] = total;
        total += count;
    }
    return total;
}

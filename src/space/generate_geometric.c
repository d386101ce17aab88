/* The points are sorted into cells a radius wide. A few neighbours in that order are compared at
 * once with those to their right and in the row above: first to count, and then to write. */
#include "space/generate.h"

#include "base/parallel.h"
#include "store/lanes.h"

#include <math.h>
#include <stdatomic.h>

enum { CHUNK_POINTS = 1024 };

typedef struct {
    pop_generator *generator;
    pop_cell_sort sort;
    double reach;      /**< the radius, squared */
    pop_buffer starts; /**< uint64_t: each chunk's first edge */
    _Atomic uint64_t counted;
    bool writing; /**< or else counting */
} search;

static uint32_t first_after(const uint64_t *cells, uint32_t from, uint64_t cell) {
    while (cells[from] <= cell)
        from++;
    return from;
}

/* Moves on to the next points of one row. Every bound only ever advances. */
static void advance_group(pop_near_group *group, const uint64_t *cells, uint32_t end) {
    uint32_t first = group->first + group->size;
    uint32_t last = (end - first < POP_NEAR_GROUP ? end : first + POP_NEAR_GROUP) - 1;
    while (cells[last] / POP_CELL_ROW != cells[first] / POP_CELL_ROW)
        last--;
    group->first = first;
    group->size = last - first + 1;
    group->beside_end = first_after(cells, group->beside_end, cells[last] + 1);
    group->above = first_after(cells, group->above, cells[first] + POP_CELL_ROW - 2);
    group->above_end = first_after(cells, group->above_end, cells[last] + POP_CELL_ROW + 1);
}

static uint64_t search_chunk(const search *job, uint32_t chunk) {
    const pop_generator *generator = job->generator;
    const uint64_t *cells = job->sort.cells.data;
    uint32_t first = chunk * CHUNK_POINTS;
    uint32_t end = job->sort.count - first < CHUNK_POINTS ? job->sort.count : first + CHUNK_POINTS;
    uint32_t above = pop_cell_sort_find(&job->sort, cells[first] + POP_CELL_ROW - 1);
    uint64_t edge = ((const uint64_t *)job->starts.data)[chunk];
    pop_near_group group = {first, 0, first, above, above};
    while (group.first + group.size < end && edge <= POP_MAX_ROWS) {
        advance_group(&group, cells, end);
        edge += generator->loops->join_near(job->sort.points.data, &group, job->reach,
                                            job->writing ? generator->sources + edge : NULL,
                                            job->writing ? generator->targets + edge : NULL);
    }
    return edge;
}

static void search_chunks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    search *job = context;
    /* Past the limit the count no longer matters, and finishing it could take hours. */
    for (uint32_t chunk = first; chunk < end && job->counted <= POP_MAX_ROWS; chunk++) {
        uint64_t count = search_chunk(job, chunk);
        if (!job->writing)
            job->counted += ((uint64_t *)job->starts.data)[chunk] = count;
    }
}

static void join_sorted(search *job) {
    pop_sim *sim = job->generator->sim;
    uint32_t chunks = (job->sort.count + CHUNK_POINTS - 1) / CHUNK_POINTS;
    if (!pop_sim_reserve(sim, &job->starts, chunks * sizeof(uint64_t)))
        return;
    uint32_t workers = pop_sim_workers(sim, 8.0 * job->sort.count);
    pop_parallel_for(workers, chunks, 1, search_chunks, job);
    job->writing = true;
    if (pop_generator_make_edges(job->generator, pop_counts_to_starts(job->starts.data, chunks)))
        pop_parallel_for(workers, chunks, 1, search_chunks, job);
}

static bool expect_position_lane(const pop_generator *generator, pop_lane lane) {
    pop_sim *sim = generator->sim;
    const pop_table *nodes = generator->edges->nodes;
    return (pop_sim_table(sim, lane.part) == nodes && lane.type == POP_F32) ||
           pop_sim_fail(sim, POP_EMODEL,
                        "%s_%s cannot place the nodes of %s; use an f32 lane of %s",
                        pop_sim_part(sim, lane.part)->id, pop_sim_lane_def(sim, lane)->id,
                        generator->edges->table->part->id, nodes->part->id);
}

static bool gather_points(search *job, pop_lane x, pop_lane y) {
    const pop_generator *generator = job->generator;
    const pop_table *nodes = generator->edges->nodes;
    pop_table_bring_home(generator->sim, nodes, 1u << x.index | 1u << y.index);
    const float *xs = nodes->view->lanes[x.index], *ys = nodes->view->lanes[y.index];
    if (!pop_cell_sort_reserve(generator->sim, &job->sort, generator->nodes))
        return false;
    pop_point *points = job->sort.points.data;
    for (uint32_t node = 0; node < generator->nodes; node++) {
        uint32_t slot = pop_table_living(nodes, node);
        if (!isfinite(xs[slot]) || !isfinite(ys[slot]))
            return pop_sim_fail(
                generator->sim, POP_EMODEL,
                "slot %u of %s is at (%g, %g); generating %s needs finite positions", slot,
                nodes->part->id, (double)xs[slot], (double)ys[slot],
                generator->edges->table->part->id);
        points[node] = (pop_point){xs[slot], ys[slot], node};
    }
    return true;
}

void pop_graph_geometric(pop_sim *sim, pop_graph graph, pop_lane x, pop_lane y, double radius) {
    pop_generator generator;
    if (!pop_generator_begin(&generator, sim, graph) || !expect_position_lane(&generator, x) ||
        !expect_position_lane(&generator, y))
        return;
    if (!(radius >= 0)) {
        pop_sim_fail(sim, POP_EMODEL, "the radius for generating %s is %g; it must be 0 or more",
                     generator.edges->table->part->id, radius);
        return;
    }
    search job = {.generator = &generator, .reach = radius * radius};
    if (gather_points(&job, x, y) && pop_cell_sort_run(sim, &job.sort, radius))
        join_sorted(&job);
    pop_cell_sort_free(sim, &job.sort);
    pop_buffer_free(&sim->heap, &job.starts);
    pop_generator_finish(&generator);
}

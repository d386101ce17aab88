/* The points are sorted into cells a radius wide. A few neighbours in that order are compared at
 * once with those to their right and in the row above: first to count, and then to write. */
#include "space/generate.h"

#include "base/parallel.h"
#include "store/lanes.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>

enum { CHUNK_POINTS = 1024 };

/* Added to a cell, gives the one above it; 1 gives the one to its right. Every cell that holds a
 * point has all eight neighbours, with no wrap. */
#define CELL_ROW ((uint64_t)1 << 32)

typedef struct {
    pop_generator *generator;
    pop_cell_sort sort; /**< once sorted, `spare` has each point's cell and then UINT64_MAX */
    pop_ruler cells;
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

static uint32_t find_cell(const uint64_t *cells, uint32_t count, uint64_t cell) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cells[middle] < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Moves on to the next points of one row. Every bound only ever advances. */
static void advance_group(pop_near_group *group, const uint64_t *cells, uint32_t end) {
    uint32_t first = group->first + group->size;
    uint32_t last = (end - first < POP_NEAR_GROUP ? end : first + POP_NEAR_GROUP) - 1;
    while (cells[last] / CELL_ROW != cells[first] / CELL_ROW)
        last--;
    group->first = first;
    group->size = last - first + 1;
    group->beside_end = first_after(cells, group->beside_end, cells[last] + 1);
    group->above = first_after(cells, group->above, cells[first] + CELL_ROW - 2);
    group->above_end = first_after(cells, group->above_end, cells[last] + CELL_ROW + 1);
}

static uint64_t search_chunk(const search *job, uint32_t chunk) {
    const pop_generator *generator = job->generator;
    const uint64_t *cells = job->sort.spare.data;
    uint32_t first = chunk * CHUNK_POINTS;
    uint32_t end =
        job->generator->nodes - first < CHUNK_POINTS ? job->generator->nodes : first + CHUNK_POINTS;
    uint32_t above = find_cell(cells, generator->nodes, cells[first] + CELL_ROW - 1);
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
    uint32_t chunks = (job->generator->nodes + CHUNK_POINTS - 1) / CHUNK_POINTS;
    if (!pop_sim_reserve(sim, &job->starts, chunks * sizeof(uint64_t)))
        return;
    uint32_t workers = pop_sim_workers(sim, 8.0 * job->generator->nodes);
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

typedef struct {
    const pop_table *nodes;
    const float *xs, *ys;
    pop_point *points;
    pop__box boxes[POP_MAX_THREADS]; /**< by worker */
} gathering;

static pop__box box_union(pop__box a, pop__box b) {
    return (pop__box){fminf(a.left, b.left), fmaxf(a.right, b.right), fminf(a.top, b.top),
                      fmaxf(a.bottom, b.bottom)};
}

static void gather_range(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    gathering *job = context;
    for (uint32_t node = first; node < end; node++) {
        uint32_t slot = pop_table_living(job->nodes, node);
        job->points[node] = (pop_point){job->xs[slot], job->ys[slot], node};
    }
    job->boxes[worker] =
        box_union(job->boxes[worker], pop_box_around(job->points + first, end - first));
}

static void report_infinite(const pop_generator *generator, const pop_point *points) {
    while (isfinite(points->x) && isfinite(points->y))
        points++;
    const pop_table *nodes = generator->edges->nodes;
    pop_sim_fail(generator->sim, POP_EMODEL,
                 "slot %u of %s is at (%g, %g); generating %s needs finite positions",
                 pop_table_living(nodes, points->node), nodes->part->id, (double)points->x,
                 (double)points->y, generator->edges->table->part->id);
}

/* Returns the box around them. A lane holds no NaN, so the box shows any that is not finite. */
static pop__box gather_points(search *job, pop_lane x, pop_lane y, uint32_t workers) {
    const pop_generator *generator = job->generator;
    pop_table *nodes = generator->edges->nodes;
    pop_table_bring_home(generator->sim, nodes, 1u << x.index | 1u << y.index);
    pop_table_order(nodes);
    gathering all = {.nodes = nodes,
                     .xs = nodes->view->lanes[x.index],
                     .ys = nodes->view->lanes[y.index],
                     .points = job->sort.points.data};
    pop__box box = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (uint32_t worker = 0; worker < workers; worker++)
        all.boxes[worker] = box;
    pop_parallel_for(workers, generator->nodes, 16 * POP_BLOCK_ROWS, gather_range, &all);
    for (uint32_t worker = 0; worker < workers; worker++)
        box = box_union(box, all.boxes[worker]);
    if (isinf(box.left) || isinf(box.right) || isinf(box.top) || isinf(box.bottom))
        report_infinite(generator, all.points);
    return box;
}

static void write_cells(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const search *job = context;
    const pop_ruler ruler = job->cells;
    const pop_point *points = job->sort.points.data;
    uint64_t *cells = job->sort.spare.data;
    for (uint32_t i = first; i < end; i++)
        cells[i] =
            pop_ruler_cell(ruler, points[i].y) * CELL_ROW + pop_ruler_cell(ruler, points[i].x);
}

static bool sort_points(search *job, pop_lane x, pop_lane y) {
    pop_sim *sim = job->generator->sim;
    uint32_t count = job->generator->nodes, workers = pop_sim_workers(sim, count);
    pop_error error;
    if (pop_cell_sort_reserve(&sim->heap, &job->sort, count, workers, &error))
        return pop_sim_fail(sim, error.status, "%s", error.message);
    if (!count)
        return true;
    pop_cells cells = {job->cells, job->cells, gather_points(job, x, y, workers)};
    if (pop_failed(sim))
        return false;
    pop_parallel_touch(workers, job->sort.spare.data, count * sizeof(pop_point));
    pop_cell_sort_run(&job->sort, count, cells, workers);
    pop_parallel_for(workers, count, POP_BLOCK_ROWS, write_cells, job);
    ((uint64_t *)job->sort.spare.data)[count] = UINT64_MAX;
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
    /* Cells a little wider than the radius, so that rounding cannot put a near pair two apart. */
    search job = {.generator = &generator,
                  .cells = pop_ruler_with_side(fmax(radius, FLT_TRUE_MIN) * (1 + 0x1p-20)),
                  .reach = radius * radius};
    if (sort_points(&job, x, y))
        join_sorted(&job);
    pop_cell_sort_free(&sim->heap, &job.sort);
    pop_buffer_free(&sim->heap, &job.starts);
    pop_generator_finish(&generator);
}

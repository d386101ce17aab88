#include "space/layout.h"

#include "base/parallel.h"

#include <math.h>
#include <populace/kernel/maths.h>
#include <populace/kernel/threefry.h>

pop_force pop_layout_draw(const pop_sim *sim, uint64_t purpose, uint64_t key) {
    pop_words stream = pop_threefry20(pop_words_from(purpose), pop_words_from(sim->options.seed));
    pop_words words = pop_threefry20(pop_words_from(key), stream);
    return (pop_force){(float)(words.low >> 8) * 0x1p-24f, (float)(words.high >> 8) * 0x1p-24f};
}

static void choose_cells(pop_forces *forces) {
    double width = forces->width / forces->spacing, height = forces->height / forces->spacing;
    /* A short cutoff or a thin world must not make more cells than nodes. */
    double side = fmax(fmax(forces->springs.cutoff, 2), fmax(width, height) / (forces->living + 1));
    forces->cells = pop_ruler_with_side(side * forces->spacing);
    forces->columns = pop_ruler_cell(forces->cells, forces->width) - POP_ORIGIN_CELL + 1;
    forces->rows = pop_ruler_cell(forces->cells, forces->height) - POP_ORIGIN_CELL + 1;
}

pop_status pop_forces_fit(pop_forces *forces, pop_error *error) {
    forces->slots = forces->edges->nodes->view->rows;
    forces->living = forces->edges->nodes->view->live;
    forces->spacing =
        (float)sqrt((double)forces->width * (double)forces->height / fmax(forces->living, 1));
    choose_cells(forces);
    size_t slots = forces->slots, cells = (size_t)forces->columns * forces->rows;
    const struct {
        pop_buffer *buffer;
        size_t bytes;
    } needs[] = {{&forces->nodes, (slots + 1) * sizeof(pop_node)},
                 {&forces->motions, slots * sizeof(pop_motion)},
                 {&forces->forces, slots * sizeof(pop_force)},
                 {&forces->bodies, (slots + POP_LEAF_BODIES) * sizeof(pop_body)},
                 {&forces->groups, (cells + slots / 2 + 1) * sizeof(pop_group)},
                 {&forces->cell_starts, (cells + 1) * sizeof(uint32_t)}};
    pop_status status =
        pop_cell_sort_reserve(&forces->heap, &forces->sort, forces->slots, 1, error);
    for (size_t i = 0; i < sizeof needs / sizeof *needs && !status; i++)
        status = pop_buffer_reserve(&forces->heap, needs[i].buffer, needs[i].bytes, error);
    return status;
}

void pop_forces_free(pop_forces *forces) {
    pop_cell_sort_free(&forces->heap, &forces->sort);
    pop_buffer_free(&forces->heap, &forces->nodes);
    pop_buffer_free(&forces->heap, &forces->motions);
    pop_buffer_free(&forces->heap, &forces->forces);
    pop_buffer_free(&forces->heap, &forces->bodies);
    pop_buffer_free(&forces->heap, &forces->groups);
    pop_buffer_free(&forces->heap, &forces->cell_starts);
}

static void push(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_forces *forces = context;
    POP_CHOOSE_VARIANT(pop_force_loops, forces->sim->isa)->push(forces, first, end);
}

static void pull(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_forces *forces = context;
    POP_CHOOSE_VARIANT(pop_force_loops, forces->sim->isa)->pull(forces, first, end);
}

static void move(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_forces *forces = context;
    POP_CHOOSE_VARIANT(pop_move_loops, forces->sim->isa)->move(forces, first, end);
}

void pop_forces_iterate(pop_forces *forces) {
    uint32_t workers = pop_sim_workers(forces->sim, 10.0 * forces->living);
    uint32_t cells = forces->columns * forces->rows;
    pop_forces_sort(forces, workers);
    pop_parallel_for(workers, cells, cells / (32 * workers) + 1, push, forces);
    pop_parallel_for(workers, forces->slots, POP_BLOCK_ROWS, pull, forces);
    pop_parallel_for(workers, forces->slots, POP_BLOCK_ROWS, move, forces);
    forces->iteration++;
}

/* The distance from a point within which nineteen nodes in twenty lie, rounded up. */
static float crowd_radius(const pop_forces *forces, float x, float y) {
    enum { BINS = 2048 };
    const pop_node *nodes = forces->nodes.data;
    uint32_t bins[BINS] = {0}, bin = BINS - 1, outside = 0;
    float bin_width = pop_length_of(forces->width, forces->height) / BINS;
    for (uint32_t slot = 0; slot < forces->slots; slot++)
        if (!isnan(nodes[slot].x))
            bins[(int)pop_clamp(pop_length_of(nodes[slot].x - x, nodes[slot].y - y) / bin_width, 0,
                                BINS - 1)]++;
    while (bin > 0 && (outside += bins[bin]) <= forces->living / 20)
        bin--;
    return (float)(bin + 1) * bin_width;
}

void pop_forces_gather_strays(pop_forces *forces) {
    pop_node *nodes = forces->nodes.data;
    double sum_x = 0, sum_y = 0;
    for (uint32_t slot = 0; slot < forces->slots; slot++) {
        if (!isnan(nodes[slot].x)) {
            sum_x += (double)nodes[slot].x / forces->living;
            sum_y += (double)nodes[slot].y / forces->living;
        }
    }
    /* The corners of an evenly filled square lie within 1.2 radii, and stay. */
    float x = (float)sum_x, y = (float)sum_y, near = 1.2f * crowd_radius(forces, x, y);
    float band = near / 10;
    for (pop_node *node = nodes; node < nodes + forces->slots; node++) {
        float distance = pop_length_of(node->x - x, node->y - y);
        if (distance > near) {
            float scale = (near + band * pop_tanh((distance - near) / band)) / distance;
            node->x = pop_clamp(x + (node->x - x) * scale, 0, forces->width);
            node->y = pop_clamp(y + (node->y - y) * scale, 0, forces->height);
        }
    }
}

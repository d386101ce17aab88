#include "space/layout.h"

#include "base/parallel.h"

#include <math.h>
#include <populace/kernel/threefry.h>

/* A node moves by its force times its gain. */
#define FIRST_GAIN 1.0f
#define MIN_GAIN 0.05f
#define MAX_GAIN 50.0f

pop_force pop_layout_draw(const pop_sim *sim, uint64_t purpose, uint64_t key) {
    pop_words stream = pop_threefry20(pop_words_from(purpose), pop_words_from(sim->options.seed));
    pop_words words = pop_threefry20(pop_words_from(key), stream);
    return (pop_force){(float)(words.low >> 8) * 0x1p-24f, (float)(words.high >> 8) * 0x1p-24f};
}

static void choose_cells(pop_forces *forces) {
    double width = forces->width / forces->spacing, height = forces->height / forces->spacing;
    /* A short cutoff or a thin world must not make more cells than nodes. */
    double side = fmax(fmax(forces->springs.cutoff, 2), fmax(width, height) / (forces->living + 1));
    forces->cell_side = (float)side;
    forces->columns = (uint32_t)fmax(ceil(width / side), 1);
    forces->rows = (uint32_t)fmax(ceil(height / side), 1);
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
    } needs[] = {{&forces->nodes, slots * sizeof(pop_node)},
                 {&forces->motions, slots * sizeof(pop_motion)},
                 {&forces->forces, slots * sizeof(pop_force)},
                 {&forces->bodies, slots * sizeof(pop_body)},
                 {&forces->groups, (cells + slots / 2 + 1) * sizeof(pop_group)},
                 {&forces->cell_starts, (cells + 2) * sizeof(uint32_t)}};
    pop_status status = POP_OK;
    for (size_t i = 0; i < sizeof needs / sizeof *needs && !status; i++)
        status = pop_buffer_reserve(&forces->heap, needs[i].buffer, needs[i].bytes, error);
    return status;
}

void pop_forces_free(pop_forces *forces) {
    pop_buffer *buffers[] = {&forces->nodes,  &forces->motions, &forces->forces,
                             &forces->bodies, &forces->groups,  &forces->cell_starts};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        pop_buffer_free(&forces->heap, buffers[i]);
}

static void push(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_forces *forces = context;
    POP_CHOOSE_VARIANT(pop_force_loops, forces->sim->isa)->push(forces, first, end);
}

static void pull(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_forces *forces = context;
    POP_CHOOSE_VARIANT(pop_force_loops, forces->sim->isa)->pull(forces, first, end);
}

static inline float length(float x, float y) {
    return sqrtf(x * x + y * y);
}

static inline float confine(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* Swing is how much the force changed, and traction how much of it held. A node that swings slows
 * down, and one that is pulled steadily speeds up. */
static inline float next_gain(pop_motion last, pop_force force) {
    float swing = length(force.x - last.force_x, force.y - last.force_y);
    float traction = length(force.x + last.force_x, force.y + last.force_y);
    float steadiness = traction / (traction + swing + 1e-30f);
    float gain = confine(last.gain * (0.6f + 0.7f * steadiness), MIN_GAIN, MAX_GAIN);
    return last.gain == 0 ? FIRST_GAIN : gain;
}

static void move(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_forces *forces = context;
    pop_node *nodes = forces->nodes.data;
    pop_motion *motions = forces->motions.data;
    float width = forces->width, height = forces->height, longest = (width + height) / 50;
    for (uint32_t slot = first; slot < end; slot++) {
        pop_node *node = &nodes[slot];
        if (isnan(node->x))
            continue;
        pop_force force = ((const pop_force *)forces->forces.data)[slot];
        float gain = next_gain(motions[slot], force);
        float scale =
            confine(longest / (length(force.x, force.y) + 1e-30f), 0, gain * forces->spacing);
        node->x = confine(node->x + scale * force.x, 0, width);
        node->y = confine(node->y + scale * force.y, 0, height);
        motions[slot] = (pop_motion){force.x, force.y, gain};
    }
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

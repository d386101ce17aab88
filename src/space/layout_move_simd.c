/* The last part of a layout's iteration. It has no branches, so that it vectorises. */
#include "space/layout.h"

#include <populace/kernel/maths.h>

/* A node moves by its force times its gain. */
#define FIRST_GAIN 1.0f
#define MIN_GAIN 0.05f
#define MAX_GAIN 50.0f

/* Swing is how much the force changed, and traction how much of it held. A node that swings slows
 * down, and one that is pulled steadily speeds up. */
static inline float next_gain(pop_motion last, float force_x, float force_y) {
    float swing = pop_length_of(force_x - last.force_x, force_y - last.force_y);
    float traction = pop_length_of(force_x + last.force_x, force_y + last.force_y);
    float steadiness = traction / (traction + swing + 1e-30f);
    float gain = pop_clamp(last.gain * (0.6f + 0.7f * steadiness), MIN_GAIN, MAX_GAIN);
    return pop__select(last.gain == 0, FIRST_GAIN, gain);
}

/* A wall takes up its share of a force, which would else pass for a steady pull along it. */
static inline float unless_blocked(float force, float position, float low, float high) {
    return pop__select(((force < 0) & (position <= low)) | ((force >= 0) & (position >= high)), 0,
                       force);
}

static void move(const pop_forces *forces, uint32_t first, uint32_t end) {
    pop_node *restrict nodes = (pop_node *)forces->nodes.data + first;
    pop_motion *restrict motions = (pop_motion *)forces->motions.data + first;
    const pop_force *restrict pulls = (const pop_force *)forces->forces.data + first;
    const float width = forces->width, height = forces->height, spacing = forces->spacing;
    const float longest = (width + height) / 50,
                deepest = fminf(spacing, fminf(width, height)) / 20;
    for (size_t i = 0, count = end - first; i < count; i++) {
        const float x = nodes[i].x, y = nodes[i].y, degree = nodes[i].degree;
        const pop_motion last = {motions[i].force_x, motions[i].force_y, motions[i].gain};
        /* Not if it is retired, or under constants so large that they overflow. */
        const bool moves = !isnan(x) & (pop_length_of(pulls[i].x, pulls[i].y) < 1e18f);
        /* Each slot meets the walls at a depth of its own. Nodes that were exactly in line on one,
         * or together in a corner, could never push each other out of it. */
        const float inset =
            deepest * (float)(int32_t)((first + (uint32_t)i) * 0x9E3779B9u >> 8) * 0x1p-24f;
        const float force_x = unless_blocked(pulls[i].x, x, inset, width - inset);
        const float force_y = unless_blocked(pulls[i].y, y, inset, height - inset);
        const float gain = next_gain(last, force_x, force_y);
        const float scale =
            pop_clamp(longest / (pop_length_of(force_x, force_y) + 1e-30f), 0, gain * spacing);
        nodes[i].x = pop__select(moves, pop_clamp(x + scale * force_x, inset, width - inset), x);
        nodes[i].y = pop__select(moves, pop_clamp(y + scale * force_y, inset, height - inset), y);
        nodes[i].degree = degree;
        motions[i].force_x = pop__select(moves, force_x, last.force_x);
        motions[i].force_y = pop__select(moves, force_y, last.force_y);
        motions[i].gain = pop__select(moves, gain, last.gain);
    }
}

const pop_move_loops POP_VARIANT(pop_move_loops) = {move};

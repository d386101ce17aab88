#include "view/bounds.h"

#include <math.h>

static pop_rect with_point(pop_rect box, float x, float y) {
    return (pop_rect){x < box.x0 ? x : box.x0, y < box.y0 ? y : box.y0, x > box.x1 ? x : box.x1,
                      y > box.y1 ? y : box.y1};
}

static pop_rect with_agents(pop_rect box, const pop_agent_layer *agents) {
    const float *xs = agents->x, *ys = agents->y;
    float x0 = box.x0, y0 = box.y0, x1 = box.x1, y1 = box.y1;
#pragma omp simd reduction(min : x0, y0) reduction(max : x1, y1)
    for (size_t slot = 0; slot < agents->slots; slot++) {
        const float x = xs[slot], y = ys[slot];
        const bool placed = (fabsf(x) < INFINITY) & (fabsf(y) < INFINITY);
        x0 = (placed & (x < x0)) ? x : x0;
        y0 = (placed & (y < y0)) ? y : y0;
        x1 = (placed & (x > x1)) ? x : x1;
        y1 = (placed & (y > y1)) ? y : y1;
    }
    return (pop_rect){x0, y0, x1, y1};
}

pop_rect pop_snapshot_bounds(const pop_snapshot *snapshot) {
    pop_rect box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    bool spatial = snapshot->grid_layer_count > 0;
    for (uint32_t i = 0; i < snapshot->agent_layer_count; i++) {
        const pop_agent_layer *agents = &snapshot->agent_layers[i];
        box = with_agents(box, agents);
        spatial |= agents->spatial;
    }
    if (spatial || !(box.x1 > box.x0 || box.y1 > box.y0))
        box = with_point(with_point(box, 0, 0), snapshot->width, snapshot->height);
    return box;
}

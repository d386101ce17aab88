#include "view/bounds.h"

#include <math.h>
#include <sys/param.h>

enum { WIDE = 128 };

static pop_rect with_point(pop_rect box, float x, float y) {
    return (pop_rect){x < box.x0 ? x : box.x0, y < box.y0 ? y : box.y0, x > box.x1 ? x : box.x1,
                      y > box.y1 ? y : box.y1};
}

typedef struct {
    float x0[WIDE], y0[WIDE], x1[WIDE], y1[WIDE];
} boxes;

static inline void stretch(boxes *each, const float *xs, const float *ys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float x = xs[i], y = ys[i];
        const bool placed = (fabsf(x) < INFINITY) & (fabsf(y) < INFINITY);
        each->x0[i] = (placed & (x < each->x0[i])) ? x : each->x0[i];
        each->y0[i] = (placed & (y < each->y0[i])) ? y : each->y0[i];
        each->x1[i] = (placed & (x > each->x1[i])) ? x : each->x1[i];
        each->y1[i] = (placed & (y > each->y1[i])) ? y : each->y1[i];
    }
}

/* Many boxes side by side, since compilers will not reorder one running minimum of floats. */
static pop_rect with_agents(pop_rect box, const pop_agent_layer *agents) {
    boxes each;
    for (size_t i = 0; i < WIDE; i++) {
        each.x0[i] = each.y0[i] = INFINITY;
        each.x1[i] = each.y1[i] = -INFINITY;
    }
    for (size_t slot = 0; slot < agents->slots; slot += WIDE)
        stretch(&each, agents->x + slot, agents->y + slot, MIN(agents->slots - slot, WIDE));
    for (size_t i = 0; i < WIDE; i++)
        if (each.x0[i] <= each.x1[i])
            box = with_point(with_point(box, each.x0[i], each.y0[i]), each.x1[i], each.y1[i]);
    return box;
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

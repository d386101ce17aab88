#include "view/bounds.h"

#include <math.h>

static pop_rect with_point(pop_rect box, float x, float y) {
    return (pop_rect){x < box.x0 ? x : box.x0, y < box.y0 ? y : box.y0, x > box.x1 ? x : box.x1,
                      y > box.y1 ? y : box.y1};
}

pop_rect pop_snapshot_bounds(const pop_snapshot *snapshot) {
    pop_rect box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    bool spatial = snapshot->grid_layer_count > 0;
    for (uint32_t i = 0; i < snapshot->agent_layer_count; i++) {
        const pop_agent_layer *agents = &snapshot->agent_layers[i];
        for (uint32_t slot = 0; slot < agents->slots; slot++)
            if (isfinite(agents->x[slot]) && isfinite(agents->y[slot]))
                box = with_point(box, agents->x[slot], agents->y[slot]);
        spatial |= agents->spatial;
    }
    if (spatial || !(box.x1 > box.x0 || box.y1 > box.y0))
        box = with_point(with_point(box, 0, 0), snapshot->width, snapshot->height);
    return box;
}

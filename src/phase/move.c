#include "space/plane_device.h"

void pop_move_agents(pop_sim *sim, pop_population population, const uint32_t *slots,
                     const float *dx, const float *dy, uint32_t count) {
    pop_residents on;
    if (!pop_residents_find(sim, population.part, &on) ||
        (sim->device && pop_device_move(&on, slots, dx, dy, count)))
        return;
    for (uint32_t i = 0; i < count && !pop_failed(sim); i++) {
        uint32_t slot = slots ? slots[i] : i;
        if (!slots && slot < on.table->view->rows && !pop_alive(sim, population, slot))
            continue;
        float x = pop_land(on.across, pop_get_real(sim, on.x, slot) + dx[i]);
        float y = pop_land(on.down, pop_get_real(sim, on.y, slot) + dy[i]);
        if (!pop_failed(sim) && !pop_residents_may_stand(&on, x, y))
            pop_residents_refuse_place(&on, slot, x, y);
        pop_set_real(sim, on.x, slot, x);
        pop_set_real(sim, on.y, slot, y);
    }
}

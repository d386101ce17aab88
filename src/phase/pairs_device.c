/* The host sorts, and the device has each agent meet its neighbours. */
#include "phase/on_device.h"
#include "phase/pairs.h"

/* One entry more than `count`, which every array has room for. */
static pop_address post(pop_sim *sim, const pop_buffer *array, size_t count, size_t width) {
    return pop_device_address(pop_device_post(sim, array, array->data, (count + 1) * width));
}

void pop_device_run_pairs(pop_pass *pass, uint32_t part, pop_fault_reporter *report,
                          const pop_sorted *own, const pop_sorted *others) {
    pop_sim *sim = pass->sim;
    const pop_table *met = pop_sim_table(sim, pass->kernel->pairs->others);
    pop_strips sorted[2] = {{.count = own->strips.count}, others->strips}, *second = &sorted[1];
    sorted[0].slots = post(sim, &own->slots, own->strips.count, sizeof(uint32_t));
    second->slots = post(sim, &others->slots, second->count, sizeof(uint32_t));
    second->tops = post(sim, &others->tops, second->strip_count, sizeof(float));
    second->starts = post(sim, &others->starts, second->strip_count, sizeof(uint32_t));
    for (uint32_t lane = 0; lane < met->lane_count; lane++) {
        second->lanes[lane] =
            post(sim, &others->lanes[lane], second->count, pop_sorted_width(met, lane));
        if (others->strips.lanes[lane] == others->strips.x)
            second->x = second->lanes[lane];
    }
    uint64_t address = pop_device_post(sim, pass->kernel->pairs, sorted, sizeof sorted);
    pop_device_enter(sim, pass->kernel->table, &pass->frame);
    pop_device_run(sim, part, &pass->frame, report,
                   (pop_launch){.items = own->strips.count, POP_NUMBERS(address)});
}

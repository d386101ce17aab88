#include "phase/on_device.h"
#include "phase/pairs.h"
#include "space/plane_device.h"

void pop_device_run_pairs(pop_pass *pass, uint32_t part, pop_fault_reporter *report) {
    pop_pairing pairing;
    if (!pop_pairing_find(pass, part, &pairing))
        return;
    bool meets_itself = pairing.own.table == pairing.others.table;
    uint64_t own = pop_device_sort_residents(
        &pairing.own, pop_pairing_scale(&pairing.own, pairing.radius), meets_itself);
    uint64_t others =
        meets_itself
            ? own
            : pop_device_sort_residents(&pairing.others,
                                        pop_pairing_scale(&pairing.others, pairing.radius), true);
    pop_device_enter(pass->sim, pass->kernel->table, &pass->frame);
    pop_device_run(pass->sim, part, &pass->frame, report,
                   (pop_launch){.items = pairing.own.table->view->live, POP_NUMBERS(own, others)});
}

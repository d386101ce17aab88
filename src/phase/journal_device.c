/* A device's memory cannot grow during a launch. So a pass is first rehearsed: it reports its
 * events and stores nothing, and can be repeated with more room. */
#include "phase/journal.h"
#include "phase/on_device.h"
#include "store/memo.h"

#include <populace/kernel/declare_log.h>

enum { ROWS_AT_ONCE = 1 << 22, LEAST_BYTES = 1 << 16 };

/* Returns the number of words that the events take. */
static uint32_t rehearse(pop_sim *sim, uint32_t kernel, pop_frame *frame, uint32_t rows,
                         pop_fault_reporter *report, pop_region *region) {
    pop__journal_head head = {0, 0};
    do {
        size_t bytes = sizeof head + (size_t)head.used * sizeof(int64_t) + LEAST_BYTES;
        frame->journal = pop_device_address(pop_device_reserve(sim, region, bytes));
        uint64_t room = (region->bytes - sizeof head) / sizeof(int64_t);
        head = (pop__journal_head){0, room < POP_MAX_ROWS ? (uint32_t)room : POP_MAX_ROWS};
        pop_device_upload(sim, region->address, &head, sizeof head);
        pop_device_run(sim, kernel, frame, report, (pop_launch){.items = rows});
        pop_device_download(sim, &head, region->address, sizeof head);
        if (head.used >= POP_MAX_ROWS)
            pop_sim_fail(sim, POP_ENOMEM, "a pass has too many events for the device");
    } while (head.used > head.room && !pop_failed(sim));
    return pop_failed(sim) ? 0 : head.used;
}

void pop_device_report_events(pop_sim *sim, uint32_t kernel, pop_frame frame,
                              pop_fault_reporter *report) {
    static const pop_memo_kind kind = {sizeof(pop_region), 0};
    pop_region *region = pop_sim_memo(sim, &kind, 0);
    uint32_t rows = sim->head.views[pop_sim_part(sim, kernel)->kernel.table].rows;
    for (; frame.first_row < rows && !pop_failed(sim); frame.first_row += ROWS_AT_ONCE) {
        uint32_t rest = rows - frame.first_row;
        uint32_t words = rehearse(sim, kernel, &frame, rest < ROWS_AT_ONCE ? rest : ROWS_AT_ONCE,
                                  report, region);
        pop_journal journal = {0};
        size_t bytes = words * sizeof(int64_t);
        journal.out_of_memory = words && !pop_bytes_extend(&journal.records, bytes);
        if (journal.records.size)
            pop_device_download(sim, journal.records.data,
                                region->address + sizeof(pop__journal_head), bytes);
        pop_journals_deliver(sim, &journal, 1);
    }
}

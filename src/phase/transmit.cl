#include "phase/transmit_shared.h"

/* OpenCL 1.2 has no 64-bit minimum, so the race is run twice: for the times, then for the sources.
 * Both arrays hold complements, which makes zero mean none. */
POP_DEVICE_KERNEL(run_race, pop_race given, ulong rows, ulong alive, ulong times, ulong sources,
                  ulong second, ulong ticket) {
    const pop_race *race = &given;
    uint source = POP_ITEM;
    if (source >= rows || !POP_IS_ALIVE(alive, source) ||
        POP_RACE(uchar, states)[source] != race->from)
        return;
    pop__span span = POP_RACE(pop__span, spans)[source];
    pop_words key = pop_race_source_key(heap, race, source);
    for (uint nth = 0; nth < span.count; nth++) {
        uint target = POP_RACE(uint, neighbors)[span.start + nth];
        if (POP_RACE(uchar, states)[target] != race->to || (second && !POP_ARRAY(uint, times)[target]))
            continue;
        uint edge = race->weights ? POP_RACE(uint, halves)[span.start + nth] / 2 : 0;
        uint time = pop_race_time(heap, race, source, target, edge, pop_race_bits(key, nth));
        if (time == POP_RACE_INVALID)
            pop_record_fault(heap, ticket, POP_FAULT_ARGUMENT, source);
        else if (!second && time < POP_RACE_TOO_LATE)
            atomic_max(POP_ARRAY(uint, times) + target, ~time);
        else if (second && ~time == POP_ARRAY(uint, times)[target])
            atomic_max(POP_ARRAY(uint, sources) + target, ~source);
    }
}

POP_DEVICE_KERNEL(settle_race, pop_race given, ulong rows, ulong times, ulong sources) {
    if (POP_ITEM >= rows || !POP_ARRAY(uint, times)[POP_ITEM])
        return;
    pop_race_infect(heap, &given, POP_ITEM, ~POP_ARRAY(uint, sources)[POP_ITEM]);
    POP_ARRAY(uint, times)[POP_ITEM] = POP_ARRAY(uint, sources)[POP_ITEM] = 0;
}

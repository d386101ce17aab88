#include "phase/doses_shared.h"
#include "phase/selection_shared.h"

POP_DEVICE_KERNEL(find_amounts, pop_row_test sources, ulong matching, ulong is_signed,
                  ulong amounts) {
    if (POP_ITEM >= sources.rows)
        return;
    uint spare_bits = is_signed ? 64 - 8 * sources.size : 0;
    long whole = (long)(pop_load_bits(heap + sources.lane, sources.size, POP_ITEM) << spare_bits) >>
                 spare_bits;
    POP_ARRAY(float, amounts)
    [POP_ITEM] = (float)(matching ? (long)(whole == (long)sources.value) : whole);
}

POP_DEVICE_KERNEL(serve_doses, pop_row_test askers, ulong spans, ulong neighbors, ulong halves,
                  ulong amounts, ulong weights, ulong picking, ulong key, ulong results,
                  ulong ticket) {
    if (!pop_row_passes(heap, askers, POP_ITEM))
        return;
    pop_dose_rows rows = {POP_ARRAY(pop__span, spans), POP_ARRAY(uint, neighbors),
                          POP_ARRAY(uint, halves),     POP_ARRAY(float, amounts),
                          POP_ARRAY(float, weights),   weights != 0};
    bool valid;
    POP_ARRAY(uint, results)
    [POP_ITEM] = pop_dose_result(rows, POP_ITEM, picking, pop_words_from(key),
                                 pop_row_key(heap, askers, POP_ITEM), &valid);
    if (!valid)
        pop_record_fault(heap, ticket, POP_FAULT_ARGUMENT, POP_ITEM);
}

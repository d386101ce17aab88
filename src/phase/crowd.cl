#include "phase/crowd_shared.h"
#include "phase/selection_shared.h"

POP_DEVICE_KERNEL(count_per_place, pop_crowd_test crowd, ulong counts) {
    uint place = pop_crowd_place(heap, crowd, POP_ITEM);
    if (place != POP_NONE)
        atomic_inc(POP_ARRAY(uint, counts) + place);
}

POP_DEVICE_KERNEL(count_mates, pop_meeting both, ulong one_table, ulong totals, ulong counts) {
    if (POP_ITEM >= both.askers.agents.rows)
        return;
    uint place = pop_crowd_place(heap, both.askers, POP_ITEM);
    uint total = place == POP_NONE ? 0 : POP_ARRAY(uint, totals)[place];
    POP_ARRAY(uint, counts)
    [POP_ITEM] =
        total - (total && one_table && pop_crowd_place(heap, both.crowd, POP_ITEM) == place);
}

POP_INLINE uint own_priority(__global uchar *heap, pop_crowd_test crowd, ulong key) {
    return pop_priority(pop_words_from(key), pop_row_key(heap, crowd.agents, POP_ITEM));
}

POP_DEVICE_KERNEL(raise_priorities, pop_crowd_test crowd, ulong key, ulong highest) {
    uint place = pop_crowd_place(heap, crowd, POP_ITEM);
    if (place != POP_NONE)
        atomic_max(POP_ARRAY(uint, highest) + place, own_priority(heap, crowd, key));
}

/* As an int, POP_NONE is below every slot. */
POP_DEVICE_KERNEL(pick_winners, pop_crowd_test crowd, ulong key, ulong highest, ulong winners) {
    uint place = pop_crowd_place(heap, crowd, POP_ITEM);
    if (place != POP_NONE && POP_ARRAY(uint, highest)[place] == own_priority(heap, crowd, key))
        atomic_max(POP_ARRAY(int, winners) + place, (int)POP_ITEM);
}

POP_DEVICE_KERNEL(mark_winners, pop_crowd_test crowd, ulong winners, ulong mask) {
    uint place = pop_crowd_place(heap, crowd, POP_ITEM);
    if (POP_ITEM < crowd.agents.rows)
        heap[mask + POP_ITEM] = place != POP_NONE && POP_ARRAY(uint, winners)[place] == POP_ITEM;
}

POP_DEVICE_KERNEL(list_priorities, pop_crowd_test crowd, ulong key, ulong priorities, ulong slots) {
    if (POP_ITEM >= crowd.agents.rows)
        return;
    POP_ARRAY(uint, priorities)[POP_ITEM] = own_priority(heap, crowd, key);
    POP_ARRAY(uint, slots)[POP_ITEM] = POP_ITEM;
}

POP_DEVICE_KERNEL(list_places, pop_crowd_test crowd, ulong listed, ulong places, ulong slots) {
    if (POP_ITEM >= crowd.agents.rows)
        return;
    uint slot = listed ? POP_ARRAY(uint, slots)[POP_ITEM] : POP_ITEM;
    POP_ARRAY(uint, places)[POP_ITEM] = min(pop_crowd_place(heap, crowd, slot), crowd.places.rows);
    POP_ARRAY(uint, slots)[POP_ITEM] = slot;
}

typedef struct {
    uint start, end;
} run;

POP_DEVICE_KERNEL(find_runs, pop_crowd_test crowd, ulong places, ulong runs) {
    uint at = POP_ITEM, place = at < crowd.agents.rows ? POP_ARRAY(uint, places)[at] : POP_NONE;
    if (place >= crowd.places.rows)
        return;
    if (at == 0 || POP_ARRAY(uint, places)[at - 1] != place)
        POP_ARRAY(run, runs)[place].start = at;
    if (at + 1 == crowd.agents.rows || POP_ARRAY(uint, places)[at + 1] != place)
        POP_ARRAY(run, runs)[place].end = at + 1;
}

POP_DEVICE_KERNEL(pick_mates, pop_meeting both, ulong one_table, ulong key, ulong slots, ulong runs,
                  ulong mates) {
    if (!pop_row_passes(heap, both.askers.agents, POP_ITEM))
        return;
    uint place = pop_crowd_place(heap, both.askers, POP_ITEM), mate = POP_NONE;
    if (place != POP_NONE) {
        run here = POP_ARRAY(run, runs)[place];
        bool among = one_table && pop_crowd_place(heap, both.crowd, POP_ITEM) == place;
        mate = pop_pick_mate(pop_words_from(key), pop_row_key(heap, both.askers.agents, POP_ITEM),
                             POP_ARRAY(uint, slots) + here.start, here.end - here.start,
                             among ? POP_ITEM : POP_NONE);
    }
    POP_ARRAY(uint, mates)[POP_ITEM] = mate;
}

POP_DEVICE_KERNEL(pair_off, pop_crowd_test crowd, ulong places, ulong slots, ulong runs,
                  ulong other_slots, ulong other_runs, ulong result, ulong is_mask) {
    if (POP_ITEM >= crowd.agents.rows)
        return;
    uint place = POP_ARRAY(uint, places)[POP_ITEM], slot = POP_ARRAY(uint, slots)[POP_ITEM],
         partner = POP_NONE;
    if (place < crowd.places.rows) {
        run others = POP_ARRAY(run, other_runs)[place];
        uint at = others.start + (POP_ITEM - POP_ARRAY(run, runs)[place].start);
        partner = at < others.end ? POP_ARRAY(uint, other_slots)[at] : POP_NONE;
    }
    if (is_mask)
        heap[result + slot] = partner != POP_NONE;
    else
        POP_ARRAY(uint, result)[slot] = partner;
}

#include "space/plane_index.h"

/* Within a bin positions are in no order, but the first and last lie in the outermost bins. */
static pop_buckets choose_buckets(const float *positions, pop__run run, float side, size_t entry) {
    pop_buckets buckets = {.per_unit = 1 / (double)side, .entry = entry};
    while (run.first < run.end) {
        buckets.first = floor((double)positions[run.first] * buckets.per_unit);
        const double last = (double)positions[run.end - 1] * buckets.per_unit - buckets.first;
        if (last < run.end - run.first) {
            buckets.count = (uint32_t)last + 1;
            break;
        }
        buckets.per_unit /= 2;
        buckets.coarse = true;
    }
    return buckets;
}

static void find_starts(const float *positions, pop__run run, pop_buckets buckets,
                        uint32_t *starts) {
    for (size_t bucket = 0; bucket <= buckets.count; bucket++)
        starts[bucket] = run.end;
    for (uint32_t place = run.end; place-- > run.first;)
        starts[(uint32_t)((double)positions[place] * buckets.per_unit - buckets.first)] = place;
    for (uint32_t bucket = buckets.count, next = run.end; bucket--;)
        starts[bucket] = next = starts[bucket] < next ? starts[bucket] : next;
}

bool pop_plane_index_build(pop_sim *sim, const pop_strips *strips, pop_plane_index *index) {
    const size_t sets = (size_t)strips->strip_count + 1;
    if (!pop_sim_reserve(sim, &index->buckets, sets * sizeof(pop_buckets)) ||
        !pop_sim_reserve(sim, &index->starts, (strips->count + 2 * sets) * sizeof(uint32_t)))
        return false;
    const uint32_t *strip_starts = strips->starts;
    for (size_t nth = 0, entry = 0; nth < sets; nth++) {
        const bool is_strip = nth < strips->strip_count;
        const float *positions = is_strip ? strips->x : strips->tops;
        const pop__run run = is_strip ? (pop__run){strip_starts[nth], strip_starts[nth + 1]}
                                      : (pop__run){0, strips->strip_count};
        const pop_buckets buckets = ((pop_buckets *)index->buckets.data)[nth] = choose_buckets(
            positions, run, is_strip ? strips->bin_width : strips->strip_height, entry);
        find_starts(positions, run, buckets, (uint32_t *)index->starts.data + entry);
        entry += (size_t)buckets.count + 1;
    }
    return true;
}

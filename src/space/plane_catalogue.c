#include "space/plane_catalogue.h"

#include "store/memo.h"

enum { CROWD = 128, QUERY_KEY = 0xFF };

static const pop_memo_kind catalogues = POP_MEMO_KIND(pop_catalogue, keeper);

static bool admit_readers(POP_UNUSED pop_keeper *keeper, POP_UNUSED uint32_t row,
                          bool for_writing) {
    return !for_writing;
}

static bool keeps(const pop_catalogue *known, pop_lane lane) {
    return pop_table_is_kept_by(known->residents.table, lane.index, &known->keeper);
}

/* Whether many agents have a crowd within a square as high as a strip. */
static bool is_crowded(const pop_strips *strips) {
    const float *x = strips->x;
    const uint32_t *starts = strips->starts;
    uint32_t crowded = 0;
    for (uint32_t strip = 0; strip < strips->strip_count; strip++)
        for (uint32_t place = starts[strip] + CROWD; place < starts[strip + 1]; place++)
            crowded += x[place] - x[place - CROWD] < strips->strip_height;
    return crowded > strips->count / 16;
}

/* Whether so few squares cover the box that is_crowded would hold however they shared the agents.
 */
static bool must_be_crowded(pop__box box, uint32_t count, int scale) {
    const double squares = (ldexp((double)box.right - (double)box.left, -scale) + 2) *
                           (ldexp((double)box.bottom - (double)box.top, -scale) + 2);
    return count - CROWD * squares > count / 16.0;
}

static bool sort_to_suit(const pop_residents *residents, pop_sorted *sorted) {
    for (int scale = pop_residents_even_scale(residents);
         pop_sorted_rebuild(residents, sorted, scale);) {
        if (scale <= POP_FINEST_SCALE || !is_crowded(&sorted->strips))
            return true;
        const pop__box box = pop_box_around(sorted->sort.points.data, sorted->strips.count);
        do
            scale -= 2;
        while (scale > POP_FINEST_SCALE && must_be_crowded(box, sorted->strips.count, scale));
    }
    return false;
}

const pop_catalogue *pop_catalogue_of(pop_sim *sim, pop_population population) {
    pop_catalogue *known = pop_failed(sim) ? NULL : pop_sim_memo(sim, &catalogues, population.part);
    if (!known)
        return NULL;
    pop_residents *residents = &known->residents;
    if (known->sorted && keeps(known, residents->x) && keeps(known, residents->y))
        return known;
    known->keeper.admit = admit_readers;
    if (!pop_residents_find(sim, population.part, residents) ||
        !(known->sorted = pop_sorted_memo(sim, population.part, QUERY_KEY)) ||
        !(pop_sorted_is_current(residents, known->sorted) ||
          (sort_to_suit(residents, known->sorted) &&
           pop_plane_index_build(sim, &known->sorted->strips, &known->index))))
        return NULL;
    if (!sim->options.plain) {
        pop_table_send_away(sim, residents->table, residents->x.index, &known->keeper);
        pop_table_send_away(sim, residents->table, residents->y.index, &known->keeper);
    }
    return known;
}

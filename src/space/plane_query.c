/* Queries from serial code. They share one sort for each population, whose strips suit how crowded
 * it is, so any mix of radii costs one sort. */
#include "space/plane.h"

#include "space/plane_nearest.h"
#include "store/lanes.h"
#include "store/memo.h"
#include "store/phase_times.h"

enum { CROWD = 128, QUERY_KEY = 0xFF };

/* Reading every block's stamps for each query would cost more than the query. So the positions are
 * lent to a keeper that changes nothing: while it has them, nobody has touched them. */
typedef struct {
    pop_keeper keeper;
    pop_residents residents;
    pop_sorted *sorted;
} catalogue;

typedef struct {
    pop_buffer items;
    size_t count;
    float usual_squared; /**< of the farthest of the nearest, in recent queries */
} answer;

static const pop_memo_kind catalogues = {sizeof(catalogue), 0},
                           answers = POP_MEMO_KIND(answer, count);

static bool admit_readers(POP_UNUSED pop_keeper *keeper, POP_UNUSED uint32_t row,
                          bool for_writing) {
    return !for_writing;
}

static bool keeps(const catalogue *known, pop_lane lane) {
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

static bool sort_to_suit(const pop_residents *residents, pop_sorted *sorted) {
    for (int scale = pop_residents_even_scale(residents);
         pop_sorted_rebuild(residents, sorted, scale); scale -= 2)
        if (scale <= POP_FINEST_SCALE || !is_crowded(&sorted->strips))
            return true;
    return false;
}

static const catalogue *catalogue_of(pop_sim *sim, pop_population population) {
    catalogue *known = pop_failed(sim) ? NULL : pop_sim_memo(sim, &catalogues, population.part);
    if (!known)
        return NULL;
    pop_residents *residents = &known->residents;
    if (known->sorted && keeps(known, residents->x) && keeps(known, residents->y))
        return known;
    known->keeper.admit = admit_readers;
    if (!pop_residents_find(sim, population.part, residents) ||
        !(known->sorted = pop_sorted_memo(sim, population.part, QUERY_KEY)) ||
        !(pop_sorted_is_current(residents, known->sorted) ||
          sort_to_suit(residents, known->sorted)))
        return NULL;
    if (!sim->options.plain) {
        pop_table_send_away(sim, residents->table, residents->x.index, &known->keeper);
        pop_table_send_away(sim, residents->table, residents->y.index, &known->keeper);
    }
    return known;
}

typedef struct {
    const catalogue *among;
    answer *found;
    float x, y;
    uint32_t from;
    uint32_t skip_first, skip_count; /**< slots to leave out */
} query;

static bool start(query *asked, pop_sim *sim, pop_population among, float radius) {
    *asked = (query){.from = POP_NONE};
    if (!(radius >= 0))
        pop_sim_fail(sim, POP_EMODEL, "a query's radius is %g; it must be 0 or more",
                     (double)radius);
    if (!(asked->among = catalogue_of(sim, among)) ||
        !(asked->found = pop_sim_memo(sim, &answers, 0)))
        return false;
    asked->found->count = 0;
    return true;
}

static bool centre_on_point(query *asked, float x, float y) {
    asked->x = x;
    asked->y = y;
    return pop_residents_may_stand(&asked->among->residents, x, y) ||
           pop_residents_refuse_place(&asked->among->residents, POP_NONE, x, y);
}

static bool centre_on_agent(query *asked, const catalogue *own, uint32_t slot) {
    if (!own || !pop_table_expect_row(own->residents.sim, own->residents.table, slot))
        return false;
    const pop__view *view = own->residents.table->view;
    asked->x = ((const float *)view->lanes[own->residents.x.index])[slot];
    asked->y = ((const float *)view->lanes[own->residents.y.index])[slot];
    asked->from = asked->skip_first = slot;
    asked->skip_count = own == asked->among;
    return true;
}

/* False also if it would have to look at more than `patience` agents. */
static bool append_within(const query *shared, float radius, uint32_t patience) {
    const query asked = *shared;
    const pop_residents residents = asked.among->residents;
    const pop_strips *strips = &asked.among->sorted->strips;
    const float *x = strips->x, *y = strips->y;
    const uint32_t *slots = strips->slots;
    pop__search search = pop__search_near(strips, residents.across, residents.down,
                                          (pop__box){asked.x, asked.x, asked.y, asked.y}, radius);
    while (pop__search_on(&search, NULL, strips)) {
        if (__builtin_sub_overflow(patience, search.places.end - search.places.first, &patience))
            return false;
        size_t count = asked.found->count;
        size_t bytes = (count + search.places.end - search.places.first) * sizeof(pop_neighbor);
        if (bytes > asked.found->items.bytes &&
            !pop_sim_reserve(residents.sim, &asked.found->items, bytes + bytes / 2))
            return false;
        pop_neighbor *items = asked.found->items.data;
        for (uint32_t place = search.places.first; place < search.places.end; place++) {
            float dx = pop_displacement(residents.across, asked.x, x[place]);
            float dy = pop_displacement(residents.down, asked.y, y[place]),
                  squared = dx * dx + dy * dy;
            items[count] = (pop_neighbor){asked.from, slots[place], dx, dy, squared};
            count += (squared <= radius * radius) &
                     (slots[place] - asked.skip_first >= asked.skip_count);
        }
        asked.found->count = count;
    }
    return true;
}

/* A search by radius has no branches to mispredict, and if it finds enough they are the nearest. */
static bool guess_nearest(const query *asked, uint32_t wanted) {
    answer *found = asked->found;
    if (wanted > POP_FEW_NEIGHBORS / 4 || asked->among->residents.sim->options.plain ||
        !append_within(asked, sqrtf(2.2f * found->usual_squared), 4 * POP_FEW_NEIGHBORS) ||
        found->count < wanted || found->count > POP_FEW_NEIGHBORS)
        return false;
    pop_nearest_order(found->items.data, (uint32_t)found->count);
    found->count = wanted;
    return true;
}

static bool find_nearest(const query *asked, uint32_t count) {
    const pop_residents *residents = &asked->among->residents;
    const pop_strips *strips = &asked->among->sorted->strips;
    uint32_t others = strips->count - asked->skip_count, wanted = count < others ? count : others;
    if (!wanted)
        return true;
    if (!pop_sim_reserve(residents->sim, &asked->found->items, wanted * sizeof(pop_neighbor)))
        return false;
    pop_nearest_search search = {.strips = strips,
                                 .across = residents->across,
                                 .down = residents->down,
                                 .x = asked->x,
                                 .y = asked->y,
                                 .from = asked->from,
                                 .skipped = asked->skip_count ? asked->skip_first : POP_NONE,
                                 .wanted = wanted};
    answer *found = asked->found;
    if (!guess_nearest(asked, wanted))
        found->count = pop_nearest_find(&search, found->items.data);
    float farthest = ((const pop_neighbor *)found->items.data)[wanted - 1].squared;
    found->usual_squared += (fminf(farthest, 0x1p100f) - found->usual_squared) / 16;
    return !pop_failed(residents->sim);
}

static pop_nearby result(const query *asked, bool succeeded) {
    return succeeded ? (pop_nearby){asked->found->items.data, asked->found->count}
                     : (pop_nearby){0};
}

pop_nearby pop_near_point(pop_sim *sim, float x, float y, pop_population among, float radius) {
    query asked;
    return result(&asked, start(&asked, sim, among, radius) && centre_on_point(&asked, x, y) &&
                              append_within(&asked, radius, UINT32_MAX));
}

pop_nearby pop_near_agent(pop_sim *sim, pop_population population, uint32_t slot,
                          pop_population among, float radius) {
    query asked;
    return result(&asked, start(&asked, sim, among, radius) &&
                              centre_on_agent(&asked, catalogue_of(sim, population), slot) &&
                              append_within(&asked, radius, UINT32_MAX));
}

pop_nearby pop_nearest_to_point(pop_sim *sim, float x, float y, pop_population among,
                                uint32_t count) {
    query asked;
    return result(&asked, start(&asked, sim, among, 0) && centre_on_point(&asked, x, y) &&
                              find_nearest(&asked, count));
}

pop_nearby pop_nearest_to_agent(pop_sim *sim, pop_population population, uint32_t slot,
                                pop_population among, uint32_t count) {
    query asked;
    return result(&asked, start(&asked, sim, among, 0) &&
                              centre_on_agent(&asked, catalogue_of(sim, population), slot) &&
                              find_nearest(&asked, count));
}

pop_nearby pop_pairs_within(pop_sim *sim, pop_population population, pop_population among,
                            float radius) {
    POP_TIME_PHASE(sim, "pairs_within");
    query asked;
    const catalogue *own = start(&asked, sim, among, radius) ? catalogue_of(sim, population) : NULL;
    for (uint32_t slot = 0; own && slot < pop_slots(sim, population); slot++) {
        if (!pop_alive(sim, population, slot))
            continue;
        centre_on_agent(&asked, own, slot);
        asked.skip_first = 0;
        asked.skip_count = own == asked.among ? slot + 1 : 0;
        append_within(&asked, radius, UINT32_MAX);
    }
    return result(&asked, own && !pop_failed(sim));
}

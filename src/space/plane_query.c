/* Queries from serial code. */
#include "space/plane_catalogue.h"
#include "space/plane_nearest.h"
#include "store/lanes.h"
#include "store/memo.h"
#include "store/phase_times.h"

enum { BATCH = 16 * POP_GROUP_SIZE, LOOK_AHEAD = 4 };

typedef struct {
    pop_buffer items;
    size_t count;
    float usual_squared; /**< of the farthest of the nearest, in recent queries */
} answer;

static const pop_memo_kind answers = POP_MEMO_KIND(answer, count);

typedef struct {
    const pop_catalogue *among;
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
    if (!(asked->among = pop_catalogue_of(sim, among)) ||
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

static inline void read_place(const pop_catalogue *own, uint32_t slot, float *x, float *y) {
    void *const *lanes = own->residents.table->view->lanes;
    *x = ((const float *)lanes[own->residents.x.index])[slot];
    *y = ((const float *)lanes[own->residents.y.index])[slot];
}

/* Agents are mostly asked about in order of slot, which is no order of place. */
static inline void fetch_for_later(const pop_catalogue *own, uint32_t slot) {
    if (!pop__holds(own->residents.table->view, slot))
        return;
    const pop_strips *strips = &own->sorted->strips;
    const uint32_t place = pop_sorted_places(own->sorted)[slot];
    __builtin_prefetch((const float *)strips->x + place);
    __builtin_prefetch((const float *)strips->y + place);
    __builtin_prefetch((const uint32_t *)strips->slots + place);
}

static bool centre_on_agent(query *asked, const pop_catalogue *own, uint32_t slot) {
    if (!own || !pop_table_expect_row(own->residents.sim, own->residents.table, slot))
        return false;
    read_place(own, slot, &asked->x, &asked->y);
    asked->from = asked->skip_first = slot;
    asked->skip_count = own == asked->among;
    if (own == asked->among)
        fetch_for_later(own, slot + LOOK_AHEAD);
    return true;
}

/** What is within reach of a point along one axis, in rising order (see pop__images). */
typedef struct {
    pop_interval intervals[3];
    uint32_t count;
} images;

static inline void find_images(pop_axis axis, float at, float radius, images *found) {
    /* A little more than any distance whose square rounds to the radius's. */
    const float reach = radius * (1 + 0x1p-20f) + 0x1p-60f, past_far_edge = at - axis.side + reach;
    found->count = 0;
    if (axis.wraps && past_far_edge >= 0)
        found->intervals[found->count++] = (pop_interval){0, past_far_edge};
    found->intervals[found->count++] = (pop_interval){at - reach, at + reach};
    if (axis.wraps && at - reach < 0)
        found->intervals[found->count++] = (pop_interval){at - reach + axis.side, axis.side};
}

/** A search by radius. Vectors list who may be near, and only those are measured one by one. */
typedef struct {
    const query *asked;
    const pop_plane_loops *loops;
    pop__box point;
    float squared_radius, width, height; /**< a side is 0 if no image along it is in reach */
    uint32_t count, places[2 * BATCH + POP_GROUP_SIZE];
} shortlist;

static bool append_shortlist(shortlist *near) {
    const query asked = *near->asked;
    const pop_residents *residents = &asked.among->residents;
    const pop_axis across = residents->across, down = residents->down;
    const pop_strips *strips = &asked.among->sorted->strips;
    const float *x = strips->x, *y = strips->y, most = near->squared_radius;
    const uint32_t *slots = strips->slots;
    size_t count = asked.found->count, bytes = (count + near->count) * sizeof(pop_neighbor);
    if (bytes > asked.found->items.bytes &&
        !pop_sim_reserve(residents->sim, &asked.found->items, bytes + bytes / 2))
        return false;
    pop_neighbor *items = asked.found->items.data;
    for (const uint32_t *place = near->places, *end = place + near->count; place < end; place++) {
        const float dx = pop_displacement(across, asked.x, x[*place]);
        const float dy = pop_displacement(down, asked.y, y[*place]), squared = dx * dx + dy * dy;
        const uint32_t slot = slots[*place];
        items[count] = (pop_neighbor){asked.from, slot, dx, dy, squared};
        count += (squared <= most) & (slot - asked.skip_first >= asked.skip_count);
    }
    asked.found->count = count;
    near->count = 0;
    return true;
}

static inline bool shortlist_run(shortlist *near, const pop_strips *strips, pop__run run) {
    for (uint32_t first = run.first; first < run.end; first += BATCH) {
        const pop__run batch = {first, run.end - first < BATCH ? run.end : first + BATCH};
        __builtin_prefetch((const uint32_t *)strips->slots + first);
        near->count +=
            near->loops->cull(strips->x, strips->y, batch, &near->point, near->squared_radius,
                              near->width, near->height, near->places + near->count);
        if (near->count > BATCH && !append_shortlist(near))
            return false;
    }
    return true;
}

/* Places only rise, so none comes twice however large the radius. False also if it would have to
 * look at more than `patience` agents. */
static bool append_within(const query *asked, float radius, uint32_t patience) {
    const pop_residents *residents = &asked->among->residents;
    const pop_plane_index *index = &asked->among->index;
    const pop_strips *strips = &asked->among->sorted->strips;
    images across, down;
    find_images(residents->across, asked->x, radius, &across);
    find_images(residents->down, asked->y, radius, &down);
    shortlist near;
    near.asked = asked;
    near.loops = POP_CHOOSE_VARIANT(pop_plane_loops, residents->sim->isa);
    near.point = (pop__box){asked->x, asked->x, asked->y, asked->y};
    near.squared_radius = radius * radius;
    near.width = across.count > 1 ? residents->across.side : 0;
    near.height = down.count > 1 ? residents->down.side : 0;
    near.count = 0;
    for (uint32_t j = 0, strip = 0, passed = 0; j < down.count; j++) {
        const pop__run rows = pop_plane_index_strips(index, strips, down.intervals[j]);
        for (strip = strip > rows.first ? strip : rows.first; strip < rows.end; strip++)
            for (uint32_t i = 0; i < across.count; i++) {
                pop__run run = pop_plane_index_places(index, strips, strip, across.intervals[i]);
                run.first = run.first > passed ? run.first : passed;
                passed = run.end = run.end > run.first ? run.end : run.first;
                if (__builtin_sub_overflow(patience, run.end - run.first, &patience) ||
                    !shortlist_run(&near, strips, run))
                    return false;
            }
    }
    return append_shortlist(&near);
}

/* A search by radius has no branches to mispredict, and if it finds enough they are the nearest. */
static bool guess_nearest(const query *asked, uint32_t wanted) {
    answer *found = asked->found;
    if (wanted > POP_FEW_NEIGHBORS / 4 || asked->among->residents.sim->options.plain)
        return false;
    for (uint32_t guess = 1; guess <= 2 && found->count < wanted; guess++) {
        found->count = 0;
        if (!append_within(asked, sqrtf(2.2f * (float)guess * found->usual_squared),
                           4 * POP_FEW_NEIGHBORS))
            return false;
    }
    if (found->count < wanted || found->count > POP_FEW_NEIGHBORS)
        return false;
    pop_nearest_keep(found->items.data, (uint32_t)found->count, wanted);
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
    found->usual_squared +=
        ((farthest < 0x1p100f ? farthest : 0x1p100f) - found->usual_squared) / 16;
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
                              centre_on_agent(&asked, pop_catalogue_of(sim, population), slot) &&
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
                              centre_on_agent(&asked, pop_catalogue_of(sim, population), slot) &&
                              find_nearest(&asked, count));
}

pop_nearby pop_pairs_within(pop_sim *sim, pop_population population, pop_population among,
                            float radius) {
    POP_TIME_PHASE(sim, "pairs_within");
    query asked;
    const pop_catalogue *own =
        start(&asked, sim, among, radius) ? pop_catalogue_of(sim, population) : NULL;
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

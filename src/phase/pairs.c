#include "phase/pairs.h"

#include "base/parallel.h"
#include "store/memo.h"

#include <stdatomic.h>
#include <string.h>

enum { LIST_ROOM = 1024 };

static const pop_memo_kind results_kind = {sizeof(pop_pair_results), POP_MAX_LANES},
                           selection_kind = {sizeof(pop_buffer), 1};

typedef struct {
    const pop_pass *pass;
    const pop_pair_def *kernel;
    const pop_plane_loops *loops;
    pop_residents own, others;
    pop_sorted *own_sorted, *others_sorted;
    float *others_x; /**< NaN for those who cannot be met */
    pop_pair_results results;
    float radius;
    _Alignas(64) _Atomic uint64_t meetings;
    _Atomic uint32_t changed;
    _Atomic uint64_t first_fault; /**< the slot, then the fault */
} meeting;

/* One of two sizes, and each known to the compiler. */
static inline void copy_members(void *to, const void *from, size_t width) {
    if (width == 4)
        memcpy(to, from, (size_t)4 * POP_GROUP_SIZE);
    else
        memcpy(to, from, (size_t)8 * POP_GROUP_SIZE);
}

static void load_group(const meeting *job, pop_pair_group *group, uint32_t first) {
    const pop_table *table = job->own.table;
    const pop_strips *strips = &job->own_sorted->strips;
    for (uint32_t lane = 0; lane < table->lane_count; lane++) {
        size_t width = pop_sorted_width(table, lane);
        copy_members(&group->lanes[lane], (const char *)strips->lanes[lane] + first * width, width);
    }
    copy_members(group->x, (const float *)strips->x + first, 4);
    copy_members(group->y, (const float *)strips->y + first, 4);
    copy_members(group->slots, (const uint32_t *)strips->slots + first, 4);
    memset(group->sums, 0, job->kernel->sum_count * sizeof *group->sums);
    memset(group->faults, 0, sizeof group->faults);
    for (uint32_t i = 0, left = strips->count - first; i < POP_GROUP_SIZE; i++)
        group->active[i] = i < left;
    const pop__scope in = pop__scope_of(NULL, &job->pass->frame);
    for (uint32_t i = 0; job->pass->kernel->draw_count && i < POP_GROUP_SIZE; i++) {
        pop_words key = pop__key_of(in, job->own.x.part, group->slots[i]);
        group->key_lows[i] = key.low;
        group->key_highs[i] = key.high;
    }
    if (job->kernel->select)
        job->kernel->select(&job->pass->frame, group);
}

/* Returns a bit for each lane that changed. Those in `known` are not compared again. */
static uint32_t save_group(const meeting *job, const pop_pair_group *group, uint32_t first,
                           uint32_t known) {
    const pop_table *table = job->own.table;
    for (uint32_t lane = 0; lane < table->lane_count; lane++) {
        size_t width = pop_sorted_width(table, lane);
        const char *old = (const char *)job->own_sorted->strips.lanes[lane] + first * width;
        if (!(known >> lane & 1) && memcmp(&group->lanes[lane], old, width * POP_GROUP_SIZE) != 0)
            known |= 1u << lane;
        copy_members((char *)job->results.lanes[lane].data + first * width, &group->lanes[lane],
                     width);
    }
    return known;
}

static void note_faults(meeting *job, const pop_pair_group *group, uint32_t members) {
    uint32_t any = 0;
    for (uint32_t i = 0; i < POP_GROUP_SIZE; i++)
        any |= group->faults[i];
    for (uint32_t i = 0; any && i < members; i++)
        if (group->faults[i])
            pop_lower_to(&job->first_fault, (uint64_t)group->slots[i] << 32 | group->faults[i]);
}

/** Neighbours who wait to be met, all in one way. */
typedef struct {
    pop_meet *meet;
    uint64_t met;
    uint32_t count;
    uint32_t places[2 * LIST_ROOM + POP_GROUP_SIZE];
} waiting_list;

static void meet_waiting(const meeting *job, pop_pair_group *group, waiting_list *list) {
    const pop_strips *others = &job->others_sorted->strips;
    if (!list->count)
        return;
    /* The place after the last is at NaN, and so near nobody. */
    for (uint32_t i = 0; i < POP_MEETINGS; i++)
        list->places[list->count + i] = others->count;
    list->meet(&job->pass->frame, group, others, list->places,
               (list->count + POP_MEETINGS - 1) / POP_MEETINGS * POP_MEETINGS);
    list->met += list->count;
    list->count = 0;
}

/* The world's side if an image may be nearer to the box than somebody in a run is, or else 0. The
 * run is in order only to within `blur`. */
static float side_to_wrap(pop_axis axis, const float *places, pop__run run, float blur, float low,
                          float high) {
    bool is_close = places[run.end - 1] + blur - low < 0.5f * axis.side &&
                    high - (places[run.first] - blur) < 0.5f * axis.side;
    return is_close ? 0 : axis.side;
}

/* Has some members, who are in one strip, meet all who are near them. */
static void meet_near(const meeting *job, pop_pair_group *group, pop__run members,
                      waiting_list *list) {
    const pop_strips *others = &job->others_sorted->strips;
    const float reach = job->radius * job->radius;
    pop__box box;
    if (!job->loops->enclose(group, members, reach, &box))
        return;
    pop__search search = pop__search_near(others, job->own.across, job->own.down, box, job->radius);
    while (pop__search_on(&search, NULL, others))
        for (pop__run run = search.places; run.first < search.places.end; run.first = run.end) {
            run.end = search.places.end - run.first < LIST_ROOM ? search.places.end
                                                                : run.first + LIST_ROOM;
            float width = search.across.count == 1
                              ? 0
                              : side_to_wrap(job->own.across, others->x, run, others->bin_width,
                                             box.left, box.right);
            float height = search.down.count == 1
                               ? 0
                               : side_to_wrap(job->own.down, others->y, run, others->strip_height,
                                              box.top, box.bottom);
            pop_meet *meet = width + height > 0 || job->own.sim->options.plain
                                 ? job->kernel->meet_around
                                 : job->kernel->meet_directly;
            if (meet != list->meet || list->count >= LIST_ROOM)
                meet_waiting(job, group, list);
            list->meet = meet;
            list->count += job->loops->cull(job->others_x, others->y, run, &box, reach, width,
                                            height, list->places + list->count);
        }
    meet_waiting(job, group, list);
}

static void run_groups(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    meeting *job = context;
    const pop_strips *strips = &job->own_sorted->strips;
    const uint32_t *starts = strips->starts;
    float y = ((const float *)strips->y)[(size_t)first * POP_GROUP_SIZE];
    uint32_t strip = pop__narrow(strips->tops, (pop__run){0, strips->strip_count},
                                 pop__stretch_over(y, y, strips->strip_height))
                         .first;
    uint32_t changed = 0;
    waiting_list list;
    list.meet = NULL;
    list.met = list.count = 0;
    pop_pair_group group;
    for (uint32_t base = first * POP_GROUP_SIZE; base < end * POP_GROUP_SIZE;
         base += POP_GROUP_SIZE) {
        load_group(job, &group, base);
        uint32_t last =
            strips->count - base < POP_GROUP_SIZE ? strips->count : base + POP_GROUP_SIZE;
        for (uint32_t from = base, to; from < last; from = to) {
            strip += from == starts[strip + 1];
            to = job->own.sim->options.plain ? from + 1
                 : starts[strip + 1] < last  ? starts[strip + 1]
                                             : last;
            meet_near(job, &group, (pop__run){from - base, to - base}, &list);
        }
        job->kernel->finish(&job->pass->frame, &group);
        changed = save_group(job, &group, base, changed);
        note_faults(job, &group, last - base);
    }
    job->meetings += list.met;
    job->changed |= changed;
}

static void select_others(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const meeting *job = context;
    job->kernel->select_others(&job->pass->frame, &job->others_sorted->strips, first, end,
                               job->others_x);
}

/* Strips are as high as makes a group square, if all are spread evenly. They stay within a few
 * radii, so that a clump costs at most a fixed multiple of the pairs that it has. */
int pop_pairing_scale(const pop_residents *residents, float radius) {
    int scale = pop_residents_even_scale(residents);
    int most = radius < ldexpf(1, POP_FINEST_SCALE) ? POP_FINEST_SCALE
                                                    : ilogbf(fminf(radius, 0x1p30f)) + 2;
    return scale < most ? scale : most;
}

static pop_sorted *sort_for(const pop_residents *residents, float radius) {
    int scale = pop_pairing_scale(residents, radius);
    /* Two memos, so that kernels of two radii seldom undo each other's sort. */
    pop_sorted *sorted = pop_sorted_memo(residents->sim, residents->x.part, (uint32_t)scale % 2);
    bool ready = sorted && ((sorted->scale == scale && pop_sorted_is_current(residents, sorted)) ||
                            pop_sorted_rebuild(residents, sorted, scale));
    return ready && pop_sorted_copy_lanes(residents, sorted) ? sorted : NULL;
}

/* Takes the start of what the sort has left idle, or else memory of its own. */
static void find_room(pop_sim *sim, pop_buffer *idle, size_t bytes, pop_buffer *own,
                      pop_buffer *found) {
    for (pop_buffer *from = idle; from < idle + POP_IDLE_BUFFERS; from++)
        if (from->bytes >= bytes) {
            *found = (pop_buffer){from->data, bytes};
            *from = (pop_buffer){(char *)from->data + bytes, from->bytes - bytes};
            return;
        }
    pop_sim_reserve(sim, own, bytes);
    *found = *own;
}

static bool reserve_results(meeting *job) {
    pop_sim *sim = job->own.sim;
    const pop_table *table = job->own.table;
    const size_t room = pop_whole_groups(table->capacity);
    pop_pair_results *own = pop_sim_memo(sim, &results_kind, 0);
    if (!own)
        return false;
    pop_buffer idle[POP_IDLE_BUFFERS];
    pop_sorted_list_idle(job->own_sorted, table, idle);
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        find_room(sim, idle, room * pop_sorted_width(table, lane), &own->lanes[lane],
                  &job->results.lanes[lane]);
    return !pop_failed(sim);
}

static bool choose_others(meeting *job) {
    pop_sim *sim = job->own.sim;
    const pop_strips *others = &job->others_sorted->strips;
    job->others_x = others->x;
    if (!job->kernel->select_others)
        return true;
    pop_buffer *selection = pop_sim_memo(sim, &selection_kind, 0);
    if (!selection ||
        !pop_sim_reserve(sim, selection,
                         ((size_t)job->others.table->capacity + POP_GROUP_SIZE) * sizeof(float)))
        return false;
    job->others_x = selection->data;
    pop_parallel_for(pop_sim_workers(sim, 0.2 * others->count), others->count, 4 * POP_BLOCK_ROWS,
                     select_others, job);
    return true;
}

bool pop_pairing_find(const pop_pass *pass, uint32_t part, pop_pairing *pairing) {
    pop_sim *sim = pass->sim;
    pairing->radius = pass->kernel->pairs->radius(&pass->frame);
    if (!(pairing->radius >= 0))
        pop_sim_fail(sim, POP_EMODEL, "the radius of kernel %s is %g; it must be 0 or more",
                     pop_sim_part(sim, part)->id, (double)pairing->radius);
    return pop_residents_find(sim, pass->kernel->table, &pairing->own) &&
           pop_residents_find(sim, pass->kernel->pairs->others, &pairing->others);
}

pop_outcome pop_pass_run_pairs(pop_pass *pass, uint32_t part) {
    pop_sim *sim = pass->sim;
    pop_pairing pairing;
    if (!pop_pairing_find(pass, part, &pairing))
        return (pop_outcome){0};
    meeting job = {.pass = pass,
                   .kernel = pass->kernel->pairs,
                   .loops = POP_CHOOSE_VARIANT(pop_plane_loops, sim->isa),
                   .own = pairing.own,
                   .others = pairing.others,
                   .radius = pairing.radius,
                   .first_fault = UINT64_MAX};
    if (!(job.own_sorted = job.others_sorted = sort_for(&job.own, job.radius)) ||
        (job.others.table != job.own.table &&
         !(job.others_sorted = sort_for(&job.others, job.radius))) ||
        !reserve_results(&job) || !choose_others(&job))
        return (pop_outcome){0};
    uint32_t groups = (job.own_sorted->strips.count + POP_GROUP_SIZE - 1) / POP_GROUP_SIZE;
    uint32_t workers = pop_sim_workers(sim, 200.0 * groups + 2.0 * (double)pass->memo->meetings);
    pop_parallel_for(workers, groups, 1 + groups / (32 * workers), run_groups, &job);
    pass->memo->meetings = job.meetings;
    pop_pairs_store(&job.own, job.own_sorted, &job.results, job.changed, &job.first_fault);
    const uint64_t fault = job.first_fault == UINT64_MAX ? 0 : job.first_fault;
    return (pop_outcome){job.changed, (uint32_t)fault, (uint32_t)(fault >> 32)};
}

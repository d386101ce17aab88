/* The search spreads outwards over the strips, and outwards within each. The best so far are in a
 * heap with the worst on top, and a direction is given up once nobody that way can beat it. */
#include "space/plane_nearest.h"

typedef struct {
    pop_neighbor *items;
    uint32_t count, capacity;
    float limit; /**< the worst squared distance, once the heap is full */
} shortlist;

static bool is_farther(const pop_neighbor *a, const pop_neighbor *b) {
    return a->squared != b->squared ? a->squared > b->squared : a->slot > b->slot;
}

static void replace_top(pop_neighbor *heap, size_t count, pop_neighbor item) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_farther(&heap[child + 1], &heap[child]);
        if (!is_farther(&heap[child], &item))
            break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

static void offer(shortlist *best, pop_neighbor item) {
    if (best->count < best->capacity) {
        size_t at = best->count++;
        for (; at && is_farther(&item, &best->items[(at - 1) / 2]); at = (at - 1) / 2)
            best->items[at] = best->items[(at - 1) / 2];
        best->items[at] = item;
    } else if (is_farther(best->items, &item)) {
        replace_top(best->items, best->count, item);
    }
    if (best->count == best->capacity)
        best->limit = best->items->squared;
}

/* Visits a run forwards and backwards by turns, each index at most once. */
typedef struct {
    pop__run run;
    uint32_t ahead, behind; /**< the next forwards, and one past the next backwards */
    uint32_t unseen;
    bool wraps, backwards, closed[2];
} sweep;

static sweep sweep_from(const float *places, pop__run run, float at, float side, bool wraps) {
    uint32_t start = pop__narrow(places, run, pop__stretch_over(at, at, side)).first;
    return (sweep){
        .run = run, .ahead = start, .behind = start, .unseen = run.end - run.first, .wraps = wraps};
}

static inline bool sweep_on(sweep *way, uint32_t *index) {
    if (way->ahead == way->run.end) {
        way->ahead = way->run.first;
        way->closed[0] |= !way->wraps;
    }
    if (way->behind == way->run.first) {
        way->behind = way->run.end;
        way->closed[1] |= !way->wraps;
    }
    if (!way->unseen || (way->closed[0] && way->closed[1]))
        return false;
    way->unseen--;
    way->backwards = way->closed[0] || (!way->closed[1] && !way->backwards);
    *index = way->backwards ? --way->behind : way->ahead++;
    return true;
}

/* No more than the squared distance of anybody from this bin or strip onwards. Places within one
 * are in no order, hence its side; the factor covers rounding. */
static float least_squared(float displacement, float side) {
    float gap = fabsf(displacement) * (1 - 0x1p-20f) - side;
    return gap > 0 ? gap * gap : 0;
}

/* The same for a strip alone, which lies below its top, and may reach past half a torus. */
static float least_squared_down(const pop_nearest_search *search, float top) {
    const float down = pop_displacement(search->down, search->y, top);
    const float height = search->strips->strip_height;
    bool lies_ahead =
        down > 0 && (!search->down.wraps || down + height < 0.49f * search->down.side);
    return least_squared(down, lies_ahead ? 0 : height);
}

static void search_strip(const pop_nearest_search *search, uint32_t strip, float least_down,
                         shortlist *best) {
    const pop_strips *strips = search->strips;
    const float *x = strips->x, *y = strips->y;
    const uint32_t *slots = strips->slots, *starts = strips->starts;
    sweep way = sweep_from(x, (pop__run){starts[strip], starts[strip + 1]}, search->x,
                           strips->bin_width, search->across.wraps);
    for (uint32_t place; sweep_on(&way, &place);) {
        float dx = pop_displacement(search->across, search->x, x[place]);
        float dy = pop_displacement(search->down, search->y, y[place]), squared = dx * dx + dy * dy;
        if (squared <= best->limit && slots[place] != search->skipped)
            offer(best, (pop_neighbor){search->from, slots[place], dx, dy, squared});
        else if (least_squared(dx, strips->bin_width) + least_down > best->limit)
            way.closed[way.backwards] = true;
    }
}

uint32_t pop_nearest_find(const pop_nearest_search *search, pop_neighbor *found) {
    const pop_strips *strips = search->strips;
    const float *tops = strips->tops;
    shortlist best = {found, 0, search->wanted, INFINITY};
    sweep way = sweep_from(tops, (pop__run){0, strips->strip_count}, search->y,
                           strips->strip_height, search->down.wraps);
    for (uint32_t strip; sweep_on(&way, &strip);) {
        float least = least_squared_down(search, tops[strip]);
        if (least > best.limit)
            way.closed[way.backwards] = true;
        else
            search_strip(search, strip, least, &best);
    }
    for (uint32_t left = best.count; left > 1; left--) {
        pop_neighbor last = found[left - 1];
        found[left - 1] = found[0];
        replace_top(found, left - 1, last);
    }
    return best.count;
}

void pop_nearest_keep(pop_neighbor *items, uint32_t count, uint32_t wanted) {
    uint64_t keys[POP_FEW_NEIGHBORS];
    pop_neighbor kept[POP_FEW_NEIGHBORS];
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)pop_float_to_bits(items[i].squared) << 32 | items[i].slot;
    for (uint32_t rank = 0; rank < wanted; rank++) {
        uint32_t nearest = 0;
        uint64_t least = UINT64_MAX;
        for (uint32_t i = 0; i < count; i++) {
            nearest = keys[i] < least ? i : nearest;
            least = keys[i] < least ? keys[i] : least;
        }
        kept[rank] = items[nearest];
        keys[nearest] = UINT64_MAX;
    }
    for (uint32_t rank = 0; rank < wanted; rank++)
        items[rank] = kept[rank];
}

/* From rows of timed contacts to a timeline. Rows are sorted by pair and time first, so the order
 * of the file changes nothing. */
#include "io/read/contact_rows.h"

#include "base/error.h"
#include "base/heap.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double start, end;
    uint32_t lower, higher; /**< once the pairs are numbered, `lower` is the pair's number */
} spell;

typedef struct {
    uint32_t tick, edge;
    float weight;
} entry;

static int compare_spells(const void *a, const void *b) {
    const spell *first = a, *second = b;
    if (first->higher != second->higher)
        return first->higher > second->higher ? 1 : -1;
    if (first->start != second->start)
        return first->start > second->start ? 1 : -1;
    return (first->end < second->end) - (first->end > second->end);
}

static uint32_t lower_end(const pop_network *network, uint32_t row) {
    return network->sources[row] < network->targets[row] ? network->sources[row]
                                                         : network->targets[row];
}

static spell *sort_rows(const pop_contacts *contacts, const pop_contact_rows *rows) {
    const pop_network *network = contacts->network;
    uint32_t *ends = calloc((size_t)network->node_count + 1, sizeof *ends);
    spell *spells = ends ? calloc(network->edge_count, sizeof *spells) : NULL;
    if (spells) {
        for (uint32_t row = 0; row < network->edge_count; row++)
            ends[lower_end(network, row) + 1]++;
        for (uint32_t node = 0; node < network->node_count; node++)
            ends[node + 1] += ends[node];
        for (uint32_t row = 0; row < network->edge_count; row++) {
            uint32_t lower = lower_end(network, row);
            double start = rows->times[row] + rows->shift;
            spells[ends[lower]++] =
                (spell){start, start + (rows->lengths ? rows->lengths[row] : contacts->row_seconds),
                        lower, network->sources[row] ^ network->targets[row] ^ lower};
        }
        for (uint32_t node = 0, first = 0; node < network->node_count; first = ends[node++])
            qsort(spells + first, ends[node] - first, sizeof *spells, compare_spells);
    }
    free(ends);
    return spells;
}

/* Cuts the spells to the time covered, joins those that overlap, and makes their pairs the edges.
 * Returns how many are left. */
static size_t join_spells(pop_contacts *contacts, spell *spells, double until) {
    pop_network *network = contacts->network;
    size_t kept = 0;
    uint32_t pairs = 0;
    uint64_t rows_of_pair = 0;
    for (size_t row = 0; row < contacts->rows; row++) {
        spell next = spells[row];
        next.start = fmax(next.start, contacts->from);
        next.end = fmin(next.end, until);
        if (next.lower == next.higher || next.start >= next.end) {
            ++*(next.lower == next.higher ? &network->self_loops : &contacts->outside);
            continue;
        }
        bool known = pairs && network->sources[pairs - 1] == next.lower &&
                     network->targets[pairs - 1] == next.higher;
        pairs += !known;
        network->sources[pairs - 1] = next.lower;
        network->targets[pairs - 1] = next.higher;
        rows_of_pair = known ? rows_of_pair + 1 : 1;
        if (rows_of_pair > contacts->most_rows_of_a_pair)
            contacts->most_rows_of_a_pair = rows_of_pair;
        if (!known || next.start > spells[kept - 1].end)
            spells[kept++] = (spell){next.start, next.end, pairs - 1, 0};
        else if (next.end > spells[kept - 1].end)
            spells[kept - 1].end = next.end;
        else
            network->duplicates++;
    }
    network->edge_count = pairs;
    return kept;
}

/* In ticks. A time such as 0.3 must not reach into the next tick by its rounding alone. */
static double ticks_since(double from, double time, double tick_seconds) {
    double ticks = (time - from) / tick_seconds;
    return fabs(ticks - round(ticks)) < 1e-9 ? round(ticks) : ticks;
}

static size_t split_spells(const spell *spells, size_t count, entry *entries) {
    size_t used = 0;
    double share = 0;
    for (const spell *next = spells; next < spells + count; next++)
        for (uint32_t tick = (uint32_t)next->start; tick < next->end; tick++) {
            if (!used || entries[used - 1].tick != tick || entries[used - 1].edge != next->lower) {
                share = 0;
                used++;
            }
            share += fmin(next->end, tick + 1.0) - fmax(next->start, tick);
            entries[used - 1] = (entry){tick, next->lower, (float)share};
        }
    return used;
}

/* A stable radix sort, whose two passes end in `entries` again. */
static bool sort_by_tick(entry *entries, size_t count) {
    enum { DIGITS = 1 << 16 };
    entry *spare = calloc(count + 1, sizeof *spare), *from = entries, *to = spare;
    size_t *places = calloc(2 * ((size_t)DIGITS + 1), sizeof *places);
    bool allocated = spare && places;
    for (int pass = 0; allocated && pass < 2; pass++, from = spare, to = entries) {
        size_t *next = places + (size_t)pass * (DIGITS + 1);
        for (size_t i = 0; i < count; i++)
            next[(from[i].tick >> 16 * pass) % DIGITS + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++)
            next[digit + 1] += next[digit];
        for (size_t i = 0; i < count; i++)
            to[next[(from[i].tick >> 16 * pass) % DIGITS]++] = from[i];
    }
    free(spare);
    free(places);
    return allocated;
}

static bool fill_timeline(pop_timeline *timeline, const spell *spells, size_t count, size_t most) {
    entry *entries = calloc(most + 1, sizeof *entries);
    count = entries ? split_spells(spells, count, entries) : 0;
    bool filled = entries && sort_by_tick(entries, count) &&
                  (timeline->ticks = calloc(count + 1, sizeof(uint32_t))) &&
                  (timeline->edges = calloc(count + 1, sizeof(uint32_t))) &&
                  (timeline->weights = calloc(count + 1, sizeof(float)));
    for (size_t i = 0; filled && i < count; i++, timeline->count++) {
        timeline->ticks[i] = entries[i].tick;
        timeline->edges[i] = entries[i].edge;
        timeline->weights[i] = entries[i].weight;
    }
    free(entries);
    return filled;
}

static pop_status bin_spells(const char *path, spell *spells, const pop_contacts_options *options,
                             pop_contacts *contacts, pop_timeline *timeline, pop_error *error) {
    double length = options->tick_seconds, ticks = 0, entries = 0;
    size_t count = join_spells(contacts, spells, options->has_until ? options->until : HUGE_VAL);
    for (spell *next = spells; next < spells + count; next++) {
        next->start = ticks_since(contacts->from, next->start, length);
        next->end = ticks_since(contacts->from, next->end, length);
        ticks = fmax(ticks, ceil(next->end));
        entries += ceil(next->end) - floor(next->start);
    }
    if (!count)
        return pop_error_set(error, POP_EINPUT, "%s has no contact between two agents%s", path,
                             contacts->outside ? " from --contacts-from until --contacts-until"
                                               : "");
    if (options->has_until)
        ticks = ceil(ticks_since(contacts->from, options->until, length));
    if (!(ticks <= UINT32_MAX && entries <= (double)contacts->rows + POP_MOST_SPREAD_CONTACTS))
        return pop_error_set(error, POP_EINPUT,
                             "%s would make %.3g ticks and %.3g pairs in contact, and the limits "
                             "are 2^32 - 1 and 2^28 more than its rows; raise --contacts-tick",
                             path, ticks, entries);
    *timeline = (pop_timeline){
        .tick_count = (uint64_t)ticks, .looped = options->looped, .tick_seconds = length};
    pop_network *network = contacts->network;
    if (pop_heap_admit(&(pop_heap){0}, 2 * (size_t)entries * sizeof(entry), error))
        return POP_ENOMEM;
    if (!fill_timeline(timeline, spells, count, (size_t)entries) ||
        !(network->mutual = malloc(network->edge_count)))
        return pop_error_no_memory(error);
    memset(network->mutual, true, network->edge_count);
    return POP_OK;
}

pop_status pop_contacts_bin(const char *path, const pop_contact_rows *rows,
                            const pop_contacts_options *options, pop_contacts *contacts,
                            pop_timeline *timeline, pop_error *error) {
    double length = options->tick_seconds;
    contacts->from =
        options->has_from
            ? options->from
            : floor(ticks_since(0, contacts->first_time + rows->shift, length)) * length;
    spell *spells = sort_rows(contacts, rows);
    pop_status status = spells ? bin_spells(path, spells, options, contacts, timeline, error)
                               : pop_error_no_memory(error);
    free(spells);
    return status;
}

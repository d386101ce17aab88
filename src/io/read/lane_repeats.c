/* A lane of edges, whose pairs a file may list more than once and in both directions. */
#include "io/read/lane_match.h"

#include "base/error.h"
#include "io/read/attribute.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { EITHER, FORWARD, BACKWARD } way;

typedef struct {
    pop_lane_match *match;
    pop_exact *values; /* of each edge, so far */
    uint32_t *counts;
    uint32_t clash; /* an edge whose values differ with no rule to join them, or UINT32_MAX */
} merger;

static pop_listing listing_at(const pop_network *network, uint32_t row) {
    return network->listings ? network->listings[row] : (pop_listing){row, true, true};
}

/* Sums are doubles, which are the same on every processor. */
static bool combine(pop_repeats rule, pop_exact *kept, pop_exact value) {
    if (rule == POP_REPEATS_SUM || rule == POP_REPEATS_MEAN)
        *kept = (double)*kept + (double)value;
    else if (rule == POP_REPEATS_LAST || (rule == POP_REPEATS_MIN && value < *kept) ||
             (rule == POP_REPEATS_MAX && value > *kept))
        *kept = value;
    return rule != POP_REPEATS_AGREE || *kept == value;
}

static void merge(merger *in, way wanted) {
    const pop_lane_match *match = in->match;
    bool quantity = !match->def->state_count && !match->given.label_count && !match->holds_agents;
    pop_repeats rule =
        quantity || match->repeats >= POP_REPEATS_FIRST ? match->repeats : POP_REPEATS_AGREE;
    memset(in->counts, 0, match->given.count * sizeof *in->counts);
    in->clash = UINT32_MAX;
    for (uint32_t row = 0; row < match->attribute_rows; row++) {
        pop_listing listing = listing_at(match->network, row);
        pop_exact value = pop_lane_match_value(match, row);
        if (listing.edge >= match->given.count || isnan(value) ||
            (wanted == FORWARD && !listing.forward) || (wanted == BACKWARD && !listing.backward))
            continue;
        if (!in->counts[listing.edge]++)
            in->values[listing.edge] = value;
        else if (!combine(rule, &in->values[listing.edge], value) && in->clash == UINT32_MAX)
            in->clash = listing.edge;
    }
    for (uint32_t edge = 0; rule == POP_REPEATS_MEAN && edge < match->given.count; edge++)
        if (in->counts[edge] > 1)
            in->values[edge] = (double)in->values[edge] / in->counts[edge];
}

/* One direction that has no value gets what a new edge would. */
static pop_status store_all(merger *in, way wanted, const void **result) {
    pop_lane_match *match = in->match;
    void *values = calloc((size_t)match->given.count + 1, pop_type_size(match->given.lane.type));
    pop_exact blank = match->given.label_count ? match->given.label_count - 1 : match->def->initial;
    pop_status status = (*result = values) ? POP_OK : pop_error_no_memory(match->error);
    for (uint32_t edge = 0; edge < match->given.count && !status; edge++)
        status = in->counts[edge] || wanted != EITHER
                     ? pop_lane_match_store(match, values, edge,
                                            in->counts[edge] ? in->values[edge] : blank)
                     : pop_lane_match_leave(match, values, edge);
    return status;
}

static pop_status refuse_clash(const merger *in, bool across) {
    return pop_lane_match_fail(
        in->match, in->clash,
        "the pair is listed with different values; say what it gets with "
        "--repeats %sfirst or last%s",
        in->match->def->state_count || in->match->given.label_count ? "" : "sum, mean, min, max, ",
        across ? ", or keep each way's with --direction directed" : "");
}

static bool differs_by_way(const pop_lane_match *match) {
    const pop_given_lane *given = &match->given;
    size_t width = pop_type_size(given->lane.type);
    for (size_t edge = 0, at = 0; edge < given->count; edge++, at += width)
        if (match->network->mutual[edge] &&
            (memcmp((const char *)given->values + at, (const char *)given->forward + at, width) !=
                 0 ||
             memcmp((const char *)given->values + at, (const char *)given->backward + at, width) !=
                 0))
            return true;
    return false;
}

static void forget(const void **values) {
    free((void *)*values);
    *values = NULL;
}

static pop_status fill(merger *in) {
    pop_lane_match *match = in->match;
    pop_given_lane *given = &match->given;
    merge(in, EITHER);
    bool joined = in->clash == UINT32_MAX;
    if (!joined && !match->network->directed)
        return refuse_clash(in, match->network->mutual && match->network->mutual[in->clash]);
    pop_status status = store_all(in, EITHER, &given->values);
    if (match->attribute_rows == given->count || !match->network->mutual)
        return status || joined ? status : refuse_clash(in, false);
    uint32_t rounded = match->rounded_count;
    for (way wanted = FORWARD; wanted <= BACKWARD && !status; wanted++) {
        merge(in, wanted);
        status =
            in->clash != UINT32_MAX
                ? refuse_clash(in, false)
                : store_all(in, wanted, wanted == FORWARD ? &given->forward : &given->backward);
    }
    match->rounded_count = rounded;
    if (!joined) {
        forget(&given->values);
    } else if (!status && !differs_by_way(match)) {
        forget(&given->forward);
        forget(&given->backward);
    }
    return status;
}

pop_status pop_lane_match_edges(pop_lane_match *match) {
    size_t edges = (size_t)match->given.count + 1;
    merger in = {match, calloc(edges, sizeof *in.values), calloc(edges, sizeof *in.counts), 0};
    bool has_gaps = false;
    for (uint32_t row = 0; row < match->attribute_rows; row++)
        has_gaps |= pop_attribute_is_missing(match->attribute, row);
    pop_status status = in.values && in.counts ? pop_lane_match_interpret(match, has_gaps)
                                               : pop_error_no_memory(match->error);
    if (!status)
        status = fill(&in);
    free(in.values);
    free(in.counts);
    free(match->meanings);
    return status;
}

#include "io/edge_list.h"

#include "base/error.h"
#include "io/column_names.h"
#include "io/edge_columns.h"

#include <stdlib.h>
#include <string.h>

enum { EDGES_SEARCHED_FOR_HEADER = 32 };

typedef struct {
    pop_records *records;
    pop_edge_columns columns;
    pop_node_ids *ids;
    pop_network *network;
    size_t capacity;
    pop_error *error;
} reader;

static bool grow_ends(uint32_t **ends, size_t capacity) {
    uint32_t *larger = reallocarray(*ends, capacity, sizeof *larger);
    if (larger)
        *ends = larger;
    return larger;
}

static bool is_title(const reader *in) {
    return !in->network->edge_count && in->columns.first_line == POP_FIRST_EDGE &&
           !pop_records_numbers(in->records);
}

static pop_status check_row(const reader *in, pop_field source, pop_field target) {
    const pop_records *records = in->records;
    int found = (source.length > 0) + (target.length > 0);
    if (found < 2)
        return pop_records_fail(records, in->error, "expected 2 node ids, found %d%s", found,
                                is_title(in) ? "; if this is a title, start it with #" : "");
    for (int end = 0; end < 2; end++) {
        pop_field id = end ? target : source;
        if (id.text[0] == '#' && pop_field_is_failed_formula(id))
            return pop_records_fail(records, in->error,
                                    "expected a node id, found the spreadsheet error %.*s",
                                    POP_FIELD_SHOWN(id));
    }
    if (in->columns.only_ends && records->count > 2 && pop_records_filled(records) > 2)
        return pop_edge_columns_ask(records, in->error);
    if (records->count > in->columns.widest)
        return pop_records_fail(records, in->error,
                                "the header has %zu columns but \"%.*s\" has %zu; put quotes round "
                                "an id that holds the separator, or give --columns by number",
                                in->columns.widest, POP_FIELD_SHOWN(records->source),
                                records->count);
    return POP_OK;
}

static pop_status add_edge(reader *in) {
    pop_network *network = in->network;
    pop_field source = pop_records_field(in->records, in->columns.ends[0]);
    pop_field target = pop_records_field(in->records, in->columns.ends[1]);
    pop_status status = check_row(in, source, target);
    if (status != POP_OK)
        return status;
    uint32_t e = network->edge_count;
    if (e == INT32_MAX)
        return pop_records_fail(in->records, in->error, "a file may list at most %d edges",
                                INT32_MAX);
    if (e == in->capacity) {
        in->capacity = in->capacity * 2 + 1024;
        if (!pop_node_ids_flush(in->ids) || !grow_ends(&network->sources, in->capacity) ||
            !grow_ends(&network->targets, in->capacity))
            return pop_error_no_memory(in->error);
    }
    if (!pop_node_ids_add(in->ids, source, &network->sources[e]) ||
        !pop_node_ids_add(in->ids, target, &network->targets[e]))
        return pop_error_no_memory(in->error);
    network->edge_count++;
    return POP_OK;
}

/* Lines above a header are notes of some kind, and were about to pass for edges. */
static pop_status refuse_late_header(const reader *in) {
    size_t ends[2];
    if (in->columns.first_line == POP_FIRST_HEADER ||
        in->network->edge_count >= EDGES_SEARCHED_FOR_HEADER ||
        pop_column_names_find(in->records, ends) != POP_NAMES_STRONG)
        return POP_OK;
    return pop_records_fail(in->records, in->error,
                            "\"%.*s\" looks like a header but is not the first line; "
                            "start the lines above it with #",
                            POP_FIELD_SHOWN(in->records->source));
}

static pop_status flush_ids(const reader *in) {
    return pop_node_ids_flush(in->ids) ? POP_OK : pop_error_no_memory(in->error);
}

/* Files that were joined repeat their header; `repeats` counts such lines. */
static pop_status add_later_edges(reader *in, uint64_t *repeats) {
    pop_records *records = in->records;
    pop_field header = in->columns.first_line == POP_FIRST_EDGE ? (pop_field){0} : records->source;
    pop_status status;
    while ((status = pop_records_next(records, in->error)) == POP_OK && records->count) {
        if (pop_field_equals(records->source, header))
            ++*repeats;
        else if ((status = refuse_late_header(in)) != POP_OK || (status = add_edge(in)) != POP_OK)
            break;
    }
    return status == POP_OK ? flush_ids(in) : status;
}

/* Whether an id is `name`, or `name` with another number at its end. */
static bool has_id_like(const pop_node_ids *ids, pop_field name) {
    size_t stem = name.length;
    while (stem && pop_is_digit(name.text[stem - 1]))
        stem--;
    for (const char *id = NULL; (id = pop_node_ids_next(ids, id));)
        if (strncmp(id, name.text, stem) == 0 &&
            (stem < name.length ? pop_is_digit(id[stem]) : !id[stem]))
            return true;
    return false;
}

static void move_last_to_front(uint32_t *ends, size_t count) {
    uint32_t last = ends[count - 1];
    memmove(ends + 1, ends, (count - 1) * sizeof *ends);
    ends[0] = last;
}

/* The first line is the current record again, now that every other id is known. */
static pop_status settle_first_line(reader *in, uint64_t repeats) {
    const pop_records *records = in->records;
    pop_network *network = in->network;
    pop_field source = pop_records_field(records, in->columns.ends[0]);
    pop_field target = pop_records_field(records, in->columns.ends[1]);
    bool like_ids = has_id_like(in->ids, source) || has_id_like(in->ids, target);
    if (in->columns.first_line == POP_FIRST_WEAK_NAMES) {
        if (!like_ids)
            return POP_OK;
        if (in->columns.widest != SIZE_MAX && pop_records_filled(records) > 2)
            return pop_edge_columns_ask(records, in->error);
    } else if (network->edge_count && !in->ids->word_count) {
        return POP_OK;
    } else if (!like_ids && in->ids->word_count * (size_t)2 < pop_node_ids_count(in->ids)) {
        return pop_records_fail(records, in->error,
                                "\"%.*s\" may be a header or an edge, since most ids but not all "
                                "are numbers; give a header's names with --columns, or put the "
                                "header source,target above an edge",
                                POP_FIELD_SHOWN(records->source));
    }
    pop_status status = add_edge(in);
    if (status != POP_OK || (status = flush_ids(in)) != POP_OK)
        return status;
    move_last_to_front(network->sources, network->edge_count);
    move_last_to_front(network->targets, network->edge_count);
    *(pop_field_equals(source, target) ? &network->self_loops : &network->duplicates) += repeats;
    return POP_OK;
}

/* In a network of hashtags, skipping comments would skip edges. */
static pop_status refuse_hashtags(const reader *in) {
    for (const char *id = NULL; in->records->hashtag_line && (id = pop_node_ids_next(in->ids, id));)
        if (*id == '#' || *id == '%')
            return pop_error_set(in->error, POP_EINPUT,
                                 "%s:%zu: this may be a comment or an edge, since \"%.80s\" is an "
                                 "id; put quotes round such ids, and a space after a comment's %c",
                                 in->records->path, in->records->hashtag_line, id, *id);
    return POP_OK;
}

pop_status pop_edge_list_read(pop_records *records, const char *chosen, pop_node_ids *ids,
                              pop_network *network, pop_error *error) {
    reader in = {.records = records, .ids = ids, .network = network, .error = error};
    pop_status status = pop_edge_columns_find(records, chosen, &in.columns, error);
    pop_records_place first = pop_records_here(records);
    pop_first_line first_line = in.columns.first_line;
    uint64_t repeats = 0;
    if (status == POP_OK && records->count && first_line == POP_FIRST_EDGE)
        status = add_edge(&in);
    if (status == POP_OK)
        status = add_later_edges(&in, &repeats);
    if (status == POP_OK && (first_line == POP_FIRST_WORDS || first_line == POP_FIRST_WEAK_NAMES) &&
        (status = pop_records_return(records, first, error)) == POP_OK)
        status = settle_first_line(&in, repeats);
    if (status == POP_OK && !network->edge_count)
        return pop_error_set(error, POP_EINPUT, "%s %s; expected two node ids on each line",
                             records->path, records->size ? "has no edges" : "is empty");
    return status == POP_OK ? refuse_hashtags(&in) : status;
}

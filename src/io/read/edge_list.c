/* Reads the rows of an edge list. */
#include "base/error.h"
#include "io/files/column_names.h"
#include "io/read/first_line.h"
#include "io/read/plain_edges.h"
#include "io/read/python_dict.h"

#include <string.h>

enum { EDGES_SEARCHED_FOR_HEADER = 32 };

typedef struct {
    pop_draft *draft;
    pop_records *records;
    pop_edge_columns columns;
    pop_node_ids *ids;
    pop_network *network;
    bool undecided; /* the first line may be an edge, and has row 0 of the cells meanwhile */
    pop_error *error;
} reader;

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

static pop_status add_cells(const reader *in, uint32_t row) {
    const pop_records *records = in->records;
    pop_cells *cells = &in->draft->edge_cells;
    for (size_t i = 0; records->count > 2 && i < records->count && !cells->state; i++)
        if (i != in->columns.ends[0] && i != in->columns.ends[1] && records->fields[i].length)
            pop_cells_put(cells, pop_cells_at(cells, i), row, records->fields[i]);
    if (records->note.length && *records->note.text == '{' &&
        !pop_python_dict_read(records->note, cells, row))
        return pop_records_fail(records, in->error, "cannot read the attributes %.*s",
                                POP_FIELD_SHOWN(records->note));
    return POP_OK;
}

static pop_status add_ends(const reader *in) {
    pop_field source = pop_records_field(in->records, in->columns.ends[0]);
    pop_field target = pop_records_field(in->records, in->columns.ends[1]);
    pop_status status = check_row(in, source, target);
    return status ? status : pop_draft_add_edge(in->draft, source, target, false);
}

static pop_status add_edge(const reader *in) {
    pop_status status = add_ends(in);
    return status ? status : add_cells(in, in->network->edge_count - 1 + in->undecided);
}

/* Lines above a header are notes of some kind, and were about to pass for edges. */
static pop_status refuse_late_header(const reader *in) {
    size_t ends[2];
    if (in->columns.first_line == POP_FIRST_HEADER || in->draft->options->header ||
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
static pop_status add_later_edges(const reader *in, uint64_t *repeats) {
    pop_records *records = in->records;
    pop_first_line first = in->columns.first_line;
    bool may_repeat = first != POP_FIRST_EDGE && pop_records_numbers(records) < 2;
    pop_field header = may_repeat ? records->source : (pop_field){0};
    bool may_be_plain = in->columns.ends[0] == 0 && in->columns.ends[1] == 1;
    pop_status status;
    while ((status = pop_records_next(records, in->error)) == POP_OK && records->count) {
        if (pop_field_equals(records->source, header))
            ++*repeats;
        else if ((status = refuse_late_header(in)) != POP_OK || (status = add_edge(in)) != POP_OK)
            break;
        if (may_be_plain && in->network->edge_count == EDGES_SEARCHED_FOR_HEADER &&
            (status = pop_plain_edges_read(in->draft)) != POP_OK)
            break;
    }
    return status == POP_OK ? flush_ids(in) : status;
}

static void move_last_to_front(uint32_t *ends, size_t count) {
    uint32_t last = ends[count - 1];
    memmove(ends + 1, ends, (count - 1) * sizeof *ends);
    ends[0] = last;
}

/* The first line is the current record again, now that every other id is known. */
static pop_status settle_first_line(reader *in, uint64_t repeats) {
    pop_network *network = in->network;
    bool is_edge;
    pop_status status = pop_first_line_settle(in->draft, &in->columns, &is_edge);
    in->undecided = false;
    in->columns.first_line = is_edge ? POP_FIRST_EDGE : POP_FIRST_HEADER;
    if (!is_edge)
        pop_cells_drop_first_row(&in->draft->edge_cells);
    if (status || !is_edge || (status = add_ends(in)) || (status = flush_ids(in)))
        return status;
    move_last_to_front(network->sources, network->edge_count);
    move_last_to_front(network->targets, network->edge_count);
    for (; repeats && !status; repeats--)
        status = add_edge(in);
    return status;
}

/* The first line is the current record. */
static pop_status name_columns(const reader *in) {
    pop_records *records = in->records;
    pop_field comment = in->columns.comment;
    pop_status status =
        comment.length ? pop_records_split_comment(records, comment, in->error) : POP_OK;
    if (comment.length || in->columns.first_line == POP_FIRST_HEADER)
        pop_cells_take_header(&in->draft->edge_cells, records->fields, records->count);
    return status;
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

static pop_status read_rows(reader *in) {
    pop_records_place first = pop_records_here(in->records);
    pop_first_line first_line = in->columns.first_line;
    uint64_t repeats = 0;
    in->undecided = first_line != POP_FIRST_EDGE && first_line != POP_FIRST_HEADER;
    pop_status status = in->undecided                  ? add_cells(in, 0)
                        : first_line == POP_FIRST_EDGE ? add_edge(in)
                                                       : POP_OK;
    if (status || (status = add_later_edges(in, &repeats)) ||
        (status = pop_records_return(in->records, first, in->error)) ||
        (in->undecided && (status = settle_first_line(in, repeats))))
        return status;
    if (in->columns.first_line == POP_FIRST_HEADER &&
        (status = pop_first_line_refuse_units(in->draft, &in->columns)))
        return status;
    return name_columns(in);
}

pop_status pop_edge_list_read(pop_draft *draft) {
    pop_records *records = &draft->records;
    reader in = {.draft = draft,
                 .records = records,
                 .ids = &draft->ids,
                 .network = draft->network,
                 .error = draft->error};
    draft->edge_cells.semicolons = records->separator == ';';
    pop_status status = pop_edge_columns_find(records, draft->options, &in.columns, in.error);
    if (status || (records->count && (status = read_rows(&in))))
        return status;
    if (!in.network->edge_count)
        return pop_error_set(in.error, POP_EINPUT, "%s %s; expected two node ids on each line",
                             records->path, records->size ? "has no edges" : "is empty");
    return refuse_hashtags(&in);
}

/* Reads a square matrix in Matrix Market's format: an entry at (i, j) is an edge from i to j. */
#include "io/read/network_draft.h"

#include "base/text.h"
#include "io/files/lines.h"

typedef struct {
    pop_draft *draft;
    bool dense, pattern, symmetric;
    uint32_t count;
    uint64_t entries;
    uint32_t row, column; /* of a dense matrix's next entry, from 0 */
} reader;

static pop_status read_banner(reader *in) {
    pop_records *records = &in->draft->records;
    pop_field banner = pop_line_at(strcasestr(records->text, "matrixmarket")).content;
    records->line = 1;
    pop_status status = pop_records_check_length(records, banner.length, in->draft->error);
    if (status || (status = pop_records_split_comment(records, banner, in->draft->error)))
        return status;
    pop_field layout = pop_records_field(records, 2), values = pop_records_field(records, 3);
    in->dense = pop_field_is(layout, "array");
    in->pattern = pop_field_is(values, "pattern");
    in->symmetric = pop_field_is(pop_records_field(records, 4), "symmetric");
    if ((in->dense ? !in->pattern : pop_field_is(layout, "coordinate")) &&
        (in->pattern || pop_field_is(values, "real") || pop_field_is(values, "double") ||
         pop_field_is(values, "integer") || pop_field_is(values, "unsigned-integer")) &&
        (in->symmetric || pop_field_is(pop_records_field(records, 4), "general")))
        return POP_OK;
    return pop_draft_fail(
        in->draft,
        "a network is a coordinate or array matrix; real, integer or pattern; and "
        "general or symmetric. This says \"%.*s\"",
        POP_FIELD_SHOWN(banner));
}

static pop_status read_sizes(reader *in) {
    pop_draft *draft = in->draft;
    const pop_records *records = &draft->records;
    if (records->count != (in->dense ? 2u : 3u))
        return pop_draft_fail(draft, "expected the numbers of rows%s",
                              in->dense ? " and columns" : ", columns and entries");
    pop_field rows = records->fields[0], columns = records->fields[1];
    if (pop_field_count(rows) != pop_field_count(columns))
        return pop_draft_fail(draft, "a network's matrix is square, but this is %.*s by %.*s",
                              POP_FIELD_SHOWN(rows), POP_FIELD_SHOWN(columns));
    uint64_t side = pop_field_count(rows) < UINT32_MAX ? pop_field_count(rows) : UINT32_MAX;
    in->entries = !in->dense      ? pop_field_count(records->fields[2])
                  : in->symmetric ? side * (side + 1) / 2
                                  : side * side;
    if (in->entries > records->size / 2)
        return pop_draft_fail(draft,
                              "\"%.*s\" declares more entries than the file has room for; it "
                              "may be cut short",
                              POP_FIELD_SHOWN(records->source));
    return pop_draft_number_nodes(draft, rows, &in->count);
}

static pop_status add_entry(reader *in, pop_field row, pop_field column, pop_field value) {
    pop_draft *draft = in->draft;
    pop_cells *cells = &draft->edge_cells;
    if (pop_draft_check_number(draft, &row, in->count) ||
        pop_draft_check_number(draft, &column, in->count))
        return POP_EINPUT;
    if (!in->pattern)
        pop_cells_put(cells, pop_cells_named(cells, pop_field_of("weight")),
                      draft->network->edge_count, value);
    return pop_draft_add_edge(draft, row, column, in->symmetric);
}

static pop_status read_entry(reader *in) {
    const pop_records *records = &in->draft->records;
    size_t width = in->dense ? 1 : in->pattern ? 2 : 3;
    if (records->count != width || pop_records_numbers(records) != width)
        return pop_draft_fail(in->draft, "expected %s, found \"%.*s\"",
                              pop_count_format(width, "number").text,
                              POP_FIELD_SHOWN(records->source));
    pop_field value = records->fields[width - 1];
    if (!in->dense)
        return add_entry(in, records->fields[0], records->fields[1], value);
    pop_number_text row = pop_whole_format(in->row + 1), column = pop_whole_format(in->column + 1);
    if (++in->row == in->count) {
        in->column++;
        in->row = in->symmetric ? in->column : 0;
    }
    return pop_field_is_zero(value)
               ? POP_OK
               : add_entry(in, pop_field_of(row.text), pop_field_of(column.text), value);
}

pop_status pop_matrix_market_read(pop_draft *draft) {
    reader in = {.draft = draft};
    pop_records *records = &draft->records;
    records->separator = ' ';
    pop_status status = read_banner(&in);
    if (status || (status = pop_records_next(records, draft->error)) || (status = read_sizes(&in)))
        return status;
    draft->network->directed = !in.symmetric;
    uint64_t found = 0;
    while (!status && !(status = pop_records_next(records, draft->error)) && records->count &&
           found++ < in.entries)
        status = read_entry(&in);
    if (!status && found != in.entries)
        return pop_draft_fail(draft, "the file has %s entries than the %s that it declares",
                              found < in.entries ? "fewer" : "more",
                              pop_grouped_format(false, in.entries).text);
    return status;
}

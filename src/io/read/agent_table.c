/* Reads a table of agents. */
#include "io/read/agent_table.h"

#include "base/error.h"
#include "io/files/column_names.h"
#include "io/files/other_formats.h"
#include "io/read/attribute.h"
#include "io/read/cells.h"
#include "io/read/node_order.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { ROWS_SAMPLED = 200, COLUMNS_SAMPLED = 64, MOST_TITLES = 8 };

#define NO_COLUMN SIZE_MAX

typedef struct {
    pop_records records;
    pop_cells cells;
    const char *chosen;
    size_t id_column, width;
    bool has_header;
    pop_records_place header;
    uint32_t rows;
    bool word_ids;
    size_t footer_line; /* the latest row's, if its id is "total" or the only word */
    pop_error *error;
} reader;

static size_t find_id_column(const pop_records *records) {
    static const char *const names[] = {"id",     "node",        "agent",      "person", "vertex",
                                        "animal", "participant", "individual", "name",   "label"};
    for (size_t name = 0; name < sizeof names / sizeof *names; name++)
        for (size_t column = 0; column < records->count; column++)
            if (pop_column_is_called(records->fields[column], names[name]))
                return column;
    /* The index of pandas and the row names of R have no heading. */
    return records->count && !records->fields[0].length ? 0 : NO_COLUMN;
}

/* What the rows below say of the current one. */
typedef struct {
    bool heads_numbers; /* a word of it stands above nothing but numbers */
    bool recurs;        /* a cell of it comes again in its column */
    bool grouped;       /* every row is a number and a word, and the words repeat */
} evidence;

static pop_status look_below(reader *in, evidence *found) {
    pop_records *records = &in->records;
    pop_records_place first = pop_records_here(records);
    char cells[COLUMNS_SAMPLED][48] = {{0}};
    uint64_t words = 0, numbers = 0;
    for (size_t i = 0; i < records->count && i < COLUMNS_SAMPLED; i++)
        if (records->fields[i].length < sizeof *cells &&
            !pop_field_is_missing(records->fields[i]) && !pop_field_is_numeric(records->fields[i]))
            memcpy(cells[i], records->fields[i].text, records->fields[i].length);
    *found = (evidence){.grouped = true};
    for (int row = 0; row < ROWS_SAMPLED && !pop_records_next(records, NULL) && records->count;
         row++) {
        found->grouped &= records->count == 2 && pop_field_is_numeric(records->fields[0]) &&
                          !pop_field_is_numeric(records->fields[1]);
        for (size_t i = 0; i < records->count && i < COLUMNS_SAMPLED; i++) {
            pop_field cell = records->fields[i];
            if (!*cells[i] || !cell.length || pop_field_is_missing(cell))
                continue;
            *(pop_field_is_numeric(cell) ? &numbers : &words) |= UINT64_C(1) << i;
            found->recurs |= pop_field_equals(cell, pop_field_of(cells[i]));
        }
    }
    found->heads_numbers = numbers & ~words;
    found->grouped &= found->recurs;
    return pop_records_return(records, first, in->error);
}

/* A lone word is a title above a wider row, unless that row could have such an id. */
static pop_status skip_titles(reader *in) {
    pop_records *records = &in->records;
    pop_records_place first = pop_records_here(records);
    for (int i = 0; i < MOST_TITLES && records->count == 1 && !pop_records_numbers(records) &&
                    find_id_column(records) == NO_COLUMN;
         i++) {
        pop_status status = pop_records_next(records, in->error);
        if (status || (records->count > 1 &&
                       (!pop_records_numbers(records) || pop_field_is_numeric(records->fields[0]))))
            return status;
    }
    return pop_records_return(records, first, in->error);
}

static pop_status guess_header(reader *in, bool must_know) {
    pop_records *records = &in->records;
    evidence found;
    pop_status status = look_below(in, &found);
    bool numbers = pop_records_numbers(records);
    size_t named = find_id_column(records);
    bool heading = named != NO_COLUMN && records->fields[named].length;
    in->has_header = heading || (!found.recurs && (named != NO_COLUMN || found.heads_numbers));
    if (status || in->has_header || numbers || found.recurs || !must_know)
        return status;
    return pop_records_fail(records, in->error,
                            "\"%.*s\" may be a header or an agent; give --id-column with the name "
                            "of the ids' column if it is a header, and with its number if not",
                            POP_FIELD_SHOWN(records->source));
}

static pop_status find_columns(reader *in) {
    pop_records *records = &in->records;
    pop_field chosen = pop_field_of(in->chosen ? in->chosen : "");
    uint64_t place = pop_field_count(chosen);
    bool none = pop_field_is(chosen, "none"), by_name = in->chosen && !none && place == UINT64_MAX;
    pop_status status = skip_titles(in);
    if (status || (!by_name && (status = guess_header(in, !in->chosen || none))))
        return status;
    in->has_header |= by_name;
    in->header = pop_records_here(records);
    in->width = in->has_header ? records->count : SIZE_MAX;
    in->id_column = by_name          ? pop_column_named(records, chosen)
                    : none           ? NO_COLUMN
                    : in->chosen     ? place - 1
                    : in->has_header ? find_id_column(records)
                                     : 0;
    if (in->chosen && !none && in->id_column >= records->count)
        return pop_records_fail(records, in->error, "\"%.*s\" has no column %s for --id-column",
                                POP_FIELD_SHOWN(records->source), in->chosen);
    return POP_OK;
}

static pop_status add_row(reader *in) {
    const pop_records *records = &in->records;
    pop_field id = pop_records_field(records, in->id_column);
    if (records->count > in->width)
        return pop_records_fail(records, in->error,
                                "the header has %zu columns but \"%.*s\" has %zu; put quotes round "
                                "a value that holds the separator",
                                in->width, POP_FIELD_SHOWN(records->source), records->count);
    if (in->id_column != NO_COLUMN && (!id.length || pop_field_is_failed_formula(id)))
        return pop_records_fail(records, in->error, "expected an id in column %zu of \"%.*s\"",
                                in->id_column + 1, POP_FIELD_SHOWN(records->source));
    if (in->rows == INT32_MAX)
        return pop_records_fail(records, in->error, "a table may have at most %d rows", INT32_MAX);
    for (size_t i = 0; i < records->count && !in->cells.state; i++)
        pop_cells_put(&in->cells, pop_cells_at(&in->cells, i), in->rows, records->fields[i]);
    bool word = id.length && !pop_field_is_numeric(id);
    bool alone = word && !in->word_ids && in->rows > 1;
    in->footer_line = alone || pop_field_is(id, "total") ? records->line : 0;
    in->word_ids |= word;
    in->rows++;
    return POP_OK;
}

static pop_status refuse_footer(const reader *in) {
    if (!in->footer_line || in->chosen)
        return POP_OK;
    return pop_error_set(in->error, POP_EINPUT,
                         "%s:%zu: the last row looks like a total or a note; start it with # or, "
                         "if it is an agent, give --id-column %zu",
                         in->records.path, in->footer_line, in->id_column + 1);
}

static pop_status read_rows(reader *in) {
    pop_records *records = &in->records;
    const char *format = pop_other_format(records->text);
    if (format)
        return pop_error_set(in->error, POP_EINPUT, "%s is %s, not a table; save the agents as CSV",
                             records->path, format);
    pop_status status = pop_records_next(records, in->error);
    if (status || !records->count || (status = find_columns(in)))
        return status;
    pop_field header = in->has_header ? records->source : (pop_field){0};
    for (; !status && records->count; status = pop_records_next(records, in->error))
        if (!pop_field_equals(records->source, header) && (status = add_row(in)))
            return status;
    if (!status && records->hashtag_line > in->header.line)
        return pop_error_set(in->error, POP_EINPUT,
                             "%s:%zu: this may be a comment or an agent; put quotes round such an "
                             "id, and a space after a comment's marker",
                             records->path, records->hashtag_line);
    if (!status && in->has_header && !(status = pop_records_return(records, in->header, in->error)))
        pop_cells_take_header(&in->cells, records->fields, records->count);
    return status ? status : refuse_footer(in);
}

/* Takes the ids out of the cells, and gives the order of the rows. */
static pop_status take_names(reader *in, pop_agent_table *table, uint32_t **order) {
    pop_cell_column *ids =
        in->id_column == NO_COLUMN ? NULL : pop_cells_at(&in->cells, in->id_column);
    if (!ids)
        return POP_OK;
    char **texts = pop_cell_column_texts(ids, in->rows);
    pop_name_list list = {texts, in->rows, NULL};
    pop_status status =
        texts ? pop_names_sort(&list, in->records.path, &table->names, order, in->error)
              : pop_error_no_memory(in->error);
    if (status == POP_EINPUT)
        pop_error_append(in->error, "; give each agent one row, or say which column holds the ids "
                                    "with --id-column (none, if none does)");
    ids->rows = 0;
    free(list.places);
    free((void *)texts);
    return status;
}

static pop_status fill(reader *in, pop_agent_table *table) {
    in->cells.semicolons = in->records.separator == ';';
    pop_status status = read_rows(in);
    if (!status && !(table->count = in->rows))
        return pop_error_set(in->error, POP_EINPUT, "%s has no agents; expected one on each line",
                             in->records.path);
    uint32_t *order = NULL;
    if (!status && !(status = take_names(in, table, &order)))
        status = pop_cells_finish(&in->cells, in->rows, in->records.path, &table->attributes,
                                  &table->attribute_count, in->error);
    if (!status && order &&
        !pop_attributes_reorder(&table->attributes, table->attribute_count, order, in->rows))
        status = pop_error_no_memory(in->error);
    free(order);
    return status;
}

pop_status pop_agent_table_read(const char *path, const pop_agent_table_options *options,
                                pop_agent_table **table, pop_error *error) {
    reader in = {.chosen = options ? options->id_column : NULL, .error = error};
    if (!(*table = calloc(1, sizeof **table)))
        return pop_error_no_memory(error);
    pop_status status = pop_records_open(&in.records, path, error);
    if (status || (status = fill(&in, *table))) {
        pop_agent_table_free(*table);
        *table = NULL;
    }
    pop_records_close(&in.records);
    pop_cells_free(&in.cells);
    return status;
}

void pop_agent_table_free(pop_agent_table *table) {
    if (!table)
        return;
    pop_attributes_free(table->attributes, table->attribute_count);
    free((void *)table->names);
    free(table);
}

bool pop_agent_table_recognise(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    reader in = {0};
    pop_records *records = &in.records;
    size_t ends[2];
    evidence found;
    bool likely = !pop_records_open(records, path, NULL) && !pop_other_format(records->text) &&
                  !pop_records_next(records, NULL) && records->count && !skip_titles(&in) &&
                  !pop_column_names_find(records, ends) && !look_below(&in, &found) &&
                  (found.grouped || (find_id_column(records) != NO_COLUMN &&
                                     records->fields[find_id_column(records)].length));
    pop_records_close(records);
    return likely;
}

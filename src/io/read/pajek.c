/* Reads Pajek's .net files, and the first network of a .paj project. */
#include "io/read/network_draft.h"

#include "base/text.h"
#include "io/files/lines.h"

typedef enum { START, VERTICES, PAIRS, LISTS, MATRIX, SKIPPED } section;

typedef struct {
    pop_draft *draft;
    pop_field rest; /* of the line */
    section within;
    bool has_vertices, undirected, quote_open;
    uint32_t count, first_mode; /* of vertices; the second is 0 unless there are two modes */
    uint64_t cells;             /* of a matrix, so far */
    pop_field relation;
} reader;

/* The next word or quoted text. Its `text` is NULL at the end of the line. */
static pop_field take(reader *in) {
    const char *end = in->rest.text + in->rest.length;
    const char *start = pop_field_trim(in->rest.text, end).text, *stop = start;
    if (start == end)
        return (pop_field){0};
    bool quoted = *start == '"';
    for (stop += quoted; stop < end && (quoted ? *stop != '"' : !pop_is_blank(*stop)); stop++)
        stop += quoted && *stop == '\\' && stop + 2 < end && stop[1] == '"';
    in->quote_open |= quoted && stop == end;
    const char *after = stop + (quoted && stop < end);
    in->rest = (pop_field){after, (size_t)(end - after)};
    return pop_field_trim(start + quoted, stop);
}

static pop_field shown(pop_field word) {
    return word.text ? word : pop_field_of("");
}

static void put(pop_cells *cells, const char *name, uint32_t row, pop_field value) {
    if (value.length)
        pop_cells_put(cells, pop_cells_named(cells, pop_field_of(name)), row, value);
}

static void put_pairs(reader *in, pop_cells *cells, uint32_t row, pop_field name) {
    for (; name.text; name = take(in))
        pop_cells_put(cells, pop_cells_named(cells, name), row, take(in));
}

static bool is_shape(pop_field word) {
    static const char *const shapes[] = {"ellipse", "box",   "diamond", "triangle", "cross",
                                         "empty",   "house", "man",     "woman",    NULL};
    return pop_field_is_among(word, shapes);
}

static pop_status read_vertex(reader *in) {
    /* Not x and y: they run from 0 to 1, whatever the size of a model's world. */
    static const char *const axes[] = {"layout.x", "layout.y", "layout.z"};
    pop_cells *cells = &in->draft->node_cells;
    uint32_t row = in->draft->declared_count;
    pop_field id = take(in);
    pop_status status = pop_draft_check_number(in->draft, &id, in->count);
    if (status || (status = pop_draft_declare_node(in->draft, id)))
        return status;
    put(cells, "label", row, take(in));
    pop_field word = take(in);
    for (int axis = 0; axis < 3 && pop_field_is_numeric(word); axis++, word = take(in))
        put(cells, axes[axis], row, word);
    put_pairs(in, cells, row, is_shape(word) ? take(in) : word);
    return POP_OK;
}

static pop_status add_edge(reader *in, pop_field source, pop_field target, pop_field weight) {
    pop_draft *draft = in->draft;
    pop_cells *cells = &draft->edge_cells;
    target = shown(target);
    if (pop_draft_check_number(draft, &source, in->count) ||
        pop_draft_check_number(draft, &target, in->count))
        return POP_EINPUT;
    pop_cell_column *weights =
        weight.length ? pop_cells_named(cells, pop_field_of("weight")) : NULL;
    if (weights && !weights->fallback)
        pop_cells_set_fallback(cells, weights, pop_field_of("1"));
    pop_cells_put(cells, weights, draft->network->edge_count, weight);
    put(cells, "relation", draft->network->edge_count, in->relation);
    draft->network->directed |= !in->undirected;
    return pop_draft_add_edge(draft, source, target, in->undirected);
}

static pop_status read_pair(reader *in) {
    pop_field source = take(in), target = take(in), word = take(in);
    bool weighted = pop_field_is_numeric(word);
    pop_status status = add_edge(in, source, target, weighted ? word : (pop_field){0});
    if (!status)
        put_pairs(in, &in->draft->edge_cells, in->draft->network->edge_count - 1,
                  weighted ? take(in) : word);
    return status;
}

static pop_status read_list(reader *in) {
    pop_field source = take(in);
    pop_status status = pop_draft_check_number(in->draft, &source, in->count);
    for (pop_field target; !status && (target = take(in)).text;)
        status = add_edge(in, source, target, (pop_field){0});
    return status;
}

static uint64_t matrix_size(const reader *in) {
    return (uint64_t)(in->first_mode ? in->first_mode : in->count) * (in->count - in->first_mode);
}

static pop_status read_matrix_row(reader *in) {
    uint32_t width = in->count - in->first_mode;
    pop_status status = POP_OK;
    for (pop_field value; !status && (value = take(in)).text; in->cells++) {
        if (!pop_field_is_numeric(value) || in->cells == matrix_size(in))
            return pop_draft_fail(in->draft, "expected %s, found \"%.*s\"",
                                  pop_field_is_numeric(value) ? "the end of the matrix"
                                                              : "a number",
                                  POP_FIELD_SHOWN(value));
        pop_number_text row = pop_whole_format((int64_t)(in->cells / width + 1));
        pop_number_text column =
            pop_whole_format((int64_t)(in->cells % width + in->first_mode + 1));
        if (!pop_field_is_zero(value))
            status = add_edge(in, pop_field_of(row.text), pop_field_of(column.text), value);
    }
    return status;
}

static pop_status end_section(reader *in) {
    return in->within == MATRIX && in->cells < matrix_size(in)
               ? pop_draft_fail(in->draft, "the matrix is cut short")
               : POP_OK;
}

static pop_status start_vertices(reader *in) {
    in->within = VERTICES;
    in->has_vertices = true;
    pop_status status = pop_draft_number_nodes(in->draft, shown(take(in)), &in->count);
    uint64_t first_mode = pop_field_count(take(in));
    in->first_mode = first_mode < in->count ? (uint32_t)first_mode : 0;
    return status;
}

static pop_status start_section(reader *in) {
    static const struct {
        const char *name;
        section is;
        bool undirected;
    } sections[] = {{"*arcs", PAIRS, false},
                    {"*edges", PAIRS, true},
                    {"*arcslist", LISTS, false},
                    {"*edgeslist", LISTS, true},
                    {"*matrix", MATRIX, false}};
    pop_field name = take(in);
    bool vertices = pop_field_is(name, "*vertices");
    if (end_section(in))
        return POP_EINPUT;
    if (vertices && in->within == SKIPPED) /* a partition or a vector has its own */
        return POP_OK;
    if (vertices || pop_field_is(name, "*network"))
        return in->has_vertices
                   ? pop_draft_fail(in->draft, "this is a second network; save each in "
                                               "a file of its own")
               : vertices ? start_vertices(in)
                          : POP_OK;
    if (!in->has_vertices)
        return pop_draft_fail(in->draft, "expected *Vertices before %.*s", POP_FIELD_SHOWN(name));
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        if (pop_field_is(name, sections[i].name)) {
            in->within = sections[i].is;
            in->undirected = sections[i].undirected || (in->within == MATRIX && in->first_mode);
            in->cells = 0;
            pop_field number = take(in), label = take(in);
            bool numbered = number.length && *number.text == ':';
            in->relation = !numbered ? (pop_field){0} : label.length ? label : number;
            return POP_OK;
        }
    static const char *const extras[] = {"*partition", "*vector", "*permutation", "*cluster",
                                         "*hierarchy"};
    in->within = SKIPPED;
    for (size_t i = 0; i < sizeof extras / sizeof *extras; i++)
        if (pop_field_is(name, extras[i]))
            return pop_draft_remark(in->draft, "skipped the section %s", extras[i]);
    return pop_draft_fail(in->draft, "%.*s is not a section of a Pajek file",
                          POP_FIELD_SHOWN(name));
}

static pop_status read_line(reader *in) {
    if (*in->rest.text == '*')
        return start_section(in);
    switch (in->within) {
    case VERTICES:
        return read_vertex(in);
    case PAIRS:
        return read_pair(in);
    case LISTS:
        return read_list(in);
    case MATRIX:
        return read_matrix_row(in);
    case START:
        return pop_draft_fail(in->draft, "expected *Vertices");
    default:
        return POP_OK;
    }
}

pop_status pop_pajek_read(pop_draft *draft) {
    reader in = {.draft = draft};
    draft->naming[0] = "label";
    draft->records.line = 0;
    pop_status status = POP_OK;
    for (const char *at = draft->records.text; *at && !status;) {
        pop_line line = pop_line_at(at);
        at = line.next;
        draft->records.line++;
        in.rest = pop_field_trim(line.content.text, line.content.text + line.content.length);
        status = pop_records_check_length(&draft->records, line.content.length, draft->error);
        if (!status && in.rest.length && !pop_line_is_comment(&line))
            status = read_line(&in);
        if (!status && in.quote_open)
            status = pop_draft_fail(draft, "a quote is never closed");
    }
    return status ? status : end_section(&in);
}

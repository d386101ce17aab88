/* Reads GML: lists of keys, each with a number, a string or another list. */
#include "io/read/network_draft.h"

#include "base/error.h"
#include "io/files/input_limits.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NAME = 256 };

typedef enum { END, OPEN, CLOSE, WORD, STRING } token;

typedef struct {
    pop_draft *draft;
    char *at;
    token kind;
    pop_field text;
    bool has_graph;
    /* The node or edge that is being read. `cells` is NULL outside one. */
    pop_cells *cells;
    uint32_t row;
    pop_field ids[2];
} reader;

static char *put_utf8(char *out, unsigned long code) {
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(more ? 0xFF80u >> more | code >> 6 * more : code);
    while (more--)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

/* The character that an entity at `text` stands for, or 0. */
static unsigned long entity_at(char *text, char **after) {
    static const char *const names[] = {"&quot;", "&amp;", "&lt;", "&gt;", "&apos;"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strncmp(text, names[i], strlen(names[i])) == 0) {
            *after = text + strlen(names[i]);
            return (unsigned char)"\"&<>'"[i];
        }
    bool hex = text[1] == '#' && text[2] == 'x';
    if (text[1] != '#' || !isxdigit((unsigned char)text[2 + hex]))
        return 0;
    unsigned long code = strtoul(text + 2 + hex, after, hex ? 16 : 10);
    return *(*after)++ == ';' && code <= 0x10FFFF ? code : 0;
}

/* In place: no entity is shorter than its character. */
static pop_status read_string(reader *in) {
    char *out = ++in->at, *start = out, *after = NULL;
    size_t lines = 0;
    while (*in->at && *in->at != '"') {
        unsigned long code = *in->at == '&' ? entity_at(in->at, &after) : 0;
        lines += *in->at == '\n';
        if (code)
            out = put_utf8(out, code);
        else
            *out++ = *in->at;
        in->at = code ? after : in->at + 1;
    }
    if (!*in->at)
        return pop_draft_fail(in->draft, "a quote is never closed");
    in->at++;
    in->draft->records.line += lines;
    in->text = pop_field_trim(start, out);
    return POP_OK;
}

static pop_status next(reader *in) {
    for (; *in->at && strchr(" \t\r\n#", *in->at);
         in->at += *in->at == '#' ? strcspn(in->at, "\r\n") : 1)
        in->draft->records.line += *in->at == '\n' || (*in->at == '\r' && in->at[1] != '\n');
    char first = *in->at;
    in->kind = !first         ? END
               : first == '[' ? OPEN
               : first == ']' ? CLOSE
               : first == '"' ? STRING
                              : WORD;
    in->text =
        (pop_field){in->at, in->kind == WORD ? strcspn(in->at, " \t\r\n[]\"") : in->kind != END};
    if (in->kind != STRING)
        in->at += in->text.length;
    else if (read_string(in))
        return POP_EINPUT;
    return in->text.length <= POP_LONGEST_LINE
               ? POP_OK
               : pop_draft_fail(in->draft, "a value may be at most %d MiB long",
                                POP_LONGEST_LINE >> 20);
}

static pop_status take_value(reader *in, int depth, const char *path) {
    pop_field name = pop_field_of(path);
    bool in_edge = in->cells == &in->draft->edge_cells;
    int end = in_edge && pop_field_is(name, "target");
    if (!in->cells) {
        if (depth == 1 && pop_field_is(name, "graph.directed"))
            in->draft->network->directed = !pop_field_is(in->text, "0");
    } else if (end || pop_field_is(name, in_edge ? "source" : "id")) {
        if (in->ids[end].length)
            return pop_draft_fail(in->draft, "%s is given twice; a ] may be missing above", path);
        in->ids[end] = in->text;
    } else {
        pop_cells_put(in->cells, pop_cells_named(in->cells, name), in->row, in->text);
    }
    return POP_OK;
}

static pop_status read_list(reader *in, int depth, const char *path);

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
static pop_status take_list(reader *in, int depth, const char *path) {
    pop_draft *draft = in->draft;
    pop_field name = pop_field_of(path);
    bool node = depth == 1 && pop_field_is(name, "graph.node");
    bool edge = depth == 1 && pop_field_is(name, "graph.edge");
    if (depth == POP_DEEPEST_NESTING)
        return pop_draft_fail(draft, "lists may be nested at most %d deep", POP_DEEPEST_NESTING);
    if (!depth && (pop_field_is(name, "node") || pop_field_is(name, "edge")))
        return pop_draft_fail(draft, "this %s is outside the graph; there is a ] too many above",
                              path);
    if (!depth && pop_field_is(name, "graph")) {
        if (in->has_graph)
            return pop_draft_fail(draft, "this is a second graph; save each in a file of its own");
        in->has_graph = true;
    }
    if (!node && !edge)
        return read_list(in, depth + 1, path);
    in->cells = node ? &draft->node_cells : &draft->edge_cells;
    in->row = node ? draft->declared_count : draft->network->edge_count;
    in->ids[0] = in->ids[1] = pop_field_of("");
    pop_status status = read_list(in, depth + 1, "");
    in->cells = NULL;
    if (status)
        return status;
    return node ? pop_draft_declare_node(draft, in->ids[0])
                : pop_draft_add_edge(draft, in->ids[0], in->ids[1], true);
}

/* A key within a list is called `path.key`. */
// NOLINTNEXTLINE(misc-no-recursion)
static pop_status read_list(reader *in, int depth, const char *path) {
    pop_status status;
    while (!(status = next(in)) && in->kind != (depth ? CLOSE : END)) {
        if (in->kind == END)
            return pop_draft_fail(in->draft,
                                  "the file ends inside a list; it is cut short, or lacks a ]");
        if (in->kind != WORD || pop_field_is_number(in->text))
            return pop_draft_fail(in->draft, "expected a key, found %.*s",
                                  POP_FIELD_SHOWN(in->text));
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, "%s%s%.*s", path, *path ? "." : "", POP_FIELD_SHOWN(in->text));
        if ((status = next(in)))
            break;
        if (in->kind == END || in->kind == CLOSE)
            return pop_draft_fail(in->draft, "%s has no value", name);
        if ((status = in->kind == OPEN ? take_list(in, depth, name) : take_value(in, depth, name)))
            break;
    }
    return status;
}

pop_status pop_gml_read(pop_draft *draft) {
    reader in = {.draft = draft, .at = draft->records.text};
    draft->records.line = 1;
    draft->only_declared = true;
    draft->naming[0] = "label";
    draft->naming[1] = "name";
    pop_status status = read_list(&in, 0, "");
    if (draft->network->directed) { /* which a file may say after its edges */
        free(draft->network->mutual);
        draft->network->mutual = NULL;
    }
    return status;
}

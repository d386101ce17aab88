/* Reads GraphML with Expat. */
#include "io/read/network_draft.h"

#include "base/error.h"
#include "io/files/input_limits.h"

#include <expat.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_KEYS = 3 * POP_MOST_COLUMNS, CHUNK = 1 << 20 };

typedef enum { DOCUMENT, GRAPHML, KEY, DEFAULT, GRAPH, NODE, EDGE, DATA, OTHER } element;

typedef struct {
    char *id, *name;
    bool for_nodes, for_edges;
} key;

typedef struct {
    pop_draft *draft;
    XML_Parser parser;
    pop_status status;
    element open[POP_DEEPEST_NESTING + 1];
    uint32_t depth, key_count;
    key keys[MOST_KEYS];
    const key *current; /* whose value is being read; NULL once that turns out to hold markup */
    pop_bytes text;
    XML_Index progress; /* where the last event was */
    bool has_graph, directed, oriented;
} reader;

static const char *attribute(const char **pairs, const char *name, const char *fallback) {
    for (; *pairs; pairs += 2)
        if (strcmp(pairs[0], name) == 0)
            return pairs[1];
    return fallback;
}

static bool is_true(const char *text) {
    return strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
}

static pop_status add_key(reader *in, const char **pairs) {
    const char *id = attribute(pairs, "id", ""), *domain = attribute(pairs, "for", "all");
    if (in->key_count == MOST_KEYS)
        return pop_draft_fail(in->draft, "a file may declare at most %d keys", MOST_KEYS);
    bool all = strcmp(domain, "all") == 0;
    key *added = &in->keys[in->key_count++];
    *added = (key){strdup(id), strdup(attribute(pairs, "attr.name", id)),
                   all || strcmp(domain, "node") == 0, all || strcmp(domain, "edge") == 0};
    in->current = added;
    return added->id && added->name ? POP_OK : pop_error_no_memory(in->draft->error);
}

/* igraph declares one id twice, for the graph and for nodes. */
static pop_status start_data(reader *in, element owner, const char *id) {
    for (const key *known = in->keys; known < in->keys + in->key_count; known++)
        if (strcmp(known->id, id) == 0 &&
            (owner == NODE ? known->for_nodes : owner != EDGE || known->for_edges)) {
            in->current = known;
            return POP_OK;
        }
    return pop_draft_fail(in->draft, "no <key> above declares \"%.120s\" for this element", id);
}

static pop_status start_graph(reader *in, const char **pairs) {
    const char *edges = attribute(pairs, "edgedefault", "undirected");
    if (in->has_graph)
        return pop_draft_fail(in->draft, "this is a second <graph>, nested or not; save one flat "
                                         "graph in each file");
    in->has_graph = true;
    in->draft->network->directed = in->directed = strcasecmp(edges, "directed") == 0;
    return in->directed || strcasecmp(edges, "undirected") == 0
               ? POP_OK
               : pop_draft_fail(in->draft, "edgedefault is directed or undirected, not \"%.120s\"",
                                edges);
}

static pop_status add_edge(reader *in, const char **pairs) {
    bool directed = is_true(attribute(pairs, "directed", in->directed ? "true" : "false"));
    in->draft->network->directed |= directed;
    return pop_draft_add_edge(in->draft, pop_field_of(attribute(pairs, "source", "")),
                              pop_field_of(attribute(pairs, "target", "")),
                              !directed && !in->oriented);
}

static element element_called(const char *name, element parent) {
    static const char space[] = "http://graphml.graphdrawing.org/xmlns";
    static const struct {
        const char *name;
        element is, within;
    } elements[] = {
        {"data", DATA, NODE},      {"data", DATA, EDGE},          {"edge", EDGE, GRAPH},
        {"node", NODE, GRAPH},     {"data", DATA, GRAPH},         {"key", KEY, GRAPHML},
        {"default", DEFAULT, KEY}, {"graph", GRAPH, GRAPHML},     {"graph", GRAPH, NODE},
        {"graph", GRAPH, EDGE},    {"graphml", GRAPHML, DOCUMENT}};
    const char *local = strrchr(name, ' ');
    if (local && strncmp(name, space, sizeof space - 1) == 0)
        name = local + 1;
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (elements[i].within == parent && strcmp(elements[i].name, name) == 0)
            return elements[i].is;
    return OTHER;
}

static pop_status pass_over(reader *in, const char *name, element parent) {
    const char *local = strrchr(name, ' ');
    local = local ? local + 1 : name;
    if (parent == DOCUMENT || (parent == GRAPH && strcmp(local, "desc") != 0) ||
        (parent == GRAPHML && (strcmp(local, "node") == 0 || strcmp(local, "edge") == 0)))
        return pop_draft_fail(in->draft,
                              "<%.120s> cannot be read here; save a <graph> of plain "
                              "nodes and edges",
                              local);
    const key *marked = parent == DATA || parent == DEFAULT ? in->current : NULL;
    if (!marked)
        return POP_OK;
    in->current = NULL;
    return pop_draft_remark(in->draft, "skipped the markup under the key %.120s", marked->name);
}

static pop_status open_element(reader *in, const char *name, const char **pairs) {
    if (in->depth == POP_DEEPEST_NESTING)
        return pop_draft_fail(in->draft, "elements may be nested at most %d deep",
                              POP_DEEPEST_NESTING);
    element parent = in->open[in->depth];
    in->text.size = 0;
    switch (in->open[++in->depth] = element_called(name, parent)) {
    case KEY:
        return add_key(in, pairs);
    case GRAPH:
        return start_graph(in, pairs);
    case NODE:
        return pop_draft_declare_node(in->draft, pop_field_of(attribute(pairs, "id", "")));
    case EDGE:
        return add_edge(in, pairs);
    case DATA:
        return start_data(in, parent, attribute(pairs, "key", ""));
    case OTHER:
        return pass_over(in, name, parent);
    default:
        return POP_OK;
    }
}

static void keep_value(reader *in, element owner) {
    pop_draft *draft = in->draft;
    pop_field name = pop_field_of(in->current->name), value = {in->text.data, in->text.size};
    while (value.length && strchr(" \t\n", *value.text))
        value = (pop_field){value.text + 1, value.length - 1};
    while (value.length && strchr(" \t\n", value.text[value.length - 1]))
        value.length--;
    pop_cells *nodes = &draft->node_cells, *edges = &draft->edge_cells;
    if (owner == NODE)
        pop_cells_put(nodes, pop_cells_named(nodes, name), draft->declared_count - 1, value);
    if (owner == EDGE)
        pop_cells_put(edges, pop_cells_named(edges, name), draft->network->edge_count - 1, value);
    if (owner == KEY && in->current->for_nodes)
        pop_cells_set_fallback(nodes, pop_cells_named(nodes, name), value);
    if (owner == KEY && in->current->for_edges)
        pop_cells_set_fallback(edges, pop_cells_named(edges, name), value);
    if (owner == GRAPH && strcmp(name.text, "populace.oriented") == 0)
        in->oriented = pop_field_starts_with(value, "true");
}

/* Expat may still report an event or two after it has been stopped. */
static bool begin_event(reader *in) {
    in->progress = XML_GetCurrentByteIndex(in->parser);
    in->draft->records.line = XML_GetCurrentLineNumber(in->parser);
    return !in->status;
}

static void end_event(reader *in, pop_status status) {
    if ((in->status = status))
        XML_StopParser(in->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **pairs) {
    if (begin_event(context))
        end_event(context, open_element(context, name, pairs));
}

static void on_end(void *context, const char *name) {
    reader *in = context;
    (void)name;
    element closed = in->status ? OTHER : in->open[in->depth--];
    if ((closed == DATA || closed == DEFAULT) && in->current)
        keep_value(in, in->open[in->depth]);
}

static pop_status refuse_length(reader *in) {
    return pop_draft_fail(in->draft, "a tag or a value may be at most %d MiB long",
                          POP_LONGEST_LINE >> 20);
}

static void on_text(void *context, const char *text, int length) {
    reader *in = context;
    element within = in->open[in->depth];
    in->progress = XML_GetCurrentByteIndex(in->parser);
    if (in->status || (within != DATA && within != DEFAULT))
        return;
    if (in->text.size + (size_t)length > POP_LONGEST_LINE)
        end_event(in, refuse_length(in));
    else if (!pop_bytes_append(&in->text, text, (size_t)length))
        end_event(in, pop_error_no_memory(in->draft->error));
}

/* Entities can only be declared in an internal subset, since no external one is fetched. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset) {
    reader *in = context;
    (void)name, (void)system, (void)public;
    if (begin_event(in) && has_subset)
        end_event(in, pop_draft_fail(in->draft, "entity declarations are not read; take out the "
                                                "<!DOCTYPE ... [ ... ]>"));
}

static void on_unknown_entity(void *context, const char *name, int is_parameter) {
    reader *in = context;
    (void)is_parameter;
    if (begin_event(in))
        end_event(in, pop_draft_fail(in->draft, "the entity &%.120s; is not XML's own", name));
}

static pop_status parse(reader *in, const char *text, size_t size) {
    XML_SetUserData(in->parser, in);
    XML_SetElementHandler(in->parser, on_start, on_end);
    XML_SetCharacterDataHandler(in->parser, on_text);
    XML_SetStartDoctypeDeclHandler(in->parser, on_doctype);
    XML_SetSkippedEntityHandler(in->parser, on_unknown_entity);
    for (size_t done = 0, chunk; done < size; done += chunk) {
        chunk = size - done < CHUNK ? size - done : CHUNK;
        if (done - (size_t)in->progress > POP_LONGEST_LINE)
            return refuse_length(in);
        if (XML_Parse(in->parser, text + done, (int)chunk, done + chunk == size) == XML_STATUS_OK)
            continue;
        enum XML_Error cause = XML_GetErrorCode(in->parser);
        if (!begin_event(in))
            return in->status;
        return cause == XML_ERROR_NO_MEMORY
                   ? pop_error_no_memory(in->draft->error)
                   : pop_draft_fail(in->draft, "the XML is broken or cut short: %s",
                                    XML_ErrorString(cause));
    }
    return POP_OK;
}

pop_status pop_graphml_read(pop_draft *draft) {
    const char *text = draft->records.text + strspn(draft->records.text, " \t\r\n");
    /* A file that says it is UTF-16 has been decoded already. */
    char declaration[80] = "";
    memccpy(declaration, text, '>', strnlen(text, sizeof declaration - 1));
    const char *encoding = strcasestr(declaration, "utf") ? "UTF-8" : NULL;
    reader *in = calloc(1, sizeof *in);
    if (!in)
        return pop_error_no_memory(draft->error);
    in->draft = draft;
    in->parser = XML_ParserCreateNS(encoding, ' ');
    draft->only_declared = true;
    pop_status status =
        in->parser ? parse(in, text, strlen(text)) : pop_error_no_memory(draft->error);
    XML_ParserFree(in->parser);
    for (uint32_t i = 0; i < in->key_count; i++) {
        free(in->keys[i].id);
        free(in->keys[i].name);
    }
    free(in->text.data);
    free(in);
    return status;
}

/* A specification from a YAML file. Scalars stay text, so YAML's own types surprise nobody. */
#include "study/spec_tree.h"

#include "base/error.h"
#include "io/files/text_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <yaml.h>

enum { MAX_BYTES = 4 << 20, MAX_ALIASED_BYTES = 16 << 20, MAX_ANCHORS = 256 };

typedef struct {
    pop_spec *spec;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    pop_node here; /**< where the event stands */
    struct {
        const char *name;
        const pop_node *node;
    } anchors[MAX_ANCHORS];
    size_t anchor_count, aliased_bytes;
} reader;

static pop_status refuse_syntax(reader *file, pop_error *error) {
    const yaml_parser_t *parser = &file->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return pop_error_no_memory(error);
    if (parser->error == YAML_READER_ERROR) {
        file->here.line = 1;
        for (size_t i = 0; i < parser->problem_offset && file->text[i]; i++)
            file->here.line += file->text[i] == '\n';
        return pop_node_fail(&file->here, error, "%s; save the file as UTF-8", parser->problem);
    }
    file->here.line = parser->problem_mark.line + 1;
    pop_node_fail(&file->here, error, "this is not YAML: %s", parser->problem);
    if (parser->context)
        pop_error_append(error, " %s from line %zu", parser->context,
                         parser->context_mark.line + 1);
    pop_error_append(error, "; indent with spaces, and put quotes round a value with odd signs");
    return POP_EINPUT;
}

static pop_status next_event(reader *file, pop_error *error) {
    yaml_event_delete(&file->event);
    if (!yaml_parser_parse(&file->parser, &file->event))
        return refuse_syntax(file, error);
    file->here.line = file->event.start_mark.line + 1;
    if (file->event.type == YAML_SCALAR_EVENT &&
        strlen((const char *)file->event.data.scalar.value) != file->event.data.scalar.length)
        return pop_node_fail(&file->here, error, "a value cannot hold a NUL character");
    return POP_OK;
}

static pop_status check_depth(const reader *file, int depth, pop_error *error) {
    if (depth <= POP_SPEC_MAX_DEPTH)
        return POP_OK;
    return pop_node_fail(&file->here, error, "this is nested more than %d deep",
                         POP_SPEC_MAX_DEPTH);
}

static pop_status copy_node(reader *file, pop_node *parent, const char *key, const pop_node *from,
                            int depth, pop_error *error) {
    pop_node shape = *from, *node;
    shape.key = key;
    file->aliased_bytes += strlen(from->text) + (parent->kind == POP_NODE_MAP ? strlen(key) : 0);
    if (file->aliased_bytes > MAX_ALIASED_BYTES)
        return pop_node_fail(&file->here, error, "the aliases stand for more than %d MB of text",
                             MAX_ALIASED_BYTES >> 20);
    pop_status status = check_depth(file, depth, error);
    if (status || (status = pop_node_add(file->spec, parent, shape, &node, error)))
        return status;
    for (const pop_node *child = from->first; child && !status; child = child->next)
        status = copy_node(file, node, child->key, child, depth + 1, error);
    return status;
}

static pop_status add_alias(reader *file, pop_node *parent, const char *key, int depth,
                            pop_error *error) {
    const char *name = (const char *)file->event.data.alias.anchor;
    for (size_t i = file->anchor_count; i--;)
        if (strcmp(file->anchors[i].name, name) == 0)
            return copy_node(file, parent, key, file->anchors[i].node, depth, error);
    return pop_node_fail(&file->here, error, "*%.200s needs a whole &%.200s before it", name, name);
}

static pop_status add_children(reader *file, pop_node *parent, int depth, pop_error *error);

/* An anchor is noted once its node is whole, so no alias can stand inside its own anchor. */
static pop_status add_value(reader *file, pop_node *parent, pop_node shape, int depth,
                            pop_error *error) {
    const yaml_event_t *event = &file->event;
    const yaml_char_t *anchor;
    if (event->type == YAML_ALIAS_EVENT)
        return add_alias(file, parent, shape.key, depth, error);
    if (event->type == YAML_SCALAR_EVENT) {
        shape.text = (const char *)event->data.scalar.value;
        anchor = event->data.scalar.anchor;
    } else {
        bool is_map = event->type == YAML_MAPPING_START_EVENT;
        shape.kind = is_map ? POP_NODE_MAP : POP_NODE_LIST;
        anchor = is_map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
    }
    const char *name = anchor ? pop_arena_print(&file->spec->arena, "%s", anchor) : "";
    pop_node *node;
    pop_status status =
        name ? pop_node_add(file->spec, parent, shape, &node, error) : pop_error_no_memory(error);
    if (!status && shape.kind != POP_NODE_TEXT)
        status = add_children(file, node, depth + 1, error);
    if (status || !*name)
        return status;
    if (file->anchor_count == MAX_ANCHORS)
        return pop_node_fail(node, error, "a study may have at most %d anchors", MAX_ANCHORS);
    file->anchors[file->anchor_count].name = name;
    file->anchors[file->anchor_count++].node = node;
    return POP_OK;
}

static pop_status add_children(reader *file, pop_node *parent, int depth, pop_error *error) {
    const yaml_event_t *event = &file->event;
    pop_status status = check_depth(file, depth, error);
    while (!status && !(status = next_event(file, error)) &&
           event->type != YAML_MAPPING_END_EVENT && event->type != YAML_SEQUENCE_END_EVENT) {
        pop_node shape = file->here;
        if (parent->kind == POP_NODE_MAP) {
            if (event->type != YAML_SCALAR_EVENT)
                return pop_node_fail(&shape, error, "a key must be a plain name");
            shape.key = pop_arena_print(&file->spec->arena, "%s", event->data.scalar.value);
            status = shape.key ? next_event(file, error) : pop_error_no_memory(error);
        }
        if (!status)
            status = add_value(file, parent, shape, depth, error);
    }
    return status;
}

static pop_status skip_to(reader *file, yaml_event_type_t passed, yaml_event_type_t also,
                          pop_error *error) {
    pop_status status;
    while (!(status = next_event(file, error)) &&
           (file->event.type == passed || file->event.type == also)) {
    }
    return status;
}

static pop_status read_document(reader *file, pop_error *error) {
    pop_status status = skip_to(file, YAML_STREAM_START_EVENT, YAML_DOCUMENT_START_EVENT, error);
    if (status)
        return status;
    if (file->event.type != YAML_MAPPING_START_EVENT)
        return pop_node_fail(&file->here, error,
                             "a study's file has lines like \"model: sir\" and \"steps: 100\"");
    pop_node *root = &file->spec->root;
    root->file = file->here.file;
    root->line = file->here.line;
    if ((status = add_children(file, root, 1, error)) ||
        (status = skip_to(file, YAML_DOCUMENT_END_EVENT, YAML_DOCUMENT_END_EVENT, error)) ||
        file->event.type == YAML_STREAM_END_EVENT)
        return status;
    return pop_node_fail(&file->here, error,
                         "a file holds one study; remove the ---, or list designs under blocks");
}

static pop_status parse(reader *file, const char *path, size_t size, pop_error *error) {
    pop_spec *spec = file->spec;
    const char *whole = pop_node_path(&spec->root, path, &spec->arena);
    file->here.file = pop_arena_print(&spec->arena, "%s", path);
    if (whole)
        file->here.folder =
            pop_arena_print(&spec->arena, "%.*s", (int)(strrchr(whole, '/') - whole), whole);
    if (!file->here.file || !file->here.folder || !yaml_parser_initialize(&file->parser))
        return pop_error_no_memory(error);
    yaml_parser_set_input_string(&file->parser, (const unsigned char *)file->text, size);
    pop_status status = read_document(file, error);
    yaml_event_delete(&file->event);
    yaml_parser_delete(&file->parser);
    return status;
}

pop_status pop_spec_read(const char *path, pop_spec **spec, pop_error *error) {
    pop_status status = pop_spec_create(spec, error);
    if (status)
        return status;
    struct stat facts;
    char *text = NULL;
    size_t size = stat(path, &facts) == 0 ? (size_t)facts.st_size : 0;
    if (size <= MAX_BYTES)
        status = pop_text_file_read(path, &text, &size, error);
    if (!status && size > MAX_BYTES)
        status = pop_error_set(error, POP_EINPUT,
                               "%s is over %d MB, the most that a study's file may be; put a long "
                               "design in a CSV file, and name it under points",
                               path, MAX_BYTES >> 20);
    if (!status)
        status = parse(&(reader){.spec = *spec, .text = text}, path, size, error);
    free(text);
    return pop_spec_finish(spec, status, error);
}

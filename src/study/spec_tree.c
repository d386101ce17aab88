#include "study/spec_tree.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#undef pop_node_fail

bool pop_key_equals(const char *a, const char *b) {
    for (; *a && *b; a++, b++)
        if (*a != *b && !(strchr("-_", *a) && strchr("-_", *b)))
            return false;
    return *a == *b;
}

pop_node *pop_node_get(const pop_node *map, const char *key) {
    for (pop_node *node = map && map->kind == POP_NODE_MAP ? map->first : NULL; node;
         node = node->next)
        if (pop_key_equals(node->key, key))
            return node;
    return NULL;
}

const pop_node *pop_node_first(const pop_node *node) {
    return !node || node->kind == POP_NODE_TEXT ? node : node->first;
}

const pop_node *pop_node_after(const pop_node *node, const pop_node *item) {
    return item == node ? NULL : item->next;
}

pop_status pop_node_blame(const pop_node *node, pop_status status, pop_error *error) {
    if (status != POP_EINPUT || !error || !node || !node->file)
        return status;
    pop_error cause = *error;
    return pop_error_set(error, status, "%s:%zu: %s", node->file, node->line, cause.message);
}

pop_status pop_node_fail(const pop_node *node, pop_error *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    pop_error_vset(error, POP_EINPUT, format, values);
    va_end(values);
    return pop_node_blame(node, POP_EINPUT, error);
}

pop_status pop_node_add(pop_spec *spec, pop_node *parent, pop_node shape, pop_node **added,
                        pop_error *error) {
    bool keyed = parent->kind == POP_NODE_MAP;
    if (++spec->node_count > POP_SPEC_MAX_NODES)
        return pop_node_fail(&shape, error,
                             "a study may have at most %d values, with its aliases written out; "
                             "use ranges, or a CSV file of points",
                             POP_SPEC_MAX_NODES);
    if (keyed && parent->count == POP_SPEC_MAX_KEYS)
        return pop_node_fail(&shape, error, "%s has more than %d keys", parent->key,
                             POP_SPEC_MAX_KEYS);
    if (keyed && !shape.from_option && pop_node_get(parent, shape.key))
        return pop_node_fail(&shape, error, "%s is given twice; keep one", shape.key);
    shape.key = keyed ? pop_arena_print(&spec->arena, "%s", shape.key) : parent->key;
    shape.text = shape.text ? pop_arena_print(&spec->arena, "%s", shape.text) : "";
    shape.first = shape.last = shape.next = NULL;
    shape.count = 0;
    pop_node *node = pop_arena_take(&spec->arena, 1, sizeof *node);
    if (!node || !shape.key || !shape.text)
        return pop_error_no_memory(error);
    *node = shape;
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    parent->count++;
    if (added)
        *added = node;
    return POP_OK;
}

pop_status pop_node_expect(const pop_node *node, pop_node_kind kind, pop_error *error) {
    static const char *const kinds[] = {"one value", "a list", "a mapping of NAME: VALUE"};
    if (node->kind == kind)
        return POP_OK;
    return pop_node_fail(node, error, "%s needs %s here, not %s", node->key, kinds[kind],
                         node->kind == POP_NODE_TEXT && !*node->text ? "nothing"
                                                                     : kinds[node->kind]);
}

static size_t count_names(const char *const *names) {
    size_t count = 0;
    while (names[count])
        count++;
    return count;
}

static uint32_t find_name(const char *const *names, const char *name) {
    uint32_t index = 0;
    while (names[index] && !pop_key_equals(names[index], name))
        index++;
    return index;
}

pop_status pop_node_check_keys(const pop_node *map, const char *const *keys, pop_error *error) {
    if (pop_node_expect(map, POP_NODE_MAP, error))
        return POP_EINPUT;
    for (const pop_node *node = map->first; node; node = node->next)
        if (!keys[find_name(keys, node->key)]) {
            pop_node_fail(node, error, "%s has no key \"%.200s\"", map->key, node->key);
            pop_error_suggest(error, node->key, keys, count_names(keys));
            return POP_EINPUT;
        }
    return POP_OK;
}

pop_status pop_node_count(const pop_node *map, const char *key, uint64_t least, uint64_t most,
                          uint64_t *value, pop_error *error) {
    const pop_node *node = pop_node_get(map, key);
    if (!node)
        return POP_OK;
    if (pop_node_expect(node, POP_NODE_TEXT, error))
        return POP_EINPUT;
    return pop_node_blame(node, pop_count_parse(key, node->text, least, most, value, error), error);
}

pop_status pop_node_number(const pop_node *map, const char *key, double *value, pop_error *error) {
    const pop_node *node = pop_node_get(map, key);
    if (!node || pop_number_parse(node->text, value))
        return POP_OK;
    return pop_node_fail(node, error, "%s must be a number, not \"%.200s\"", key, node->text);
}

pop_status pop_node_choice(const pop_node *map, const char *key, const char *const *names,
                           uint32_t *value, pop_error *error) {
    const pop_node *node = pop_node_get(map, key);
    if (!node || names[ *value = find_name(names, node->text)])
        return POP_OK;
    pop_node_fail(node, error, "%s cannot be \"%.200s\"", key, node->text);
    pop_error_suggest(error, node->text, names, count_names(names));
    return POP_EINPUT;
}

const char *pop_node_path(const pop_node *node, const char *path, pop_arena *arena) {
    return *path == '/' ? pop_arena_print(arena, "%s", path)
                        : pop_arena_print(arena, "%s/%s", node->folder, path);
}

/* The tree of a specification. Every leaf is text, and knows where it was written. */
#ifndef POP_STUDY_SPEC_TREE_H
#define POP_STUDY_SPEC_TREE_H

#include <populace/spec.h>

#include "base/arena.h"

enum { POP_SPEC_MAX_DEPTH = 16, POP_SPEC_MAX_NODES = 1000000, POP_SPEC_MAX_KEYS = 2048 };

typedef enum { POP_NODE_TEXT, POP_NODE_LIST, POP_NODE_MAP } pop_node_kind;

typedef struct pop_node {
    pop_node_kind kind;
    const char *key;  /**< an item of a list has the list's */
    const char *text; /**< "" for a list or a map */
    struct pop_node *first, *last, *next;
    size_t count;
    const char *file;   /**< for messages; NULL if it came from no file */
    const char *folder; /**< absolute: where its relative paths start */
    size_t line;
    bool from_option;
} pop_node;

struct pop_spec {
    pop_arena arena;
    pop_node root;
    const char *working_folder, *model;
    size_t node_count;
};

/** Appends a copy of `shape`, without its children, and of its strings. A key that a map already
 *  has is refused unless it comes from an option. */
pop_status pop_node_add(pop_spec *spec, pop_node *parent, pop_node shape, pop_node **added,
                        pop_error *error);

/** Ends the making of a specification: finds its model or, after a failure, frees it. */
pop_status pop_spec_finish(pop_spec **spec, pop_status status, pop_error *error);

/** Whether two keys are one; "-" and "_" are alike. */
bool pop_key_equals(const char *a, const char *b);

const pop_scenario_key *pop_scenario_key_named(const char *name);

/** NULL if there is no such key, or no map. */
pop_node *pop_node_get(const pop_node *map, const char *key);

/** The children of a list or a map. A text is its own one item, and NULL has none. */
const pop_node *pop_node_first(const pop_node *node);
const pop_node *pop_node_after(const pop_node *node, const pop_node *item);

/** Fails with POP_EINPUT and a message that starts with the file and the line, if it has them. */
pop_status pop_node_fail(const pop_node *node, pop_error *error, const char *format, ...)
    POP_PRINTF(3);

/** Puts the same before the message of a failure, and returns `status`. */
pop_status pop_node_blame(const pop_node *node, pop_status status, pop_error *error);

pop_status pop_node_expect(const pop_node *node, pop_node_kind kind, pop_error *error);

/** Refuses anything but a map of these keys, which end with NULL. */
pop_status pop_node_check_keys(const pop_node *map, const char *const *keys, pop_error *error);

/** These leave the value alone if the key is absent. `names` ends with NULL. */
pop_status pop_node_count(const pop_node *map, const char *key, uint64_t least, uint64_t most,
                          uint64_t *value, pop_error *error);
pop_status pop_node_number(const pop_node *map, const char *key, double *value, pop_error *error);
pop_status pop_node_choice(const pop_node *map, const char *key, const char *const *names,
                           uint32_t *value, pop_error *error);

/** `path` as an absolute one, or NULL if memory runs out. */
const char *pop_node_path(const pop_node *node, const char *path, pop_arena *arena);

#ifdef __clang_analyzer__
#include "base/error.h"
#define pop_node_fail(...) pop_error_known(pop_node_fail(__VA_ARGS__), POP_EINPUT)
#endif

#endif

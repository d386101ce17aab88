/* A model's serial code. Each macro is followed by a body that sees `sim`, `p` and `g`.
 *
 *   POP_INIT { }                     builds tick 0
 *   POP_STEP { }                     one tick
 *   POP_ACTION(id, "Label") { }      a one-off change between ticks
 *   POP_PREPARE_VIEW { }             sets VIEW lanes before a snapshot
 *   POP_STATS(SCALAR(id, "Label"), VECTOR(id, "Label"), HISTOGRAM(id, "Label", bins, low, high)) {
 *       out->id = ...;               runs only when statistics are sampled
 *   }
 *
 * The last two observe: they may change VIEW lanes and nothing else. */
#ifndef POPULACE_HOST_DECLARE_HOOKS_H
#define POPULACE_HOST_DECLARE_HOOKS_H

#include <populace/kernel/declare_model.h>

/* POP_LAYOUT lets a later initialiser replace a default. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Winitializer-overrides"
#else
#pragma GCC diagnostic ignored "-Woverride-init"
#endif

#define POP__HOOK_BODY(function, globals, columns)                                \
    static void function(POP_UNUSED pop_sim *sim, POP_UNUSED const pop_params *p, \
                         POP_UNUSED globals *g, POP_UNUSED columns *out)

/* Serial code may use doubles, which a kernel may not. */
#define POP__HOOK(number, kind, name, function, globals_type, columns_type, ...)               \
    _Pragma("GCC diagnostic ignored \"-Wdouble-promotion\"")                                   \
    POP__HOOK_BODY(function, globals_type, columns_type);                                      \
    static pop_status function##_hook(pop_sim *pop__sim, const pop_call *pop__call) {          \
        function(pop__sim, pop__call->params, pop__call->globals, (void *)pop__call->columns); \
        return POP_OK;                                                                         \
    }                                                                                          \
    POP__PART(number, kind, name, .hook = function##_hook, __VA_ARGS__);                       \
    POP__HOOK_BODY(function, globals_type, columns_type)

#define POP_INIT POP__HOOK(__COUNTER__, POP_INIT_PART, "init", pop__init, pop_globals, void, )
#define POP_STEP POP__HOOK(__COUNTER__, POP_STEP_PART, "step", pop__step, pop_globals, void, )
#define POP_ACTION(name, text)                                                            \
    POP__HOOK(__COUNTER__, POP_ACTION_PART, #name, pop__action_##name, pop_globals, void, \
              .label = text)
#define POP_PREPARE_VIEW                                                                        \
    POP__HOOK(__COUNTER__, POP_VIEW_PART, "prepare_view", pop__prepare_view, const pop_globals, \
              void, )

typedef struct {
    double x, y, magnitude;
} pop_vector_stat;

#define POP__STAT(use, stat) use##stat
#define POP__STAT_FIELD_SCALAR(id, label) double id;
#define POP__STAT_FIELD_VECTOR(id, label) pop_vector_stat id;
#define POP__STAT_FIELD_HISTOGRAM(id, label, bins, low, high) double id[bins];
#define POP__STAT_DEF_SCALAR(id, label) {#id, label, POP_SCALAR, 0, 0, 0},
#define POP__STAT_DEF_VECTOR(id, label) {#id, label, POP_VECTOR, 0, 0, 0},
#define POP__STAT_DEF_HISTOGRAM(id, label, bins, low, high) \
    {#id, label, POP_HISTOGRAM, bins, low, high},

#define POP_STATS(...)                                                                            \
    typedef struct {                                                                              \
        POP__EACH(POP__STAT, POP__STAT_FIELD_, __VA_ARGS__)                                       \
    } pop_stats;                                                                                  \
    static const pop_stat_def pop__stats[] = {POP__EACH(POP__STAT, POP__STAT_DEF_, __VA_ARGS__)}; \
    POP__HOOK(__COUNTER__, POP_STATS_PART, "stats", pop__sample, const pop_globals, pop_stats,    \
              .stats = pop__stats, .stat_count = POP__COUNT(__VA_ARGS__))

/** The graph that the spring layout follows, and its constants: POP_LAYOUT(ties, .length = 0);
 *  Without it the layout takes the first graph and POP_DEFAULT_SPRINGS. */
#define POP_LAYOUT(graph, ...) POP__LAYOUT(__COUNTER__, graph, __VA_ARGS__)
#define POP__LAYOUT(number, graph, ...)                                  \
    POP__PART(number, POP_LAYOUT_PART, "layout", .owner = graph##__part, \
              .springs = {POP_DEFAULT_SPRINGS, __VA_ARGS__})

#endif

/* What a study varies, and the values that each such factor takes. */
#ifndef POP_STUDY_LEVELS_H
#define POP_STUDY_LEVELS_H

#include <populace/study_plan.h>

#include "study/spec_tree.h"

#define POP_ACTION_PREFIX "action."

/** How many levels a study may list, or have written out from its ranges. */
enum { POP_MAX_LEVELS = 4000000 };

typedef struct {
    const char *name;
    const pop_param_def *param; /**< NULL for an action's tick */
    double base;                /**< its value where it is not varied */
    const char **tables;        /**< a table's levels, of which a value is the index */
    uint32_t table_count;
} pop_factor;

/* ---- factors.c ---- */

/** Adds the factor if the study lacks it. A failure names the nearest parameter or action. */
pop_status pop_factor_find(pop_study *study, const char *name, uint32_t *index, pop_error *error);

/** Reads and checks one value, which a table's factor then keeps. */
pop_status pop_factor_parse(pop_study *study, pop_factor *factor, const char *text, double *value,
                            pop_error *error);

bool pop_factor_has_labels(const pop_factor *factor);
bool pop_factor_is_real(const pop_factor *factor);

/** The shortest decimal that makes the same float, which is all that a model sees of it. */
double pop_shortest_real(double value);

/* ---- levels.c ---- */

typedef struct {
    uint64_t count;     /**< 0 for a span, which only a draw can take values from */
    const double *list; /**< NULL for a span, or for equal steps */
    double from, to, step;
    double scale; /**< of equal steps: the power of ten that makes all three whole */
    bool real, logarithmic;
} pop_levels;

double pop_levels_at(const pop_levels *levels, uint64_t index);

/** The value that lies `share` of the way along, for a share in [0, 1). */
double pop_levels_draw(const pop_levels *levels, double share);

/** The index of the first level that has this value, or the count. */
uint64_t pop_levels_find(const pop_levels *levels, double value);

/** From the span's start to `to`, on its scale, with no rounding. */
double pop_levels_between(const pop_levels *span, double to, double share);

/* ---- levels_read.c ---- */

/** Reads a text, a list, or a map with from and to. Only if `drawn` may it be a span. */
pop_status pop_levels_read(pop_study *study, pop_factor *factor, const pop_node *node, bool drawn,
                           pop_levels *levels, pop_error *error);

/** A list that is being made. A zeroed one is empty, and the caller frees `values`. */
typedef struct {
    double *values;
    size_t count, capacity;
} pop_level_list;

pop_status pop_level_list_add(pop_study *study, pop_level_list *list, double value,
                              pop_error *error);

/** Copies it into the study. */
pop_status pop_level_list_keep(pop_study *study, const pop_level_list *list, pop_levels *levels,
                               pop_error *error);

#endif

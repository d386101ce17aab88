/* The inside of a study. Everything that it points to is in its arena, but for the scenario. */
#ifndef POP_STUDY_PLAN_H
#define POP_STUDY_PLAN_H

#include <populace/condition.h>
#include <populace/search.h>
#include <populace/study.h>

#include "study/levels.h"

#include <jansson.h>

enum { POP_SPEC_VERSION = 1 };

#define POP_MAX_STUDY_TICK 1000000000000000u
#define POP_MAX_STUDY_RUNS 1000000000000000u

typedef enum {
    POP_FACTORIAL,
    POP_ZIP,
    POP_ONE_AT_A_TIME,
    POP_LATIN_HYPERCUBE,
    POP_RANDOM_DESIGN
} pop_design;

extern const char *const pop_design_names[];

/** A factor as one block varies it. */
typedef struct {
    uint32_t factor;
    pop_levels levels;
    uint64_t base_at; /**< one at a time: the level that the centre has, or the count */
} pop_axis;

typedef struct {
    pop_design design;
    uint64_t first, count; /**< of its points */
    uint32_t axis_count;
    pop_axis axes[POP_MAX_FACTORS];
} pop_design_block;

/** The ticks, with both ends, over which a statistic is reduced. */
typedef struct {
    uint32_t column;
    uint64_t from, to;
} pop_window;

typedef struct {
    enum {
        POP_MEASURE_FINAL,
        POP_MEASURE_WINDOW,
        POP_MEASURE_AT,
        POP_MEASURE_FIRST,
        POP_MEASURE_DISTANCE
    } kind;
    const char *formula; /**< in its one spelling */
    uint32_t column, window;
    pop_reduction reduction;
    uint64_t tick;
    pop_condition *condition;
} pop_measure;

typedef enum { POP_RMSE, POP_MAE, POP_SQRT_RMSE, POP_SCALED_RMSE } pop_distance;

extern const char *const pop_distance_names[];

typedef struct {
    pop_distance distance;
    size_t row_count;
    uint32_t column_count;
    double *ticks;     /**< whole, and rising */
    uint32_t *columns; /**< of the statistics */
    double *values;    /**< column by column; NaN is missing */
    double *scales;    /**< each column's largest size */
    bool by_time;      /**< its ticks were worked out from dates or days */
} pop_observed;

typedef enum { POP_RANDOM_SEARCH, POP_HILL_CLIMBING, POP_GENETIC, POP_PATTERN } pop_method;

typedef struct {
    pop_search_goal goal;
    pop_method method;
    bool by_median;
    uint32_t budget, batch, finalists, confirm;
} pop_search_rules;

struct pop_study {
    pop_study_outline outline;
    pop_arena arena;
    const char *model_name;
    char *json;
    uint64_t first_tick; /**< of the checkpoint that its runs resume, or 0 */
    uint64_t warmup, every;

    pop_factor factors[POP_MAX_FACTORS];
    const char *factor_names[POP_MAX_FACTORS];
    void *params;             /**< as the scenario sets them */
    size_t level_total;       /**< in all its lists */
    pop_design_block *blocks; /**< a search has one, for its ranges */
    uint32_t block_count;
    bool has_baseline;
    double baseline[POP_MAX_FACTORS]; /**< NaN where a point keeps its own value */

    pop_measure measures[POP_MAX_MEASURES];
    const char *measure_names[POP_MAX_MEASURES];
    pop_window windows[POP_MAX_MEASURES];
    uint32_t window_count;
    uint32_t *series_columns;
    pop_observed observed;
    pop_search_rules search;
};

/* ---- Each reads its keys from the top of a specification, in this order ---- */

typedef pop_status pop_study_stage(pop_study *study, const pop_node *root, pop_error *error);

pop_study_stage pop_study_read_scenario, pop_study_read_observed, pop_study_read_design,
    pop_study_read_baseline, pop_study_read_measures, pop_study_read_series, pop_study_read_search;

/** Each refuses a factor whose levels the rest of the study would overrule, or hide. */
pop_status pop_factor_check_action(const pop_study *study, const char *id, pop_error *error);
pop_status pop_factor_check_param(const pop_study *study, const pop_param_def *param,
                                  pop_error *error);

/** Makes the block a zip of the file's columns. */
pop_status pop_design_table_read(pop_study *study, const char *path, pop_design_block *block,
                                 pop_error *error);

/** The measure with this name or formula, which is added if the study lacks it. */
pop_status pop_study_find_measure(pop_study *study, const pop_node *node, uint32_t *measure,
                                  pop_error *error);

/** Whether a table has a column of its own with this name. */
bool pop_tables_have_column(const char *name);

/** A failure names the nearest statistic. */
pop_status pop_study_find_column(const pop_study *study, const char *name, uint32_t *column,
                                 pop_error *error);

/** The statistics' columns but for histograms' bins, in an array with room for all of them. */
pop_status pop_study_plain_columns(pop_study *study, uint32_t **columns, uint32_t *count,
                                   pop_error *error);

pop_status pop_observed_read_file(pop_study *study, const pop_node *map, pop_error *error);

/** Makes room in the study's observed series, which has `rows` rows and no column yet. */
pop_status pop_observed_reserve(pop_study *study, size_t rows, size_t columns, pop_error *error);

/** The sum that one observed row adds to a run's distance, and the distance from all rows' sum. */
double pop_observed_gap(const pop_observed *observed, size_t row, const double *columns,
                        size_t *count);
double pop_observed_distance(const pop_observed *observed, double gaps, size_t count);

/** Where in [0, 1) point `index` of `count` lies on one axis of a Latin hypercube. */
double pop_latin_share(uint64_t key, uint64_t index, uint64_t count);

/** Draw `nth` under a key, in [0, 1). */
static inline double pop_keyed_share(uint64_t key, uint64_t nth) {
    return (double)(pop__split_mix(key, nth) >> 11) * 0x1p-53;
}

/** Takes the paths out of a plan's JSON, since a study may be moved with its files. False if memory
 * is short. */
bool pop_study_drop_paths(json_t *plan);

pop_status pop_study_check_shards(const pop_study *study, uint32_t shard_count, pop_error *error);

/** Fills in `json`. */
pop_status pop_study_write_json(pop_study *study, pop_error *error);

#endif

/* A model as plain data. The macros of model.h fill these in, and any language can. */
#ifndef POPULACE_DESCRIPTOR_H
#define POPULACE_DESCRIPTOR_H

#include <populace/error.h>
#include <populace/kernel/fate.h>
#include <populace/kernel/frame.h>

/** Changes whenever a built model would no longer fit the engine. */
#define POP_ABI_VERSION 6

enum { POP_MAX_PARTS = 64, POP_MAX_PARAMS = 256 };

typedef struct pop_sim pop_sim;

typedef enum {
    POP_U8,
    POP_U16,
    POP_U32,
    POP_I8,
    POP_I16,
    POP_I32,
    POP_I64,
    POP_F32,
    POP_F64 /**< for globals only */
} pop_type;

typedef enum { POP_INT, POP_REAL, POP_BOOL, POP_CHOICE, POP_TABLE } pop_param_kind;

typedef struct {
    const char *id, *label;
    pop_param_kind kind;
    size_t offset;            /**< in the parameter struct: an int32_t, a float or a pop_matrix */
    double initial, min, max; /**< both ends are allowed; of a table, for each cell */
    double step;              /**< a slider's increment, or 0. It does not restrict the value */
    bool reload;              /**< fixed once a run is built */
    bool percent;             /**< a fraction that is shown as a percentage */
    const char *sizes;        /**< the population that starts with this many agents, or NULL */
    const char *const *choices;
    const double *cells; /**< a table's default, row by row */
    uint32_t choice_count, rows, columns, cell_count;
} pop_param_def;

/** A scalar, or an array of fixed length, that a model keeps between ticks. It starts at 0. */
typedef struct {
    const char *id;
    pop_type type;
    size_t offset, length;
} pop_global_def;

typedef struct {
    const char *name;
    const char *color; /**< "#RRGGBB" or "#RRGGBBAA" */
} pop_state_def;

typedef enum {
    POP_PLAIN,
    POP_DUAL, /**< others may read it during a pass, as it was when the pass began */
    POP_VIEW, /**< for drawing: outside the state hash, so a step must not depend on it */
    POP_END   /**< an edge's source or target, or a cohort's count: only the engine changes it */
} pop_lane_kind;

typedef struct {
    const char *id;
    pop_lane_kind kind;
    pop_type type;
    double initial;
    const pop_state_def *states; /**< with state_count, the only values that it may hold */
    uint32_t state_count;
    uint32_t place;     /**< if it holds a row of a grid or a population: that part, plus 1 */
    bool scratch;       /**< in cohorts: a working value, which does not tell states apart */
    const char *refers; /**< if it holds references (kernel/references.h): the population's id */
} pop_lane_def;

/** The first lane of cohorts is their count, an i64. */
enum { POP_COUNT_LANE = 0 };

typedef enum {
    POP_SCALAR,
    POP_VECTOR,   /**< three columns: x, y and the magnitude, which the engine fills */
    POP_HISTOGRAM /**< one column for each of `bins` equal parts of [low, high] */
} pop_stat_kind;

typedef struct {
    const char *id, *label;
    pop_stat_kind kind;
    uint32_t bins;
    double low, high;
} pop_stat_def;

/** How many columns a statistic takes. */
POP_INLINE uint32_t pop_stat_columns(const pop_stat_def *stat) {
    return stat->kind == POP_HISTOGRAM ? stat->bins : stat->kind == POP_VECTOR ? 3 : 1;
}

/** The spring layout's constants, in units of the mean spacing between nodes. */
typedef struct {
    float spring, length, repulsion, cutoff, saturation;
} pop_springs;

/** Initialisers for a pop_springs. */
#define POP_DEFAULT_SPRINGS \
    .spring = 0.3f, .length = 1.0f, .repulsion = 0.05f, .cutoff = 2.5f, .saturation = 1.0f

/** Neighbouring rows for a kernel's vector loop. Every array starts at row `first`. */
typedef struct {
    uint32_t first, count;
    const uint8_t *active;
    const uint16_t *leads; /**< POP_BLOCK_ROWS for each draw */
    const uint64_t *keys;
    uint64_t key_base;      /**< added to each of `keys` */
    uint8_t *unsettled;     /**< out: the rows that were left as they were, to be taken singly */
    const uint32_t *staged; /**< the cells of AROUND, for the vector loop (kernel/around.h) */
    void *journal;          /**< takes the rows' events, or NULL (kernel/declare_log.h) */
} pop_block;

typedef struct {
    uint32_t changed; /**< a bit for each lane */
    uint32_t fault, row;
} pop_outcome;

typedef struct {
    uint32_t table; /**< the part whose rows it runs on */
    const char *const *draws;
    uint32_t draw_count;
    /** Marks the rows that take part with 1 and the rest with 0. NULL if all do. */
    void (*select)(const pop_frame *frame, uint32_t first, uint32_t count, uint8_t *active);
    /** Returns a bit for each lane that changed. */
    uint32_t (*run_block)(const pop_frame *frame, const pop_block *block);
    /** Takes the rows at these offsets one by one. Reports the lowest row with a fault. */
    pop_outcome (*run_rows)(const pop_frame *frame, const pop_block *block, const uint32_t *offsets,
                            uint32_t count);
    struct {
        /** Gives each row's cell. NULL if the kernel has no AROUND. */
        void (*centers)(const pop_frame *frame, uint32_t first, uint32_t count, uint32_t *cells);
        uint32_t grid, lanes; /**< a part, and a bit for each of its lanes */
    } around;
    /** Of a pair kernel, which has none of the functions above (kernel/pair_group.h). */
    const struct pop_pair_def *pairs;
} pop_kernel_def;

typedef struct {
    const void *params;
    void *globals;
    double *columns; /**< for the statistics hook to fill */
    void *context;   /**< the part's own */
} pop_call;

/** What becomes of a cell in `state` with `count` neighbours in the counted state. It must depend
 * on its arguments alone. */
typedef pop_fate pop_rule_function(int32_t state, int32_t count, const pop_call *call);

/** Serial code. It fails by pop_fail, by a failed engine call or by its result. */
typedef pop_status pop_hook(pop_sim *sim, const pop_call *call);

typedef enum {
    POP_NO_PART, /**< a gap in the list */
    POP_POPULATION_PART,
    POP_GRAPH_PART,
    POP_LIST_PART,
    POP_GRID_PART,
    POP_KERNEL_PART,
    POP_RULE_PART,
    POP_PLANE_PART,
    POP_COHORTS_PART,
    POP_LOG_PART, /**< its lanes are the fields of an event, and it has no rows */
    POP_LAYOUT_PART,
    POP_INIT_PART,
    POP_STEP_PART,
    POP_ACTION_PART,
    POP_STATS_PART,
    POP_VIEW_PART
} pop_part_kind;

/** One declaration of a model. Only the fields of its kind are set. */
typedef struct {
    pop_part_kind kind;
    const char *id, *label;
    int line;
    const pop_lane_def *lanes; /**< a graph's start with `source` and `target` */
    uint32_t lane_count;
    uint32_t owner; /**< a graph's population, or a layout's graph */
    uint32_t form;  /**< of a grid or the plane: POP_TORUS and the like */
    /** More VIEW lanes, which follow the others in `lanes`, to pass arrays to and from primitives
     *  (bulk.h). They are not shown, saved or inherited, so write one before each use. */
    uint32_t working_lane_count;
    pop_kernel_def kernel;
    pop_rule_function *rule;
    pop_springs springs;
    pop_hook *hook;
    void *context;
    const pop_stat_def *stats;
    uint32_t stat_count;
} pop_part;

typedef struct {
    uint32_t abi_version;
    const char *id, *title, *description;
    const pop_param_def *params;
    const pop_global_def *globals;
    const pop_part *const *parts;
    uint32_t param_count, global_count, part_count;
    bool cpu_only; /**< a device is refused */
    size_t params_size, globals_size;
} pop_model_def;

/* Handles. Each holds the index of a part. */
typedef struct {
    uint32_t part;
} pop_population;

typedef struct {
    uint32_t part;
} pop_graph;

typedef struct {
    uint32_t part;
} pop_list;

typedef struct {
    uint32_t part;
} pop_grid;

typedef struct {
    uint32_t part;
} pop_cohorts;

typedef struct {
    uint32_t part;
} pop_kernel;

typedef struct {
    uint32_t part;
} pop_rule;

typedef struct {
    uint8_t part, index;
    /* As in its pop_lane_def. They are wide, since padding costs instructions in every call. */
    uint16_t type, state_count, place;
} pop_lane;

#endif

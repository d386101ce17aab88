/* Everything that the engine takes for granted about a descriptor is checked here. */
#include "engine/model.h"

#include "base/error.h"
#include "store/lanes.h"

#include <populace/kernel/around.h>
#include <populace/kernel/pair_group.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_BINS = 100000, MOST_CELLS = 1 << 24 };

typedef struct {
    const pop_model_def *def;
    pop_error *error;
    bool failed;
} review;

const char *pop_part_noun(pop_part_kind kind) {
    static const char *const nouns[] = {
        [POP_NO_PART] = "gap",          [POP_POPULATION_PART] = "population",
        [POP_GRAPH_PART] = "graph",     [POP_LIST_PART] = "list",
        [POP_GRID_PART] = "grid",       [POP_KERNEL_PART] = "kernel",
        [POP_LAYOUT_PART] = "layout",   [POP_INIT_PART] = "init",
        [POP_STEP_PART] = "step",       [POP_ACTION_PART] = "action",
        [POP_STATS_PART] = "stats",     [POP_VIEW_PART] = "prepare_view",
        [POP_RULE_PART] = "rule",       [POP_PLANE_PART] = "plane",
        [POP_COHORTS_PART] = "cohorts", [POP_LOG_PART] = "log",
    };
    return (unsigned)kind <= POP_VIEW_PART ? nouns[kind] : "part";
}

bool pop_color_parse(const char *text, uint32_t *rgba) {
    if (!text || text[0] != '#')
        return false;
    size_t digits = strspn(text + 1, "0123456789abcdefABCDEF");
    uint32_t value = (uint32_t)strtoul(text + 1, NULL, 16);
    *rgba = digits == 6 ? value << 8 | 0xFF : value;
    return text[1 + digits] == '\0' && (digits == 6 || digits == 8);
}

/* Keeps the first complaint. Returns whether all is well so far. */
static bool require(review *check, bool holds, const char *noun, const char *id,
                    const char *complaint) {
    if (!holds && !check->failed)
        pop_error_set(check->error, POP_EINPUT, "%s: %s \"%s\" %s",
                      check->def->id ? check->def->id : "a model", noun, id ? id : "", complaint);
    check->failed |= !holds;
    return !check->failed;
}

static bool require_array(review *check, const void *array, size_t count, const char *noun,
                          const char *id) {
    return require(check, array || !count, noun, id, "has an array or an entry that is NULL");
}

static bool require_id(review *check, const char *noun, const char *id) {
    static const char allowed[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return require(
        check, id && *id && !id[strspn(id, allowed)] && !strspn(id, "0123456789"), noun, id,
        "needs an id of letters, digits and underscores that does not start with a digit");
}

static void require_distinct(review *check, const char *noun, const char *id, const char *earlier) {
    require(check, strcmp(id, earlier) != 0, noun, id, "is declared twice");
}

static bool in_range(const pop_param_def *param, double value) {
    return value >= param->min && value <= param->max && fabs(value) <= (double)FLT_MAX;
}

static void review_values(review *check, const pop_param_def *param) {
    const char *noun = "parameter", *id = param->id;
    if (param->kind == POP_TABLE) {
        uint64_t cells = (uint64_t)param->rows * param->columns;
        if (require(check,
                    cells && cells <= MOST_CELLS &&
                        (param->cell_count == cells || param->cell_count == 1),
                    noun, id, "needs a default for each of its cells, or one for all") &&
            require_array(check, param->cells, 1, noun, id))
            for (uint32_t cell = 0; cell < param->cell_count; cell++)
                require(check, in_range(param, param->cells[cell]), noun, id,
                        "has a default outside its range");
        return;
    }
    require(check, in_range(param, param->initial), noun, id, "has a default outside its range");
    if (param->kind != POP_REAL)
        require(check,
                param->initial == trunc(param->initial) && param->min >= INT32_MIN &&
                    param->max <= INT32_MAX,
                noun, id, "needs a whole default and a range that fits 32 bits");
    if (param->kind == POP_BOOL)
        require(check, param->min == 0 && param->max == 1, noun, id, "needs the range 0 to 1");
    if (param->kind == POP_CHOICE && require_array(check, param->choices, 1, noun, id) &&
        require(check, param->min == 0 && param->max + 1 == param->choice_count, noun, id,
                "needs the range of its choices"))
        for (uint32_t i = 0;
             i < param->choice_count && require_array(check, param->choices[i], 1, noun, id); i++)
            for (uint32_t j = 0; j < i; j++)
                require(check, strcasecmp(param->choices[i], param->choices[j]) != 0, noun, id,
                        "lists a choice twice");
}

static bool names_population(const pop_model_def *def, const pop_param_def *param) {
    for (uint32_t i = 0; i < def->part_count; i++)
        if (def->parts[i]->kind == POP_POPULATION_PART &&
            pop_params_size_of(def, def->parts[i]) == param)
            return true;
    return false;
}

static size_t size_of(const pop_param_def *param) {
    return param->kind == POP_TABLE ? sizeof(pop_matrix) : sizeof(float);
}

static bool lies_within(size_t offset, size_t count, size_t size, size_t room) {
    return offset <= room && count <= (room - offset) / size;
}

static bool measures_world(const char *id) {
    return strcmp(id, "world_width") == 0 || strcmp(id, "world_height") == 0 ||
           strcmp(id, "grid_width") == 0 || strcmp(id, "grid_height") == 0;
}

static void review_params(review *check) {
    const pop_model_def *def = check->def;
    for (uint32_t i = 0; i < def->param_count && require_id(check, "parameter", def->params[i].id);
         i++) {
        const pop_param_def *param = &def->params[i];
        require(check,
                param->kind <= POP_TABLE && param->label && param->offset % 4 == 0 &&
                    lies_within(param->offset, 1, size_of(param), def->params_size),
                "parameter", param->id,
                "needs a kind, a label and a place in the parameter struct");
        for (const pop_param_def *earlier = def->params; earlier < param; earlier++) {
            require_distinct(check, "parameter", param->id, earlier->id);
            require(check,
                    param->offset >= earlier->offset + size_of(earlier) ||
                        earlier->offset >= param->offset + size_of(param),
                    "parameter", param->id, "shares its place in the struct with another");
        }
        review_values(check, param);
        require(check, param->reload || !measures_world(param->id), "parameter", param->id,
                "sizes the world, so it must be a reload parameter; declare it with WORLD or GRID");
        if (param->sizes)
            require(check,
                    param->kind == POP_INT && param->reload && param->min >= 0 &&
                        names_population(def, param),
                    "parameter", param->id,
                    "must be the one size of a population that the model declares");
    }
}

static void review_globals(review *check) {
    const pop_model_def *def = check->def;
    for (uint32_t i = 0; i < def->global_count && require_id(check, "global", def->globals[i].id);
         i++) {
        const pop_global_def *global = &def->globals[i];
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "global", global->id, def->globals[j].id);
        require(check, global->type <= POP_F64, "global", global->id, "has no type");
        require(check,
                lies_within(global->offset, global->length, pop_type_size(global->type),
                            def->globals_size),
                "global", global->id, "lies outside the globals' struct");
    }
}

static bool is_part(const pop_model_def *def, uint32_t part, pop_part_kind kind) {
    return part < def->part_count && def->parts[part]->kind == kind;
}

static void review_states(review *check, const pop_state_def *states, uint32_t count) {
    for (uint32_t i = 0, rgba; i < count && require_id(check, "state", states[i].name); i++) {
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "state", states[i].name, states[j].name);
        require(check, pop_color_parse(states[i].color, &rgba), "state", states[i].name,
                "needs a colour such as \"#E43748\" or \"#E4374880\"");
    }
}

static void review_table(review *check, uint32_t index) {
    const pop_part *part = check->def->parts[index];
    const char *noun = pop_part_noun(part->kind);
    bool is_cohorts = part->kind == POP_COHORTS_PART;
    uint32_t ends = part->kind == POP_GRAPH_PART ? 2 : is_cohorts;
    uint64_t lanes = (uint64_t)part->lane_count + part->working_lane_count;
    require(check, part->lane_count >= ends && lanes <= POP_MAX_LANES, noun, part->id,
            "has too many lanes, or lacks its ends or its count");
    if (!require_array(check, part->lanes, lanes, noun, part->id))
        return;
    if (part->kind == POP_GRAPH_PART)
        require(check, is_part(check->def, part->owner, POP_POPULATION_PART), noun, part->id,
                "must join a population");
    for (uint32_t i = 0; i < lanes && require_id(check, "lane", part->lanes[i].id); i++) {
        const pop_lane_def *lane = &part->lanes[i];
        int64_t bits;
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "lane", lane->id, part->lanes[j].id);
        require(check,
                lane->type < POP_F64 && lane->kind <= POP_END &&
                    (lane->kind == POP_END) == (i < ends) &&
                    (i < part->lane_count || lane->kind == POP_VIEW) &&
                    (i >= ends || lane->type == (is_cohorts ? POP_I64 : POP_U32)) &&
                    (!lane->state_count || (lane->type == POP_U8 && lane->state_count <= 256)),
                "lane", lane->id, "has a type or kind that it cannot have");
        require(check, pop_lane_encode(pop_lane_handle(check->def, index, i), lane->initial, &bits),
                "lane", lane->id, "cannot hold its initial value");
        require(check, is_cohorts || !lane->scratch, "lane", lane->id,
                "is SCRATCH, which only cohorts have; declare it PLAIN");
        if (lane->refers)
            require(check,
                    lane->type == POP_I64 && lane->initial == 0 &&
                        pop_lane_target(check->def, lane) != POP_NONE,
                    "lane", lane->id, "must refer to a population that the model declares");
        if (lane->place)
            require(check,
                    lane->type == POP_U32 &&
                        (is_part(check->def, lane->place - 1, POP_GRID_PART) ||
                         is_part(check->def, lane->place - 1, POP_POPULATION_PART)),
                    "lane", lane->id, "must hold a cell of a grid or a node of a population");
        if (require_array(check, lane->states, lane->state_count, "lane", lane->id))
            review_states(check, lane->states, lane->state_count);
    }
}

static void review_around(review *check, const pop_part *part) {
    uint32_t index = part->kernel.around.grid, lanes = part->kernel.around.lanes;
    const pop_part *grid =
        is_part(check->def, index, POP_GRID_PART) ? check->def->parts[index] : NULL;
    require(check, grid && __builtin_popcount(lanes) <= POP_MAX_AROUND, "kernel", part->id,
            "needs a grid and at most 8 of its lanes in AROUND");
    for (; grid && grid->lanes && lanes; lanes &= lanes - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        require(check, lane < grid->lane_count && pop_type_size(grid->lanes[lane].type) <= 4,
                "kernel", part->id, "can have only lanes of up to 32 bits in AROUND");
        if (lane < grid->lane_count && index == part->kernel.table)
            require(check, grid->lanes[lane].kind == POP_DUAL, "kernel", part->id,
                    "runs on the grid that it reads, so declare the lanes of its AROUND DUAL");
    }
}

static bool is_sound_pair_kernel(const pop_model_def *def, const pop_kernel_def *kernel) {
    const pop_pair_def *pairs = kernel->pairs;
    return is_part(def, kernel->table, POP_POPULATION_PART) &&
           is_part(def, pairs->others, POP_POPULATION_PART) && pairs->sum_count <= POP_MAX_SUMS &&
           pairs->radius && pairs->meet_directly && pairs->meet_around && pairs->finish;
}

static void review_kernel(review *check, const pop_part *part) {
    const pop_kernel_def *kernel = &part->kernel;
    require(check, !kernel->pairs || is_sound_pair_kernel(check->def, kernel), "pair kernel",
            part->id, "needs two populations, its functions and at most 31 sums");
    require(check,
            kernel->table < check->def->part_count &&
                pop_part_has_rows(check->def->parts[kernel->table]) &&
                (kernel->pairs || (kernel->run_block && kernel->run_rows)) &&
                kernel->draw_count <= POP_MAX_DRAWS,
            "kernel", part->id, "needs a table, both of its functions and at most 16 draws");
    if (kernel->around.centers)
        review_around(check, part);
    require(check, !kernel->draw_count || !is_part(check->def, kernel->table, POP_COHORTS_PART),
            "kernel", part->id,
            "would draw once for a whole cohort; set a lane of chances, and thin, split or draw");
    if (!require_array(check, kernel->draws, kernel->draw_count, "kernel", part->id))
        return;
    for (uint32_t i = 0; i < kernel->draw_count && require_id(check, "draw", kernel->draws[i]); i++)
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "draw", kernel->draws[i], kernel->draws[j]);
}

static void review_stats(review *check, const pop_part *part) {
    if (!require_array(check, part->stats, part->stat_count, "part", part->id))
        return;
    for (uint32_t i = 0; i < part->stat_count && require_id(check, "statistic", part->stats[i].id);
         i++) {
        const pop_stat_def *stat = &part->stats[i];
        require(check, stat->kind <= POP_HISTOGRAM && stat->label, "statistic", stat->id,
                "needs a kind and a label");
        require(check, strcmp(stat->id, "tick") != 0, "statistic", stat->id,
                "would hide the tick's own column");
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "statistic", stat->id, part->stats[j].id);
        if (stat->kind == POP_HISTOGRAM)
            require(
                check,
                stat->bins >= 1 && stat->bins <= MOST_BINS && stat->low < stat->high &&
                    isfinite(stat->high - stat->low),
                "statistic", stat->id,
                "needs 1 to 100000 bins, and a finite range with its low end below its high end");
    }
}

static void review_layout(review *check, const pop_part *part) {
    pop_springs springs = part->springs;
    require(check,
            is_part(check->def, part->owner, POP_GRAPH_PART) && springs.spring >= 0 &&
                springs.length >= 0 && springs.repulsion >= 0 && springs.cutoff > 0 &&
                springs.saturation > 0,
            "part", part->id,
            "needs a graph, no negative constant, and a cutoff and saturation above 0");
}

static void review_plane(review *check, const pop_part *part) {
    uint32_t wraps = part->form & POP_TORUS, reflects = part->form & POP_REFLECTING;
    require(check, part->form == (wraps | reflects) && !(wraps & reflects / POP_REFLECT_X), "part",
            part->id, "needs one kind of edge for each axis: wrapping, reflecting or neither");
}

static void review_part(review *check, uint32_t index) {
    const pop_part *part = check->def->parts[index];
    const char *noun = pop_part_noun(part->kind);
    if (part->kind == POP_NO_PART || !require_id(check, noun, part->id))
        return;
    for (uint32_t i = 0; i < index; i++) {
        const pop_part *earlier = check->def->parts[i];
        bool is_single = part->kind >= POP_LAYOUT_PART && part->kind != POP_ACTION_PART;
        if (earlier->kind == part->kind || (pop_part_has_rows(earlier) && pop_part_has_rows(part)))
            require_distinct(check, noun, part->id, is_single ? part->id : earlier->id);
    }
    if (part->kind == POP_LOG_PART)
        require(check, part->lane_count, noun, part->id, "needs a field");
    if (pop_part_has_rows(part) || part->kind == POP_LOG_PART)
        review_table(check, index);
    else if (part->kind == POP_KERNEL_PART)
        review_kernel(check, part);
    else if (part->kind == POP_RULE_PART)
        require(check, part->rule, noun, part->id, "needs a function");
    else if (part->kind == POP_PLANE_PART)
        review_plane(check, part);
    else if (part->kind == POP_LAYOUT_PART)
        review_layout(check, part);
    else
        require(check,
                part->kind <= POP_VIEW_PART && part->hook &&
                    (part->label || part->kind != POP_ACTION_PART),
                noun, part->id, "needs a function and, if it is an action, a label");
    review_stats(check, part);
}

pop_status pop_model_validate(const pop_model_def *def, pop_error *error) {
    if (def->abi_version != POP_ABI_VERSION)
        return pop_error_set(error, POP_EINPUT,
                             "the model was built for version %u of the engine's interface, and "
                             "this is version %d; build it again",
                             def->abi_version, POP_ABI_VERSION);
    review check = {def, error, false};
    require_id(&check, "model", def->id);
    require(&check,
            def->title && def->description && def->part_count <= POP_MAX_PARTS &&
                def->param_count <= POP_MAX_PARAMS,
            "model", def->id,
            "needs a title, a description, and at most 64 parts and 256 parameters");
    require_array(&check, def->params, def->param_count, "model", def->id);
    require_array(&check, def->globals, def->global_count, "model", def->id);
    require_array(&check, def->parts, def->part_count, "model", def->id);
    for (uint32_t part = 0; part < def->part_count && !check.failed; part++)
        require_array(&check, def->parts[part], 1, "model", def->id);
    bool steps = false;
    for (uint32_t part = 0; part < def->part_count && !check.failed; part++) {
        review_part(&check, part);
        steps |= def->parts[part]->kind == POP_STEP_PART;
    }
    if (require(&check, steps, "model", def->id, "has no POP_STEP")) {
        review_params(&check);
        review_globals(&check);
    }
    return check.failed ? POP_EINPUT : POP_OK;
}

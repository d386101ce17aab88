/* What the engine takes for granted about a descriptor, its parameters and its globals. */
#include "engine/review.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_CELLS = 1 << 24 };

static bool in_range(const pop_param_def *param, double value) {
    return value >= param->min && value <= param->max && fabs(value) <= (double)FLT_MAX;
}

static void review_choices(review *check, const pop_param_def *param) {
    const char *noun = "parameter", *id = param->id;
    require_array(check, param->choices, 1, noun, id);
    require(check, param->min == 0 && param->max + 1 == param->choice_count, noun, id,
            "needs the range of its choices");
    for (uint32_t i = 0; i < param->choice_count && !check->failed &&
                         require_array(check, param->choices[i], 1, noun, id);
         i++) {
        require(check, !strchr(param->choices[i], '@'), noun, id,
                "has a choice with \"@\", which marks a time in --set ID=VALUE@WHEN; reword it");
        for (uint32_t j = 0; j < i; j++)
            require(check, strcasecmp(param->choices[i], param->choices[j]) != 0, noun, id,
                    "lists a choice twice");
    }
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
    if (param->kind == POP_CHOICE)
        review_choices(check, param);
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
        pop_review_part(&check, part);
        steps |= def->parts[part]->kind == POP_STEP_PART;
    }
    if (require(&check, steps, "model", def->id, "has no POP_STEP")) {
        review_params(&check);
        review_globals(&check);
    }
    return check.failed ? POP_EINPUT : POP_OK;
}

/* Factors: their names, their values as text, and the key and the seeds of a point. */
#include "study/plan.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"
#include "store/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_TABLE_LEVELS = 1024 };

bool pop_factor_has_labels(const pop_factor *factor) {
    return factor->param && factor->param->kind != POP_INT && factor->param->kind != POP_REAL;
}

bool pop_factor_is_real(const pop_factor *factor) {
    return factor->param && factor->param->kind == POP_REAL;
}

bool pop_study_factor_has_labels(const pop_study *study, uint32_t factor) {
    return pop_factor_has_labels(&study->factors[factor]);
}

double pop_shortest_real(double value) {
    pop_number_parse(pop_number_format((float)value, true).text, &value);
    return value;
}

static char *table_text(const pop_param_def *param, const void *params) {
    uint32_t cells = param->rows * param->columns;
    size_t widest = sizeof(pop_number_text);
    char *text = calloc((size_t)cells + 1, widest), *end = text;
    for (uint32_t cell = 0; text && cell < cells; cell++)
        end += sprintf(end, cell ? " %s" : "%s",
                       pop_number_format(pop_params_get(param, params, cell), true).text);
    return text;
}

static uint32_t find_table(const pop_factor *factor, const char *text) {
    uint32_t index = 0;
    while (index < factor->table_count && strcmp(factor->tables[index], text) != 0)
        index++;
    return index;
}

static pop_status keep_table(pop_study *study, pop_factor *factor, const char *text, double *value,
                             pop_error *error) {
    uint32_t index = find_table(factor, text);
    *value = index;
    if (index < factor->table_count)
        return POP_OK;
    if (index == MAX_TABLE_LEVELS)
        return pop_error_set(error, POP_EINPUT, "the table %s may have at most %d levels",
                             factor->name, MAX_TABLE_LEVELS - 1);
    if (!factor->tables)
        factor->tables =
            (const char **)pop_arena_take(&study->arena, MAX_TABLE_LEVELS, sizeof text);
    if (!factor->tables || !(factor->tables[index] = pop_arena_print(&study->arena, "%s", text)))
        return pop_error_no_memory(error);
    factor->table_count++;
    return POP_OK;
}

static pop_status value_in(pop_study *study, pop_factor *factor, const void *params, double *value,
                           pop_error *error) {
    if (factor->param->kind != POP_TABLE) {
        *value = pop_params_get(factor->param, params, 0);
        if (pop_factor_is_real(factor))
            *value = pop_shortest_real(*value);
        return POP_OK;
    }
    char *text = table_text(factor->param, params);
    pop_status status =
        text ? keep_table(study, factor, text, value, error) : pop_error_no_memory(error);
    free(text);
    return status;
}

static pop_status parse_tick(const pop_study *study, const pop_factor *factor, const char *text,
                             double *value, pop_error *error) {
    uint64_t tick;
    *value = INFINITY;
    if (strcasecmp(text, "never") == 0)
        return POP_OK;
    if (pop_count_parse(factor->name, text, study->first_tick, study->outline.steps, &tick,
                        error)) {
        pop_error_append(error, "; give a tick within the steps, or never");
        return POP_EINPUT;
    }
    *value = (double)tick;
    return POP_OK;
}

pop_status pop_factor_parse(pop_study *study, pop_factor *factor, const char *text, double *value,
                            pop_error *error) {
    if (!factor->param)
        return parse_tick(study, factor, text, value, error);
    const pop_model *model = study->outline.model;
    void *params = malloc(model->params_bytes);
    if (!params)
        return pop_error_no_memory(error);
    memcpy(params, study->params, model->params_bytes);
    pop_status status =
        pop_params_set(model, params, (pop_setting){factor->name, text}, false, error);
    if (!status)
        status = value_in(study, factor, params, value, error);
    free(params);
    return status;
}

const char *pop_study_level(const pop_study *study, uint32_t index, double value,
                            pop_level_text *room) {
    const pop_factor *factor = &study->factors[index];
    if (isinf(value))
        return "never";
    _Static_assert(sizeof *room == sizeof(pop_number_text), "a level holds any number");
    if (!pop_factor_has_labels(factor))
        return memcpy(room->text, pop_number_format(value, pop_factor_is_real(factor)).text,
                      sizeof *room);
    if (factor->param->kind == POP_BOOL)
        return value != 0 ? "true" : "false";
    return (factor->tables ? factor->tables : factor->param->choices)[(size_t)value];
}

static pop_status resolve(pop_study *study, pop_factor *factor, pop_error *error) {
    const pop_model *model = study->outline.model;
    const char *name = factor->name;
    uint32_t index;
    if (strncmp(name, POP_ACTION_PREFIX, strlen(POP_ACTION_PREFIX)) == 0) {
        factor->base = INFINITY;
        return pop_factor_check_action(study, name + strlen(POP_ACTION_PREFIX), error);
    }
    if (!pop_model_find_param(model, name, &index, error)) {
        factor->param = &model->def.params[index];
        pop_status status = pop_factor_check_param(study, factor->param, error);
        return status ? status : value_in(study, factor, study->params, &factor->base, error);
    }
    if (!pop_model_find_part(model, POP_ACTION_PART, name, &index, NULL))
        pop_error_set(error, POP_EINPUT, "%s is an action; vary its tick as %s%s", name,
                      POP_ACTION_PREFIX, name);
    return POP_EINPUT;
}

pop_status pop_factor_find(pop_study *study, const char *name, uint32_t *index, pop_error *error) {
    for (*index = 0; *index < study->outline.factor_count; ++*index)
        if (strcmp(study->factor_names[*index], name) == 0)
            return POP_OK;
    if (*index == POP_MAX_FACTORS)
        return pop_error_set(error, POP_EINPUT, "a study may vary at most %d things",
                             POP_MAX_FACTORS);
    pop_factor factor = {.name = pop_arena_print(&study->arena, "%s", name)};
    pop_status status = factor.name ? resolve(study, &factor, error) : pop_error_no_memory(error);
    if (!status) {
        study->factors[*index] = factor;
        study->factor_names[study->outline.factor_count++] = factor.name;
    }
    return status;
}

/* Stored studies hold these keys, so the sum must never change. */
uint64_t pop_study_point_key(const pop_study *study, const double *values) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < study->outline.factor_count; i++) {
        pop_level_text room;
        if (values[i] != study->factors[i].base)
            key += pop_hash_name(pop_study_level(study, i, values[i], &room),
                                 pop_hash_name(study->factor_names[i], 0));
    }
    return key;
}

uint64_t pop_study_seed(const pop_study *study, const double *values, uint64_t replicate) {
    /* 48 bits, like the replicates' own, so that a spreadsheet keeps every digit. */
    uint64_t own = study->outline.independent_seeds ? pop_study_point_key(study, values) >> 16 : 0;
    return pop_replicate_seed(study->outline.seed ^ own, replicate);
}

#include "engine/model.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *pop_param_noun(pop_param_kind kind) {
    static const char *const nouns[] = {[POP_INT] = "int",
                                        [POP_REAL] = "real",
                                        [POP_BOOL] = "bool",
                                        [POP_CHOICE] = "choice",
                                        [POP_TABLE] = "table"};
    return nouns[kind];
}

static uint32_t cell_count(const pop_param_def *param) {
    return param->kind == POP_TABLE ? param->rows * param->columns : 1;
}

static size_t offset_of(const pop_param_def *param, const void *params, uint32_t cell) {
    if (param->kind != POP_TABLE)
        return param->offset;
    const pop_matrix *table = (const pop_matrix *)((const char *)params + param->offset);
    return sizeof(float) * ((size_t)table->first_cell + cell);
}

static bool is_real(const pop_param_def *param) {
    return param->kind == POP_REAL || param->kind == POP_TABLE;
}

static void store(const pop_param_def *param, void *params, uint32_t cell, double value) {
    void *place = (char *)params + offset_of(param, params, cell);
    if (is_real(param))
        *(float *)place = (float)value;
    else
        *(int32_t *)place = (int32_t)value;
}

double pop_params_get(const pop_param_def *param, const void *params, uint32_t cell) {
    const void *place = (const char *)params + offset_of(param, params, cell);
    return is_real(param) ? (double)*(const float *)place : *(const int32_t *)place;
}

const pop_param_def *pop_params_size_of(const pop_model_def *def, const pop_part *population) {
    for (uint32_t i = 0; i < def->param_count; i++)
        if (def->params[i].sizes && strcmp(def->params[i].sizes, population->id) == 0)
            return &def->params[i];
    return NULL;
}

pop_status pop_params_prepare(pop_model *model, pop_error *error) {
    const pop_model_def *def = &model->def;
    size_t next_cell = def->params_size / sizeof(float) + 1, cells = next_cell;
    for (uint32_t i = 0; i < def->param_count; i++)
        cells += def->params[i].kind == POP_TABLE ? cell_count(&def->params[i]) : 0;
    model->params_bytes = cells * sizeof(float);
    if (cells > UINT32_MAX || !(model->default_params = calloc(cells, sizeof(float))))
        return pop_error_no_memory(error);
    for (uint32_t i = 0; i < def->param_count; i++) {
        const pop_param_def *param = &def->params[i];
        if (param->kind != POP_TABLE) {
            store(param, model->default_params, 0, param->initial);
            continue;
        }
        *(pop_matrix *)((char *)model->default_params + param->offset) =
            (pop_matrix){(uint32_t)next_cell, param->rows, param->columns};
        next_cell += cell_count(param);
        for (uint32_t cell = 0; cell < cell_count(param); cell++)
            store(param, model->default_params, cell, param->cells[cell % param->cell_count]);
    }
    return POP_OK;
}

/* A real is judged as the float that it becomes, so that an end of the range reads back. */
static bool is_allowed(const pop_param_def *param, double value) {
    if (!is_real(param))
        return value >= param->min && value <= param->max && value == trunc(value);
    float real = (float)value;
    return isfinite(real) && real >= (float)param->min && real <= (float)param->max;
}

static pop_status parse_number(const pop_param_def *param, const char *text, double *value,
                               pop_error *error) {
    bool is_number = pop_number_parse(text, value);
    if (is_number && is_allowed(param, *value))
        return POP_OK;
    pop_error_set(error, POP_EINPUT, "%s must be a %s from %s to %s, not \"%s\"", param->id,
                  is_real(param) ? "number" : "whole number",
                  pop_number_format(param->min, false).text,
                  pop_number_format(param->max, false).text, text);
    if (param->percent && (is_number ? *value > 1 : strchr(text, '%') != NULL))
        pop_error_append(error, "; give a percentage as a fraction, such as 0.25 for 25%%");
    return POP_EINPUT;
}

/* A label wins over an index, since labels may themselves be numbers. */
static pop_status parse_label(const pop_param_def *param, const char *text, double *value,
                              pop_error *error) {
    static const char *const truths[] = {"false", "true"};
    const char *const *labels = param->kind == POP_BOOL ? truths : param->choices;
    uint32_t count = param->kind == POP_BOOL ? 2 : param->choice_count;
    for (uint32_t i = 0; i < count; i++)
        if (strcasecmp(text, labels[i]) == 0) {
            *value = i;
            return POP_OK;
        }
    if (parse_number(param, text, value, NULL) == POP_OK)
        return POP_OK;
    pop_error_set(error, POP_EINPUT, "%s cannot be \"%s\"", param->id, text);
    for (uint32_t i = 0; i < count; i++)
        pop_error_append(error, "%s%s", i ? ", " : "; choose from ", labels[i]);
    pop_error_append(error, ", or an index from 0 to %u", count - 1);
    return POP_EINPUT;
}

static pop_status parse_table(const pop_param_def *param, const char *text, void *params,
                              pop_error *error) {
    static const char gaps[] = ",; \t\r\n";
    char *copy = strdup(text), *rest = NULL;
    if (!copy)
        return pop_error_no_memory(error);
    pop_status status = POP_OK;
    size_t count = 0;
    for (char *cell = strtok_r(copy, gaps, &rest); cell && !status;
         cell = strtok_r(NULL, gaps, &rest)) {
        double value;
        if (!(status = parse_number(param, cell, &value, error)) && params)
            store(param, params, (uint32_t)count, value);
        count++;
    }
    free(copy);
    if (!status && count != cell_count(param))
        return pop_error_set(error, POP_EINPUT,
                             "%s is a %u by %u table, so it needs %u numbers, not %zu", param->id,
                             param->rows, param->columns, cell_count(param), count);
    return status;
}

pop_status pop_params_set(const pop_model *model, void *params, pop_setting setting, bool running,
                          pop_error *error) {
    uint32_t index;
    pop_status status = pop_model_find_param(model, setting.id, &index, error);
    if (status)
        return status;
    const pop_param_def *param = &model->def.params[index];
    if (running && param->reload)
        return pop_error_set(error, POP_EINPUT,
                             "%s is a reload parameter: it is fixed when the run is built, so it "
                             "cannot change on a running model",
                             param->id);
    if (param->kind == POP_TABLE) {
        status = parse_table(param, setting.value, NULL, error);
        return status || !params ? status : parse_table(param, setting.value, params, error);
    }
    double value;
    status = param->kind == POP_INT || param->kind == POP_REAL
                 ? parse_number(param, setting.value, &value, error)
                 : parse_label(param, setting.value, &value, error);
    if (!status && params)
        store(param, params, 0, value);
    return status;
}

#include "io/files/json.h"

#include "base/error.h"
#include "base/memory_file.h"
#include "base/text.h"
#include "engine/model.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *pop_json_number(double value) {
    if (!isfinite(value))
        return json_null();
    return fabs(value) <= 0x1p53 && value == trunc(value) ? json_integer((json_int_t)value)
                                                          : json_real(value);
}

json_t *pop_json_text(const char *text) {
    errno = 0;
    json_t *string = json_string(text ? text : "");
    char *ascii = string || !text || errno == ENOMEM ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *at = ascii; *at; at++)
        if (*at & 0x80)
            *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *pop_json_seed(uint64_t seed) {
    return json_sprintf("%" PRIu64, seed);
}

json_t *pop_json_count(uint64_t count) {
    return count <= (uint64_t)1 << 53 ? json_integer((json_int_t)count) : pop_json_seed(count);
}

json_t *pop_json_hash(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

json_t *pop_json_set(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *pop_json_append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *param_cell(const pop_model *model, const pop_sim *sim, uint32_t index,
                          uint32_t cell) {
    const pop_param_def *param = &pop_model_describe(model)->params[index];
    double value =
        sim ? pop_sim_param(sim, index, cell) : pop_params_get(param, model->default_params, cell);
    if (param->kind == POP_BOOL)
        return json_boolean(value != 0);
    if (param->kind == POP_CHOICE)
        return pop_json_text(param->choices[(size_t)value]);
    /* The 0.1 that was typed, rather than the float nearest to it. */
    pop_number_parse(pop_number_format(value, true).text, &value);
    return pop_json_number(value);
}

json_t *pop_json_param(const pop_model *model, const pop_sim *sim, uint32_t index) {
    const pop_param_def *param = &pop_model_describe(model)->params[index];
    if (param->kind != POP_TABLE)
        return param_cell(model, sim, index, 0);
    json_t *rows = json_array();
    for (uint32_t row = 0; row < param->rows; row++) {
        json_t *cells = json_array();
        for (uint32_t column = 0; column < param->columns; column++)
            cells = pop_json_append(cells,
                                    param_cell(model, sim, index, row * param->columns + column));
        rows = pop_json_append(rows, cells);
    }
    return rows;
}

json_t *pop_json_params(const pop_sim *sim) {
    const pop_model *model = pop_sim_model(sim);
    const pop_model_def *def = pop_model_describe(model);
    json_t *params = json_object();
    for (uint32_t i = 0; i < def->param_count; i++)
        params = pop_json_set(params, def->params[i].id, pop_json_param(model, sim, i));
    return params;
}

/* json_dumps writes on without a part of a key that it had no room for. */
char *pop_json_print(const json_t *value, size_t flags) {
    char *text;
    size_t size;
    FILE *file = pop_memory_file_open(&text, &size);
    if (!file)
        return NULL;
    bool whole = json_dumpf(value, file, flags) == 0;
    if (fclose(file) == 0 && whole)
        return text;
    free(text);
    return NULL;
}

/* Jansson has one precision for a whole text, and 17 digits would show 0.1 with a tail. */
char *pop_json_dump(const json_t *value) {
    char *text = pop_json_print(value, JSON_REAL_PRECISION(15));
    json_t *read_back = NULL;
    bool fits = text && pop_json_parse(text, &read_back, NULL) != POP_ENOMEM;
    if (!json_equal(value, read_back)) {
        free(text);
        text = fits ? pop_json_print(value, JSON_REAL_PRECISION(17)) : NULL;
    }
    json_decref(read_back);
    return text;
}

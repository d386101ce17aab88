#include "app/edit.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"

#include <stdlib.h>
#include <string.h>

/* 0 unless it is rows of numbers. */
static size_t count_cells(const json_t *rows) {
    size_t cells = 0;
    const json_t *row, *cell;
    for (size_t y = 0; (row = json_array_get(rows, y)); y++)
        for (size_t x = 0; (cell = json_array_get(row, x)); x++, cells++)
            if (!json_is_number(cell))
                return 0;
    return cells;
}

static char *table_text(const json_t *rows, size_t cells) {
    size_t widest_cell = sizeof(pop_number_text);
    char *text = calloc(cells + 1, widest_cell), *end = text;
    const json_t *row, *cell;
    for (size_t y = 0; text && (row = json_array_get(rows, y)); y++)
        for (size_t x = 0; (cell = json_array_get(row, x)); x++)
            end = stpcpy(stpcpy(end, end > text ? "," : ""),
                         pop_number_format(json_number_value(cell), false).text);
    return text;
}

pop_status pop_edit_text(const json_t *value, char **text, pop_error *error) {
    size_t cells = count_cells(value);
    *text = NULL;
    if (cells)
        *text = table_text(value, cells);
    else if (json_is_number(value))
        *text = strdup(pop_number_format(json_number_value(value), false).text);
    else if (json_is_boolean(value))
        *text = strdup(json_is_true(value) ? "true" : "false");
    else if (json_is_string(value))
        *text = strdup(json_string_value(value));
    else
        return pop_error_set(error, POP_EINPUT,
                             "a value is a number, a truth, a label or rows of numbers");
    return *text ? POP_OK : pop_error_no_memory(error);
}

pop_status pop_edit_check(const pop_model *model, const char *id, const json_t *value,
                          pop_error *error) {
    char *text;
    pop_status status = pop_edit_text(value, &text, error);
    if (!status)
        status = pop_params_set(model, NULL, (pop_setting){id, text}, false, error);
    free(text);
    return status;
}

#include "io/read/cells.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "io/files/input_limits.h"
#include "io/read/attribute.h"

#include <populace/machine.h>

#include <stdlib.h>

void pop_cells_free(pop_cells *cells) {
    for (uint32_t i = 0; i < cells->count; i++) {
        free(cells->columns[i].name);
        free(cells->columns[i].fallback);
        free(cells->columns[i].text);
    }
    free(cells->columns);
    free(cells->by_place);
    *cells = (pop_cells){0};
}

static bool allocated(pop_cells *cells, const void *memory) {
    if (!memory)
        cells->state = POP_CELLS_NO_MEMORY;
    return memory;
}

static void replace(pop_cells *cells, char **text, pop_field value) {
    char *copy = strndup(value.text, value.length);
    if (allocated(cells, copy)) {
        free(*text);
        *text = copy;
    }
}

static pop_cell_column *add_column(pop_cells *cells, pop_field name) {
    if (cells->count == POP_MOST_COLUMNS)
        cells->state = POP_CELLS_TOO_MANY;
    if (!cells->columns)
        allocated(cells, cells->columns = calloc(POP_MOST_COLUMNS, sizeof *cells->columns));
    if (cells->state || !cells->columns)
        return NULL;
    pop_cell_column *column = &cells->columns[cells->count++];
    replace(cells, &column->name, name);
    return cells->state ? NULL : column;
}

pop_cell_column *pop_cells_named(pop_cells *cells, pop_field name) {
    for (uint32_t i = 0; i < cells->count && !cells->state; i++)
        if (pop_field_equals(pop_field_of(cells->columns[i].name), name))
            return &cells->columns[i];
    return add_column(cells, name);
}

pop_cell_column *pop_cells_at(pop_cells *cells, size_t place) {
    if (place >= POP_MOST_COLUMNS)
        cells->state = POP_CELLS_TOO_MANY;
    if (!cells->by_place)
        allocated(cells, cells->by_place = calloc(POP_MOST_COLUMNS, sizeof *cells->by_place));
    if (cells->state || !cells->by_place)
        return NULL;
    if (!cells->by_place[place]) {
        if (!add_column(cells, pop_field_of(pop_whole_format((int64_t)place + 1).text)))
            return NULL;
        cells->by_place[place] = cells->count;
    }
    return &cells->columns[cells->by_place[place] - 1];
}

void pop_cells_put(pop_cells *cells, pop_cell_column *column, uint32_t row, pop_field value) {
    if (!column || cells->state || !value.length)
        return;
    if (row < column->rows) {
        column->several = true;
        return;
    }
    size_t gap = row - column->rows, needed = column->size + gap + value.length + 1;
    if (!pop_array_reserve((void *)&column->text, &column->capacity, needed, 1)) {
        cells->state = POP_CELLS_NO_MEMORY;
        return;
    }
    memset(column->text + column->size, 0, gap);
    memcpy(column->text + column->size + gap, value.text, value.length);
    column->text[needed - 1] = '\0';
    column->size = needed;
    column->rows = row + 1;
}

void pop_cells_set_fallback(pop_cells *cells, pop_cell_column *column, pop_field value) {
    if (column && value.length)
        replace(cells, &column->fallback, value);
}

void pop_cells_take_header(pop_cells *cells, const pop_field *names, size_t count) {
    for (size_t place = 0; cells->by_place && place < count && place < POP_MOST_COLUMNS; place++)
        if (cells->by_place[place] && names[place].length)
            replace(cells, &cells->columns[cells->by_place[place] - 1].name, names[place]);
}

void pop_cells_drop_first_row(pop_cells *cells) {
    for (uint32_t i = 0; i < cells->count; i++) {
        pop_cell_column *column = &cells->columns[i];
        if (!column->rows)
            continue;
        size_t first = strlen(column->text) + 1;
        memmove(column->text, column->text + first, column->size -= first);
        column->rows--;
    }
}

char **pop_cell_column_texts(const pop_cell_column *column, uint32_t rows) {
    char **texts = (char **)calloc((size_t)rows + 1, sizeof *texts), *next = column->text;
    for (uint32_t row = 0; texts && row < rows; row++) {
        bool written = row < column->rows;
        texts[row] = written && *next ? next : column->fallback ? column->fallback : "";
        if (written)
            next += strlen(next) + 1;
    }
    return texts;
}

/* Sparse columns take far more room as arrays than they did in the file. */
static bool fits_in_memory(const pop_cells *cells, uint32_t rows) {
    size_t bytes = ((size_t)cells->count + 1) * rows * sizeof(double);
    return bytes < 1 << 26 || bytes < pop_memory_available();
}

pop_status pop_cells_finish(const pop_cells *cells, uint32_t rows, const char *path,
                            pop_attribute **attributes, uint32_t *count, pop_error *error) {
    if (cells->state == POP_CELLS_TOO_MANY)
        return pop_error_set(error, POP_EINPUT,
                             "%s has more than %d columns or attributes, which is the limit; keep "
                             "those that the model needs",
                             path, POP_MOST_COLUMNS);
    if (cells->state ||
        (cells->count && (!fits_in_memory(cells, rows) ||
                          !(*attributes = calloc(cells->count, sizeof **attributes)))))
        return pop_error_no_memory(error);
    for (uint32_t i = 0; i < cells->count; i++) {
        const pop_cell_column *column = &cells->columns[i];
        if (column->several || (!column->rows && !column->fallback))
            continue;
        pop_attribute *attribute = &(*attributes)[(*count)++];
        char **texts = pop_cell_column_texts(column, rows);
        bool made = texts && (attribute->name = strdup(column->name)) &&
                    pop_attribute_from_texts(attribute, texts, rows, cells->semicolons);
        free((void *)texts);
        if (!made)
            return pop_error_no_memory(error);
    }
    return POP_OK;
}

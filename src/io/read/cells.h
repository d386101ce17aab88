/* Gathers a file's attributes as text, and gives each column its type once all of it is known. */
#ifndef POP_IO_CELLS_H
#define POP_IO_CELLS_H

#include <populace/attributes.h>

#include "io/files/field.h"

typedef struct {
    char *name;
    char *fallback; /**< what an empty cell stands for, or NULL */
    char *text;     /**< a string for each row so far */
    size_t size, capacity;
    uint32_t rows;
    bool several; /**< a row had more than one value, so the column is left out */
} pop_cell_column;

/** Starts zeroed. After a failure the calls do nothing, and pop_cells_finish reports it. */
typedef struct {
    pop_cell_column *columns;
    uint32_t count;
    uint32_t *by_place; /**< for each place in a row of the file, its column plus 1 */
    bool semicolons;    /**< the file's separator, under which 1,234 is surely a fraction */
    enum { POP_CELLS_SOUND, POP_CELLS_NO_MEMORY, POP_CELLS_TOO_MANY } state;
} pop_cells;

void pop_cells_free(pop_cells *cells);

/** The column of this name, or at this place from 0, which is added if it is new. The second kind
 *  is named by its place from 1. The pointer holds until the next is added; NULL on failure. */
pop_cell_column *pop_cells_named(pop_cells *cells, pop_field name);
pop_cell_column *pop_cells_at(pop_cells *cells, size_t place);

/** Rows must come in order. Both take NULL for the column. */
void pop_cells_put(pop_cells *cells, pop_cell_column *column, uint32_t row, pop_field value);
void pop_cells_set_fallback(pop_cells *cells, pop_cell_column *column, pop_field value);

/** Renames the columns after the fields of a header. */
void pop_cells_take_header(pop_cells *cells, const pop_field *names, size_t count);

/** Forgets row 0, and moves the rest up. */
void pop_cells_drop_first_row(pop_cells *cells);

/** A column's text in each of `rows` rows. The caller frees the array alone. NULL if memory runs
 *  out. */
char **pop_cell_column_texts(const pop_cell_column *column, uint32_t rows);

/** Makes an attribute of each column that holds anything. Free them even if this fails. */
pop_status pop_cells_finish(const pop_cells *cells, uint32_t rows, const char *path,
                            pop_attribute **attributes, uint32_t *count, pop_error *error);

#endif

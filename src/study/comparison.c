/* Which measures of two tables are compared. */
#include <populace/study.h>

#include "base/error.h"
#include "io/files/field.h"

#include <stdlib.h>
#include <strings.h>

static size_t find_measure(const pop_run_table *table, const char *name) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < table->measure_count; i++)
        if (strcmp(table->names[i], name) == 0 ||
            (found == SIZE_MAX && strcasecmp(table->names[i], name) == 0))
            found = i;
    return found;
}

static pop_status refuse_name(const pop_run_table *table, const char *name, pop_error *error) {
    pop_error_append(error, "%s has no measure \"%s\"", table->source, name);
    pop_error_suggest(error, name, (const char *const *)table->names, table->measure_count);
    for (pop_reduction reduction = 0; reduction < POP_REDUCTION_COUNT; reduction++)
        pop_error_append(error, "%s .%s", reduction ? "," : "\nA measure ends in one of",
                         pop_reduction_name(reduction));
    return POP_EINPUT;
}

/* Whether `word` is the measure, its statistic or its reduction. */
static bool selects(const char *word, const char *measure) {
    size_t length = strlen(word);
    return strcasecmp(word, strrchr(measure, '.') + 1) == 0 ||
           (strncasecmp(word, measure, length) == 0 && strchr(".", measure[length]));
}

static bool selects_any(const char *word, const pop_run_table *table) {
    for (size_t i = 0; i < table->measure_count; i++)
        if (selects(word, table->names[i]))
            return true;
    return false;
}

/* As "infected.finl" does. */
static bool starts_like_a_measure(const char *name, const pop_run_table *table) {
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < table->measure_count; i++)
        if (strncasecmp(name, table->names[i], (size_t)(dot - name) + 1) == 0)
            return true;
    return false;
}

static pop_status check_spelling(const pop_run_table *file, const pop_run_table *other,
                                 pop_error *error) {
    const char *misspelt = NULL;
    for (size_t i = 0; i < file->measure_count && !misspelt; i++)
        if (find_measure(other, file->names[i]) == SIZE_MAX)
            misspelt = file->names[i];
    for (size_t i = 0; i < file->other_count && !misspelt; i++)
        if (starts_like_a_measure(file->others[i], other))
            misspelt = file->others[i];
    if (!misspelt)
        return POP_OK;
    pop_error_set(error, POP_EINPUT,
                  "rename this column of %s, or name the measures to compare: ", file->source);
    return refuse_name(other, misspelt, error);
}

/* Adds the shared measures that `word` selects, or all if it is NULL, and says how many it does. */
static size_t add_rows(pop_comparison *comparison, const char *word) {
    const pop_run_table *a = comparison->tables[0], *b = comparison->tables[1];
    size_t selected = 0;
    for (size_t i = 0; i < a->measure_count; i++) {
        size_t in_b = find_measure(b, a->names[i]), row = 0;
        if (in_b == SIZE_MAX || (word && !selects(word, a->names[i])))
            continue;
        selected++;
        while (row < comparison->row_count && comparison->rows[row].columns[0] != i)
            row++;
        if (row == comparison->row_count)
            comparison->rows[comparison->row_count++] =
                (pop_comparison_row){.name = a->names[i], .columns = {i, in_b}};
    }
    return selected;
}

static pop_status refuse_disjoint(const pop_comparison *comparison, const char *word,
                                  pop_error *error) {
    return pop_error_set(error, POP_EINPUT, "%s and %s have no %s in common",
                         comparison->tables[0]->source, comparison->tables[1]->source,
                         word ? word : "statistic");
}

static pop_status add_selected(pop_comparison *comparison, const char *word, pop_error *error) {
    for (int side = 0; side < 2; side++)
        if (!selects_any(word, comparison->tables[side])) {
            pop_error_set(error, POP_EINPUT, "%s", "");
            return refuse_name(comparison->tables[side], word, error);
        }
    return add_rows(comparison, word) ? POP_OK : refuse_disjoint(comparison, word, error);
}

static pop_status add_chosen(pop_comparison *comparison, const char *chosen, pop_error *error) {
    pop_status status = POP_OK;
    do {
        const char *end = strchrnul(chosen, ',');
        pop_field field = pop_field_trim(chosen, end);
        char *word = strndup(field.text, field.length);
        status = word ? add_selected(comparison, word, error) : pop_error_no_memory(error);
        free(word);
        chosen = end;
    } while (!status && *chosen++);
    return status;
}

static pop_status add_shared(pop_comparison *comparison, pop_error *error) {
    const pop_run_table *const *tables = comparison->tables;
    for (int side = 0; side < 2; side++)
        if (tables[side]->from_file && !tables[!side]->from_file &&
            check_spelling(tables[side], tables[!side], error))
            return POP_EINPUT;
    return add_rows(comparison, NULL) ? POP_OK : refuse_disjoint(comparison, NULL, error);
}

pop_status pop_comparison_create(const pop_run_table *a, const pop_run_table *b, const char *chosen,
                                 pop_comparison **result, pop_error *error) {
    *result = NULL;
    pop_comparison *comparison = calloc(1, sizeof *comparison);
    if (!comparison)
        return pop_error_no_memory(error);
    /* Judging may add a row to each. */
    *comparison =
        (pop_comparison){.tables = {a, b},
                         .rows = calloc(a->measure_count + 1, 2 * sizeof(pop_comparison_row)),
                         .verdict = POP_CANNOT_TELL};
    pop_status status = !comparison->rows ? pop_error_no_memory(error)
                        : chosen          ? add_chosen(comparison, chosen, error)
                                          : add_shared(comparison, error);
    if (status)
        pop_comparison_free(comparison);
    else
        *result = comparison;
    return status;
}

void pop_comparison_free(pop_comparison *comparison) {
    if (comparison)
        free(comparison->rows);
    free(comparison);
}

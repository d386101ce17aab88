/* A table of runs from another tool's CSV file. */
#include <populace/study.h>

#include "base/error.h"
#include "io/files/decimals.h"
#include "io/files/records.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    pop_records records;
    pop_run_table *table;
    pop_field header; /**< as it was written */
    size_t column_count, capacity;
    bool *is_measure; /**< by column */
    pop_decimals decimals;
} reader;

static bool is_joint(char c) {
    return c == '.' || c == '_' || c == ' ' || c == '-';
}

/* The reduction that ends a column's name, as in "infected.final" or "Infected peak tick". */
static const char *reduction_of(pop_field name) {
    for (pop_reduction reduction = 0; reduction < POP_REDUCTION_COUNT; reduction++) {
        const char *word = pop_reduction_name(reduction);
        size_t length = strlen(word), same = 0;
        if (name.length < length + 2)
            continue;
        const char *end = name.text + name.length - length;
        while (same < length && (word[same] == '_' ? is_joint(end[same])
                                                   : word[same] == tolower((uint8_t)end[same])))
            same++;
        if (same == length && is_joint(end[-1]))
            return word;
    }
    return NULL;
}

static pop_status find_header(pop_records *records, pop_error *error) {
    pop_status status;
    while (!(status = pop_records_next(records, error)) && records->count)
        for (size_t i = 0; i < records->count; i++)
            if (reduction_of(records->fields[i]))
                return POP_OK;
    return status ? status
                  : pop_error_set(error, POP_EINPUT,
                                  "%s has no column named like \"infected.final\"; it needs a row "
                                  "for each run, under names that end in .final, .mean, .min, "
                                  ".max, .sum or .peak_tick",
                                  records->path);
}

static pop_status add_column(reader *file, size_t column, pop_error *error) {
    pop_run_table *table = file->table;
    pop_field field = file->records.fields[column];
    const char *reduction = reduction_of(field);
    if (!field.length)
        return POP_OK;
    char *name = strndup(field.text, field.length);
    if (!name)
        return pop_error_no_memory(error);
    if (!reduction) {
        table->others[table->other_count++] = name;
        return POP_OK;
    }
    sprintf(name + field.length - strlen(reduction) - 1, ".%s", reduction);
    table->names[table->measure_count++] = name;
    file->is_measure[column] = true;
    for (size_t i = 0; i + 1 < table->measure_count; i++)
        if (strcasecmp(table->names[i], name) == 0)
            return pop_records_fail(&file->records, error,
                                    "two columns are called \"%s\"; remove or rename one", name);
    return POP_OK;
}

static pop_status read_header(reader *file, pop_error *error) {
    pop_status status = find_header(&file->records, error);
    if (status)
        return status;
    size_t count = file->column_count = file->records.count;
    file->header = file->records.source;
    file->decimals.semicolons = file->records.separator == ';';
    file->is_measure = calloc(count + 1, sizeof(bool));
    file->table->names = (char **)calloc(count + 1, sizeof(char *));
    file->table->others = (char **)calloc(count + 1, sizeof(char *));
    if (!file->is_measure || !file->table->names || !file->table->others)
        return pop_error_no_memory(error);
    for (size_t column = 0; column < count && !status; column++)
        status = add_column(file, column, error);
    return status;
}

/* Empty cells at the end of a row leave their separators, and a row that was cut short does not. */
static size_t cells_written(const pop_records *records) {
    size_t cells = 1;
    for (size_t i = 0; records->separator != ' ' && i < records->source.length; i++)
        cells += records->source.text[i] == records->separator;
    return cells > records->count ? cells : records->count;
}

static pop_status check_shape(const reader *file, pop_error *error) {
    static const char *const summaries[] = {"total",   "totals", "grand total", "sum", "mean",
                                            "average", "median", "std",         "sd",  NULL};
    const pop_records *records = &file->records;
    if (records->count > file->column_count || cells_written(records) < file->column_count)
        return pop_records_fail(records, error,
                                "expected a run with %zu cells, as in the header, and found %zu",
                                file->column_count, cells_written(records));
    if (pop_field_is_among(records->fields[0], summaries))
        return pop_records_fail(records, error, "the row \"%.*s\" is not a run; remove it",
                                POP_FIELD_SHOWN(records->fields[0]));
    return POP_OK;
}

static pop_status read_run(reader *file, pop_error *error) {
    static const char *const blanks[] = {"",     "na",       "n/a",       "#n/a", "nan",
                                         "-nan", "null",     "missing",   "none", "inf",
                                         "-inf", "infinity", "-infinity", NULL};
    pop_run_table *table = file->table;
    if (!pop_array_reserve((void *)&table->values, &file->capacity, table->run_count + 1,
                           table->measure_count * sizeof(double)))
        return pop_error_no_memory(error);
    double *values = table->values + table->run_count++ * table->measure_count;
    for (size_t column = 0, measure = 0; column < file->column_count; column++) {
        if (!file->is_measure[column])
            continue;
        pop_field field = pop_records_field(&file->records, column);
        values[measure] = NAN;
        if (!pop_decimals_read(&file->decimals, field, file->records.line, &values[measure]) &&
            !pop_field_is_among(field, blanks))
            return pop_records_fail(&file->records, error,
                                    "%s is \"%.*s\"; write a plain number, or nothing if it is "
                                    "missing",
                                    table->names[measure], POP_FIELD_SHOWN(field));
        measure++;
    }
    return POP_OK;
}

static pop_status read_runs(reader *file, pop_error *error) {
    pop_status status = read_header(file, error);
    while (!status && !(status = pop_records_next(&file->records, error)) && file->records.count)
        /* Files that were joined end to end repeat their header. */
        if (!pop_field_equals(file->records.source, file->header) &&
            !(status = check_shape(file, error)))
            status = read_run(file, error);
    if (!status && !file->table->run_count)
        return pop_error_set(error, POP_EINPUT, "%s has a header but no runs", file->records.path);
    return status ? status : pop_decimals_check(&file->decimals, file->records.path, error);
}

pop_status pop_run_table_read(const char *path, pop_run_table **table, pop_error *error) {
    reader file = {.table = calloc(1, sizeof(pop_run_table))};
    pop_status status = pop_records_open(&file.records, path, error);
    if (!status && file.table && (file.table->source = strdup(path))) {
        file.table->from_file = true;
        status = read_runs(&file, error);
    } else if (!status) {
        status = pop_error_no_memory(error);
    }
    pop_records_close(&file.records);
    free(file.is_measure);
    if (status)
        pop_run_table_free(file.table);
    *table = status ? NULL : file.table;
    return status;
}

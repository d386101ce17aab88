/* The user's own design: a CSV file with a column for each factor and a row for each point. */
#include "study/plan.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/column_names.h"
#include "io/files/decimals.h"
#include "io/files/records.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    pop_study *study;
    pop_design_block *block;
    pop_records records;
    pop_decimals decimals;
    pop_field header;
    size_t first_column; /**< 1 if the rows have labels under no name, as R and pandas write */
    pop_level_list columns[POP_MAX_FACTORS];
} reader;

typedef struct {
    char text[256];
} factor_name;

/* The model's own spelling of a header, if it is `known`. */
static factor_name name_in(const pop_model *model, pop_field field, bool *known) {
    factor_name header, name, found;
    snprintf(header.text, sizeof header.text, "%.*s", POP_FIELD_SHOWN(field));
    const pop_model_def *def = pop_model_describe(model);
    found = header;
    *known = false;
    for (uint32_t i = 0; i < def->param_count + def->part_count; i++) {
        const pop_part *part = i < def->param_count ? NULL : def->parts[i - def->param_count];
        if (part && part->kind != POP_ACTION_PART)
            continue;
        snprintf(name.text, sizeof name.text, "%s%s", part ? POP_ACTION_PREFIX : "",
                 part ? part->id : def->params[i].id);
        if (strcmp(header.text, name.text) == 0 ||
            (!*known && pop_names_alike(header.text, name.text))) {
            found = name;
            *known = true;
        }
    }
    return found;
}

/* Passes over titles. If no row names a factor, the first is taken, to be refused by name. */
static pop_status find_header(reader *file, pop_error *error) {
    pop_records *records = &file->records;
    pop_status status = pop_records_next(records, error);
    if (!status && !records->count)
        return pop_error_set(
            error, POP_EINPUT,
            "%s is empty; it needs a row of parameters' ids, and one for each point",
            records->path);
    pop_records_place first = pop_records_here(records);
    for (; !status && records->count; status = pop_records_next(records, error))
        for (size_t i = 0; i < records->count; i++) {
            bool known;
            name_in(file->study->outline.model, records->fields[i], &known);
            if (known)
                return POP_OK;
        }
    return status ? status : pop_records_return(records, first, error);
}

static pop_status on_this_line(const reader *file, pop_status status, pop_error *error) {
    pop_node place = {.file = file->records.path, .line = file->records.line};
    return pop_node_blame(&place, status, error);
}

static pop_status read_header(reader *file, pop_error *error) {
    const pop_records *records = &file->records;
    pop_design_block *block = file->block;
    pop_status status = find_header(file, error);
    if (status)
        return status;
    file->header = records->source;
    file->decimals.semicolons = records->separator == ';';
    while (!records->fields[file->first_column].length)
        file->first_column++;
    for (size_t column = file->first_column; column < records->count; column++) {
        uint32_t factor;
        factor_name name = name_in(file->study->outline.model, records->fields[column], &(bool){0});
        if ((status = pop_factor_find(file->study, name.text, &factor, error)))
            return on_this_line(file, status, error);
        for (uint32_t i = 0; i < block->axis_count; i++)
            if (block->axes[i].factor == factor)
                return pop_records_fail(records, error, "two columns are called %s; remove one",
                                        name.text);
        block->axes[block->axis_count++].factor = factor;
    }
    return POP_OK;
}

static pop_status read_cell(reader *file, uint32_t axis, pop_error *error) {
    pop_factor *factor = &file->study->factors[file->block->axes[axis].factor];
    pop_field field = pop_records_field(&file->records, file->first_column + axis);
    if (!field.length)
        return pop_error_set(error, POP_EINPUT, "%s has no value; fill in every cell",
                             factor->name);
    double value;
    bool is_number = !pop_factor_has_labels(factor) &&
                     pop_decimals_read(&file->decimals, field, file->records.line, &value);
    char *text = strndup(field.text, field.length);
    if (!text)
        return pop_error_no_memory(error);
    /* A number that is refused is read again as it was written, for the message. */
    pop_status status = POP_OK;
    if (!is_number ||
        pop_factor_parse(file->study, factor, pop_number_format(value, false).text, &value, NULL))
        status = pop_factor_parse(file->study, factor, text, &value, error);
    free(text);
    if (status && file->decimals.doubtful_comma_line == file->records.line)
        pop_error_append(error, "; write numbers with no thousands separator");
    return status ? status : pop_level_list_add(file->study, &file->columns[axis], value, error);
}

static pop_status read_point(reader *file, pop_error *error) {
    size_t cells = file->first_column + file->block->axis_count;
    if (file->records.count > cells)
        return pop_records_fail(&file->records, error,
                                "expected %zu cells, as in the header, and found %zu", cells,
                                file->records.count);
    pop_status status = POP_OK;
    for (uint32_t axis = 0; axis < file->block->axis_count && !status; axis++)
        status = on_this_line(file, read_cell(file, axis, error), error);
    file->block->count++;
    return status;
}

static pop_status read_points(reader *file, pop_error *error) {
    pop_records *records = &file->records;
    pop_status status = read_header(file, error);
    while (!status && !(status = pop_records_next(records, error)) && records->count)
        if (!pop_field_equals(records->source, file->header))
            status = read_point(file, error);
    if (!status && !file->block->count)
        return pop_error_set(error, POP_EINPUT, "%s has a header but no points", records->path);
    for (uint32_t axis = 0; axis < file->block->axis_count && !status; axis++)
        status = pop_level_list_keep(file->study, &file->columns[axis],
                                     &file->block->axes[axis].levels, error);
    return status ? status : pop_decimals_check(&file->decimals, records->path, error);
}

pop_status pop_design_table_read(pop_study *study, const char *path, pop_design_block *block,
                                 pop_error *error) {
    reader file = {.study = study, .block = block};
    block->design = POP_ZIP;
    pop_status status = pop_records_open(&file.records, path, error);
    if (!status)
        status = read_points(&file, error);
    pop_records_close(&file.records);
    for (uint32_t axis = 0; axis < POP_MAX_FACTORS; axis++)
        free(file.columns[axis].values);
    return status;
}

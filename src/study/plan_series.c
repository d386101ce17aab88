/* Which statistics a study keeps at each sample. */
#include "study/plan.h"

#include "base/error.h"
#include "engine/model.h"
#include "io/files/field.h"

pop_status pop_study_plain_columns(pop_study *study, uint32_t **columns, uint32_t *count,
                                   pop_error *error) {
    const pop_model *model = study->outline.model;
    *count = 0;
    if (!(*columns = pop_arena_take(&study->arena, model->column_count, sizeof **columns)))
        return pop_error_no_memory(error);
    for (uint32_t column = 0; column < model->column_count; column++) {
        const char *dot = strrchr(model->column_names[column], '.');
        if (!dot || !pop_is_digit(dot[1]))
            (*columns)[(*count)++] = column;
    }
    return POP_OK;
}

static pop_status add_series(pop_study *study, const char *name, pop_error *error) {
    uint32_t column, *count = &study->outline.series_count;
    if (pop_study_find_column(study, name, &column, error))
        return POP_EINPUT;
    for (uint32_t i = 0; i < *count; i++)
        if (study->series_columns[i] == column)
            return POP_OK;
    study->series_columns[(*count)++] = column;
    return POP_OK;
}

static pop_status read_chosen(pop_study *study, const pop_node *node, pop_error *error) {
    study->outline.series_count = 0;
    if (strcmp(node->text, "none") == 0 || strcmp(node->text, "false") == 0)
        return POP_OK;
    pop_status status =
        node->kind == POP_NODE_MAP ? pop_node_expect(node, POP_NODE_LIST, error) : POP_OK;
    for (const pop_node *item = pop_node_first(node); item && !status;
         item = pop_node_after(node, item)) {
        char *rest = pop_arena_print(&study->arena, "%s", item->text);
        if (!rest)
            return pop_error_no_memory(error);
        while (rest && !status)
            status = add_series(study, pop_text_trim(strsep(&rest, ",")), error);
        pop_node_blame(item, status, error);
    }
    return status;
}

pop_status pop_study_read_series(pop_study *study, const pop_node *root, pop_error *error) {
    pop_study_outline *outline = &study->outline;
    const pop_node *node = pop_node_get(root, "keep-series");
    pop_status status =
        pop_study_plain_columns(study, &study->series_columns, &outline->series_count, error);
    if (!status && node && strcmp(node->text, "all") != 0 && strcmp(node->text, "true") != 0)
        status = read_chosen(study, node, error);
    if (status)
        return status;
    const char **names =
        (const char **)pop_arena_take(&study->arena, outline->series_count, sizeof *names);
    if (!names)
        return pop_error_no_memory(error);
    for (uint32_t i = 0; i < outline->series_count; i++) {
        names[i] = pop_model_column_name(outline->model, study->series_columns[i]);
        if (strcmp(names[i], "point") == 0 || strcmp(names[i], "replicate") == 0)
            return pop_error_set(
                error, POP_EINPUT,
                "series.csv already has a column \"%s\"; rename that statistic, or "
                "name the others in keep-series",
                names[i]);
    }
    outline->series = names;
    /* The multiples of `every`, and a first and a last tick that are none. */
    uint64_t every = study->every;
    if (outline->series_count)
        outline->sample_count = (outline->steps + every - 1) / every - study->warmup / every + 1;
    return POP_OK;
}

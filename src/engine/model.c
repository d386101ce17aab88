#include "engine/model.h"

#include "base/error.h"
#include "store/lanes.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

pop_status pop_isa_choose(pop_isa *isa, pop_error *error) {
    pop_isa best = pop_isa_best();
    if (*isa > best)
        return pop_error_set(error, POP_EINPUT, "this processor lacks %s; its widest is %s",
                             pop_isa_name(*isa), pop_isa_name(best));
    *isa = *isa == POP_ISA_BEST ? best : *isa;
    return POP_OK;
}

const char *pop_part_noun(pop_part_kind kind) {
    static const char *const nouns[] = {
        [POP_NO_PART] = "gap",          [POP_POPULATION_PART] = "population",
        [POP_GRAPH_PART] = "graph",     [POP_LIST_PART] = "list",
        [POP_GRID_PART] = "grid",       [POP_KERNEL_PART] = "kernel",
        [POP_LAYOUT_PART] = "layout",   [POP_INIT_PART] = "init",
        [POP_STEP_PART] = "step",       [POP_ACTION_PART] = "action",
        [POP_STATS_PART] = "stats",     [POP_VIEW_PART] = "prepare_view",
        [POP_RULE_PART] = "rule",       [POP_PLANE_PART] = "plane",
        [POP_COHORTS_PART] = "cohorts", [POP_LOG_PART] = "log",
    };
    return (unsigned)kind <= POP_VIEW_PART ? nouns[kind] : "part";
}

bool pop_color_parse(const char *text, uint32_t *rgba) {
    if (!text || text[0] != '#')
        return false;
    size_t digits = strspn(text + 1, "0123456789abcdefABCDEF");
    uint32_t value = (uint32_t)strtoul(text + 1, NULL, 16);
    *rgba = digits == 6 ? value << 8 | 0xFF : value;
    return text[1 + digits] == '\0' && (digits == 6 || digits == 8);
}

static bool name_column(char **name, const pop_stat_def *stat, uint32_t nth) {
    static const char *const axes[] = {"x", "y", "magnitude"};
    int length = stat->kind == POP_SCALAR   ? asprintf(name, "%s", stat->id)
                 : stat->kind == POP_VECTOR ? asprintf(name, "%s.%s", stat->id, axes[nth])
                                            : asprintf(name, "%s.%u", stat->id, nth);
    return length >= 0;
}

static pop_status name_columns(pop_model *model, pop_error *error) {
    if (model->stats == POP_NONE)
        return POP_OK;
    const pop_part *part = model->def.parts[model->stats];
    size_t total = 0;
    for (uint32_t i = 0; i < part->stat_count; i++)
        total += pop_stat_columns(&part->stats[i]);
    if (!(model->column_names = calloc(total + 1, sizeof(char *))))
        return pop_error_no_memory(error);
    for (uint32_t i = 0; i < part->stat_count; i++)
        for (uint32_t nth = 0; nth < pop_stat_columns(&part->stats[i]); nth++) {
            if (!name_column(&model->column_names[model->column_count], &part->stats[i], nth))
                return pop_error_no_memory(error);
            model->column_count++;
        }
    return POP_OK;
}

pop_status pop_model_from_def(const pop_model_def *def, pop_isa isa, pop_model **result,
                              pop_error *error) {
    *result = NULL;
    pop_status status = pop_isa_choose(&isa, error);
    if (status || (status = pop_model_validate(def, error)))
        return status;
    pop_model *model = calloc(1, sizeof *model);
    if (!model)
        return pop_error_no_memory(error);
    model->def = *def;
    model->isa = isa;
    while (def->parts[model->def.part_count - 1]->kind == POP_NO_PART)
        model->def.part_count--;
    model->init = pop_model_part(model, POP_INIT_PART, 0);
    model->step = pop_model_part(model, POP_STEP_PART, 0);
    model->stats = pop_model_part(model, POP_STATS_PART, 0);
    model->view = pop_model_part(model, POP_VIEW_PART, 0);
    for (uint32_t row = 0; row < POP_BLOCK_ROWS; row++)
        model->counting_up[row] = row;
    if ((status = name_columns(model, error)) || (status = pop_params_prepare(model, error)))
        pop_model_close(model);
    else
        *result = model;
    return status;
}

pop_status pop_model_keep_source(pop_model **model, const char *text, const char *file,
                                 const char *folder, pop_error *error) {
    if (((*model)->source = strdup(text)) && ((*model)->file = strdup(file)) &&
        (!folder || ((*model)->folder = strdup(folder))))
        return POP_OK;
    pop_model_close(*model);
    *model = NULL;
    return pop_error_no_memory(error);
}

void pop_model_identify(pop_model *model, const char *text) {
    model->text = text;
}

void pop_model_close(pop_model *model) {
    if (!model)
        return;
    for (uint32_t column = 0; column < model->column_count; column++)
        free(model->column_names[column]);
    free((void *)model->column_names);
    free(model->default_params);
    free(model->source);
    free(model->file);
    free(model->folder);
    if (model->library)
        dlclose(model->library);
    free(model);
}

const pop_model_def *pop_model_describe(const pop_model *model) {
    return &model->def;
}

const char *pop_model_source(const pop_model *model) {
    return model->source;
}

uint32_t pop_model_column_count(const pop_model *model) {
    return model->column_count;
}

const char *pop_model_column_name(const pop_model *model, uint32_t column) {
    return column < model->column_count ? model->column_names[column] : NULL;
}

uint32_t pop_model_part(const pop_model *model, pop_part_kind kind, uint32_t nth) {
    for (uint32_t part = 0; part < model->def.part_count; part++)
        if (model->def.parts[part]->kind == kind && nth-- == 0)
            return part;
    return POP_NONE;
}

const pop_part *pop_model_nth(const pop_model *model, pop_part_kind kind, uint32_t nth) {
    uint32_t part = pop_model_part(model, kind, nth);
    return part == POP_NONE ? NULL : model->def.parts[part];
}

pop_lane pop_model_lane(const pop_model *model, uint32_t part, uint32_t index) {
    return pop_lane_handle(&model->def, part, index);
}

/* `names` has a NULL for each entry that is not a candidate. */
static pop_status find_name(const char *owner, const char *noun, const char *id, const char **names,
                            uint32_t count, uint32_t *index, pop_error *error) {
    uint32_t candidates = 0;
    for (*index = 0; *index < count; ++*index) {
        if (names[*index] && strcmp(names[*index], id) == 0)
            return POP_OK;
        if (names[*index])
            names[candidates++] = names[*index];
    }
    pop_error_set(error, POP_EINPUT, "%s has no %s \"%s\"", owner, noun, id);
    pop_error_suggest(error, id, names, candidates);
    return POP_EINPUT;
}

pop_status pop_model_find_part(const pop_model *model, pop_part_kind kind, const char *id,
                               uint32_t *part, pop_error *error) {
    const char *names[POP_MAX_PARTS];
    for (uint32_t i = 0; i < model->def.part_count; i++)
        names[i] = model->def.parts[i]->kind == kind ? model->def.parts[i]->id : NULL;
    return find_name(model->def.id, pop_part_noun(kind), id, names, model->def.part_count, part,
                     error);
}

pop_status pop_model_find_param(const pop_model *model, const char *id, uint32_t *index,
                                pop_error *error) {
    const char *names[POP_MAX_PARAMS];
    for (uint32_t i = 0; i < model->def.param_count; i++)
        names[i] = model->def.params[i].id;
    return find_name(model->def.id, "parameter", id, names, model->def.param_count, index, error);
}

pop_status pop_model_find_lane(const pop_model *model, const char *table, const char *id,
                               pop_lane *lane, pop_error *error) {
    const char *names[POP_MAX_PARTS];
    uint32_t part, index;
    for (uint32_t i = 0; i < model->def.part_count; i++)
        names[i] = pop_part_has_rows(model->def.parts[i]) ? model->def.parts[i]->id : NULL;
    if (find_name(model->def.id, "table", table, names, model->def.part_count, &part, error))
        return POP_EINPUT;
    const pop_part *found = model->def.parts[part];
    for (uint32_t i = 0; i < found->lane_count; i++)
        names[i] = found->lanes[i].id;
    if (find_name(table, "lane", id, names, found->lane_count, &index, error))
        return POP_EINPUT;
    *lane = pop_model_lane(model, part, index);
    return POP_OK;
}

/* What a checkpoint says of its model: declarations and parameters, as text. */
#include "io/checkpoint/checkpoint.h"

#include "base/error.h"
#include "base/memory_file.h"
#include "base/text.h"
#include "engine/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Texts are written one after another, each with its zero. */
typedef struct {
    FILE *file;
    char *bytes;
    size_t size;
} texts;

static bool texts_open(texts *list) {
    *list = (texts){0};
    return (list->file = pop_memory_file_open(&list->bytes, &list->size));
}

static bool texts_close(texts *list) {
    return fclose(list->file) == 0;
}

static const char *type_name(pop_type type) {
    static const char *const names[] = {[POP_U8] = "u8",   [POP_U16] = "u16", [POP_U32] = "u32",
                                        [POP_I8] = "i8",   [POP_I16] = "i16", [POP_I32] = "i32",
                                        [POP_I64] = "i64", [POP_F32] = "f32", [POP_F64] = "f64"};
    return names[type];
}

/* A state's number may be kept anywhere, as in a global, so the states' order is part of a type. */
static void declare_lane(FILE *file, const pop_model_def *def, const pop_part *part,
                         const pop_lane_def *lane) {
    fprintf(file, "lane%c%s.%s%c%s%s%s", 0, part->id, lane->id, 0,
            lane->kind == POP_VIEW ? "VIEW " : "", lane->scratch ? "SCRATCH " : "",
            type_name(lane->type));
    for (uint32_t state = 0; state < lane->state_count; state++)
        fprintf(file, "%s%s", state ? ", " : " of ", lane->states[state].name);
    if (lane->place)
        fprintf(file, " PLACE in %s", def->parts[lane->place - 1]->id);
    if (lane->refers)
        fprintf(file, " REF to %s", lane->refers);
    fputc(0, file);
}

static bool declare(const pop_model_def *def, texts *list) {
    static const char *const kinds[] = {[POP_INT] = "INT",
                                        [POP_REAL] = "REAL",
                                        [POP_BOOL] = "BOOL",
                                        [POP_CHOICE] = "CHOICE",
                                        [POP_TABLE] = "TABLE"};
    if (!texts_open(list))
        return false;
    FILE *file = list->file;
    for (uint32_t i = 0; i < def->param_count; i++) {
        const pop_param_def *param = &def->params[i];
        fprintf(file, "parameter%c%s%c%s", 0, param->id, 0, kinds[param->kind]);
        if (param->kind == POP_TABLE)
            fprintf(file, " of %u by %u", param->rows, param->columns);
        fputc(0, file);
    }
    for (uint32_t i = 0; i < def->global_count; i++)
        fprintf(file, "global%c%s%c%s[%zu]%c", 0, def->globals[i].id, 0,
                type_name(def->globals[i].type), def->globals[i].length, 0);
    for (uint32_t i = 0; i < def->part_count; i++) {
        const pop_part *part = def->parts[i];
        if (!pop_part_has_rows(part))
            continue;
        bool is_graph = part->kind == POP_GRAPH_PART;
        fprintf(file, "%s%c%s%c%s%s%c", pop_part_noun(part->kind), 0, part->id, 0,
                is_graph ? "on " : "", is_graph ? def->parts[part->owner]->id : "", 0);
        for (uint32_t lane = 0; lane < part->lane_count; lane++)
            declare_lane(file, def, part, &part->lanes[lane]);
    }
    return texts_close(list);
}

/* As a setting would give it. A choice goes by its label, so that choices may be reordered. */
static void write_value(FILE *file, const pop_param_def *param, const void *params) {
    uint32_t cells = param->kind == POP_TABLE ? param->rows * param->columns : 1;
    for (uint32_t cell = 0; cell < cells; cell++) {
        double value = pop_params_get(param, params, cell);
        fputs(cell ? "," : "", file);
        if (param->kind == POP_CHOICE)
            fputs(param->choices[(uint32_t)value], file);
        else if (param->kind == POP_BOOL)
            fputs(value != 0 ? "true" : "false", file);
        else
            fputs(value == 0 && signbit(value)
                      ? "-0"
                      : pop_number_format(value, param->kind != POP_INT).text,
                  file);
    }
    fputc(0, file);
}

static bool list_params(const pop_sim *sim, texts *list) {
    if (!texts_open(list))
        return false;
    for (uint32_t i = 0; i < sim->def->param_count; i++) {
        fprintf(list->file, "%s%c", sim->def->params[i].id, 0);
        write_value(list->file, &sim->def->params[i], sim->params.data);
    }
    return texts_close(list);
}

void pop_save_model(pop_archive_writer *writer, const pop_sim *sim) {
    texts declarations = {0}, params = {0};
    writer->out_of_memory |= !declare(sim->def, &declarations) || !list_params(sim, &params);
    pop_archive_put_texts(writer, &sim->def->id, 1, "text/model");
    pop_archive_put(writer, (pop_array){declarations.bytes, 1, declarations.size, NULL},
                    "text/declarations");
    pop_archive_put(writer, (pop_array){params.bytes, 1, params.size, NULL}, "text/parameters");
    free(declarations.bytes);
    free(params.bytes);
}

static const char *text_after(const char *text) {
    return text + strlen(text) + 1;
}

/** Declarations as they are stored. */
typedef struct {
    const char *owner, *first, *end;
} declared;

/* The type of the declaration with the noun and id of `wanted`, or NULL. */
static const char *find_type(declared among, const char *wanted) {
    for (const char *noun = among.first; noun < among.end;) {
        const char *id = text_after(noun), *type = text_after(id);
        if (strcmp(noun, wanted) == 0 && strcmp(id, text_after(wanted)) == 0)
            return type;
        noun = text_after(type);
    }
    return NULL;
}

static pop_status find_all(declared these, declared among, bool may_add_parameters,
                           pop_error *error) {
    for (const char *noun = these.first; noun < these.end;) {
        const char *id = text_after(noun), *type = text_after(id), *other = find_type(among, noun);
        if (!other && !(may_add_parameters && strcmp(noun, "parameter") == 0))
            return pop_error_set(error, POP_EINPUT, "%s has the %s %s, and %s does not",
                                 these.owner, noun, id, among.owner);
        if (other && strcmp(type, other) != 0)
            return pop_error_set(error, POP_EINPUT, "the %s %s is (%s) in %s, but (%s) in %s", noun,
                                 id, type, these.owner, other, among.owner);
        noun = text_after(type);
    }
    return POP_OK;
}

static pop_status match_declarations(const pop_checkpoint *checkpoint, const pop_model *model,
                                     pop_error *error) {
    const pop_held *held = pop_checkpoint_held(checkpoint, 1, "text/declarations");
    size_t whole = held->count / 3 * 3;
    declared saved = {checkpoint->name, held->values.data,
                      whole ? text_after(pop_held_texts(held)[whole - 1]) : held->values.data};
    texts list;
    pop_status status = declare(&model->def, &list) ? POP_OK : pop_error_no_memory(error);
    declared own = {"the model", list.bytes, status ? NULL : list.bytes + list.size};
    if (!status && ((status = find_all(saved, own, false, error)) ||
                    (status = find_all(own, saved, true, error))))
        pop_error_append(error, "; resume with the model as it was when it was saved");
    free(list.bytes);
    return status;
}

const char *pop_checkpoint_value(const pop_checkpoint *checkpoint, const char *id) {
    for (uint32_t i = checkpoint->info.param_count; i--;)
        if (strcmp(checkpoint->info.params[i].id, id) == 0)
            return checkpoint->info.params[i].value;
    return NULL;
}

pop_status pop_checkpoint_match(const pop_checkpoint *checkpoint, const pop_model *model,
                                pop_error *error) {
    if (strcmp(checkpoint->info.model, model->def.id) != 0)
        return pop_error_set(error, POP_EINPUT, "%s was saved from the model %s, not %s",
                             checkpoint->name, checkpoint->info.model, model->def.id);
    pop_status status = match_declarations(checkpoint, model, error);
    pop_error cause;
    for (uint32_t i = 0; i < checkpoint->info.param_count && !status; i++)
        if ((status = pop_params_set(model, NULL, checkpoint->info.params[i], false, &cause)))
            pop_error_set(error, status, "%s does not suit the model: %s", checkpoint->name,
                          cause.message);
    return status;
}

pop_status pop_checkpoint_has_value(const pop_checkpoint *checkpoint, const pop_model *model,
                                    pop_setting setting, bool *same, pop_error *error) {
    const char *values[2] = {setting.value, pop_checkpoint_value(checkpoint, setting.id)};
    size_t bytes = model->params_bytes;
    char *both = malloc(2 * bytes);
    if (!both)
        return pop_error_no_memory(error);
    *same = values[1];
    for (size_t i = 0; i < 2 && *same; i++)
        *same = !pop_params_set(model, memcpy(both + i * bytes, model->default_params, bytes),
                                (pop_setting){setting.id, values[i]}, false, NULL);
    *same = *same && memcmp(both, both + bytes, bytes) == 0;
    free(both);
    return POP_OK;
}

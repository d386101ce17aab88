#include <populace/log.h>

#include "base/error.h"
#include "io/write/csv_fields.h"
#include "store/lanes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = POP_MAX_PARTS * POP_MAX_LANES };

struct pop_log_writer {
    FILE *file;
    uint32_t column_count;
    const char *columns[MOST_COLUMNS];
    uint8_t fields[POP_MAX_PARTS][MOST_COLUMNS]; /**< a log's field in each column, plus 1 */
    pop_lane shown_as[POP_MAX_PARTS][POP_MAX_LANES];
};

static uint32_t column_for(pop_log_writer *writer, const char *id) {
    uint32_t column = 0;
    while (column < writer->column_count && strcmp(writer->columns[column], id) != 0)
        column++;
    if (column == writer->column_count) {
        writer->columns[writer->column_count++] = id;
        bool taken = strcmp(id, "tick") == 0 || strcmp(id, "event") == 0;
        fprintf(writer->file, ",%s%s", taken ? "field." : "", id);
    }
    return column;
}

/* A number is shown as in the agents' lane of the same id, for which the user may have words. */
static pop_lane find_namesake(const pop_model *model, uint32_t log, uint32_t index) {
    const pop_model_def *def = pop_model_describe(model);
    const pop_lane_def *field = &def->parts[log]->lanes[index];
    for (uint32_t nth = 0, part;
         (part = pop_model_part(model, POP_POPULATION_PART, nth)) != POP_NONE; nth++)
        for (uint32_t i = 0; i < def->parts[part]->lane_count; i++) {
            const pop_lane_def *lane = &def->parts[part]->lanes[i];
            if (strcmp(lane->id, field->id) == 0 && lane->type == field->type &&
                !(lane->state_count || lane->place || lane->refers || field->state_count ||
                  field->place || field->refers))
                return pop_model_lane(model, part, i);
        }
    return pop_model_lane(model, log, index);
}

pop_status pop_log_writer_start(FILE *file, const pop_model *model, pop_log_writer **writer,
                                pop_error *error) {
    const pop_model_def *def = pop_model_describe(model);
    *writer = NULL;
    if (pop_model_part(model, POP_LOG_PART, 0) == POP_NONE)
        return pop_error_set(error, POP_EINPUT,
                             "%s reports no events; a model declares them with POP_LOG", def->id);
    if (!(*writer = calloc(1, sizeof **writer)))
        return pop_error_no_memory(error);
    (*writer)->file = file;
    fputs("tick,event", file);
    for (uint32_t nth = 0, log; (log = pop_model_part(model, POP_LOG_PART, nth)) != POP_NONE; nth++)
        for (uint32_t i = 0; i < def->parts[log]->lane_count; i++) {
            (*writer)->shown_as[log][i] = find_namesake(model, log, i);
            (*writer)->fields[log][column_for(*writer, def->parts[log]->lanes[i].id)] =
                (uint8_t)(i + 1);
        }
    fputc('\n', file);
    return POP_OK;
}

static void put_field(pop_fields *row, const pop_sim *sim, pop_lane field, pop_log_value value) {
    const pop_lane_def *def = pop_sim_lane_def(sim, field);
    if ((def->refers || def->place) && value.whole < 0)
        pop_fields_word(row, "");
    else if (def->refers)
        pop_fields_agent_id(row, sim, (pop_population){pop_lane_target(sim->def, def)},
                            (uint64_t)value.whole);
    else
        pop_fields_past_value(row, sim, field,
                              def->type == POP_F32 ? (pop_past_value){.real = (float)value.real}
                                                   : (pop_past_value){.whole = value.whole});
}

pop_status pop_log_write(void *context, const pop_sim *sim, const pop_log_entry *entry,
                         POP_UNUSED pop_error *error) {
    const pop_log_writer *writer = context;
    pop_fields row;
    pop_fields_start(&row, writer->file);
    pop_fields_whole(&row, (int64_t)entry->tick);
    pop_fields_word(&row, pop_sim_part(sim, entry->log)->id);
    for (uint32_t column = 0; column < writer->column_count; column++) {
        uint32_t field = writer->fields[entry->log][column];
        if (field)
            put_field(&row, sim, writer->shown_as[entry->log][field - 1], entry->values[field - 1]);
        else
            pop_fields_word(&row, "");
    }
    pop_fields_end_row(&row);
    pop_fields_flush(&row);
    return POP_OK;
}

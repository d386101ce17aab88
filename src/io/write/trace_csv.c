#include <populace/export.h>

#include "base/error.h"
#include "io/write/csv_fields.h"
#include "store/table.h"

#include <string.h>

/* A network's own ids may hold colons, so only a population's id makes a prefix. */
static const char *take_population(const pop_model *model, const char *who, uint32_t *part) {
    const pop_model_def *def = pop_model_describe(model);
    for (uint32_t nth = 0; (*part = pop_model_part(model, POP_POPULATION_PART, nth)) != POP_NONE;
         nth++) {
        size_t length = strlen(def->parts[*part]->id);
        if (strncmp(who, def->parts[*part]->id, length) == 0 && who[length] == ':')
            return who + length + 1;
    }
    if (pop_model_part(model, POP_POPULATION_PART, 1) == POP_NONE)
        *part = pop_model_part(model, POP_POPULATION_PART, 0);
    return who;
}

static pop_status refuse_population(const pop_model *model, pop_error *error) {
    const pop_model_def *def = pop_model_describe(model);
    if (pop_model_part(model, POP_POPULATION_PART, 0) == POP_NONE)
        return pop_error_set(error, POP_EINPUT, "%s has no population, so no agent to trace",
                             def->id);
    pop_error_set(error, POP_EINPUT, "%s has several populations; trace POPULATION:ID, with one of",
                  def->id);
    for (uint32_t nth = 0, part;
         (part = pop_model_part(model, POP_POPULATION_PART, nth)) != POP_NONE; nth++)
        pop_error_append(error, "%s %s", nth ? "," : "", def->parts[part]->id);
    return POP_EINPUT;
}

pop_status pop_trace_start(FILE *file, const pop_sim *sim, const char *who, pop_trace *trace,
                           pop_error *error) {
    *trace = (pop_trace){.slot = POP_NONE};
    const char *id = take_population(sim->model, who, &trace->population.part);
    if (trace->population.part == POP_NONE)
        return refuse_population(sim->model, error);
    const pop_part *part = pop_sim_part(sim, trace->population.part);
    if (!pop_parse_agent_id(sim, trace->population, id, &trace->id))
        return pop_error_set(error, POP_EINPUT, "no %s has the id \"%s\"; %s", part->id, id,
                             pop_sim_agents_named(sim, trace->population)
                                 ? "give one of your own ids, or new-N for one born later"
                                 : "ids count up from 0 in order of birth");
    fputs("tick", file);
    for (const pop_lane_def *lane = part->lanes; lane < part->lanes + part->lane_count; lane++)
        fprintf(file, ",%s%s", strcmp(lane->id, "tick") == 0 ? "lane." : "", lane->id);
    fputc('\n', file);
    return POP_OK;
}

static bool holds_traced(const pop_table *table, const pop_trace *trace, uint32_t slot) {
    return pop__holds(table->view, slot) && pop_table_id(table, slot) == trace->id;
}

pop_status pop_trace_write(FILE *file, pop_sim *sim, pop_trace *trace, pop_error *error) {
    const pop_table *table = pop_sim_table(sim, trace->population.part);
    if (!trace->born || trace->slot != POP_NONE)
        pop_table_bring_home(sim, table, ~0u);
    if (!trace->born && trace->id < (table->view->ids ? table->next_id : table->view->rows)) {
        trace->born = true;
        for (uint32_t slot = 0; slot < table->view->rows && trace->slot == POP_NONE; slot++)
            trace->slot = holds_traced(table, trace, slot) ? slot : POP_NONE;
    }
    if (!holds_traced(table, trace, trace->slot)) {
        trace->slot = POP_NONE;
        return POP_OK;
    }
    pop_status status = table->view_lanes ? pop_sim_prepare_view(sim, error) : POP_OK;
    if (status)
        return status;
    pop_fields fields;
    pop_fields_start(&fields, file);
    pop_fields_whole(&fields, (int64_t)pop_tick(sim));
    for (uint32_t index = 0; index < table->part->lane_count; index++) {
        const pop_lane lane = pop_model_lane(sim->model, trace->population.part, index);
        pop_fields_value(&fields, sim, lane,
                         lane.state_count ? POP_AS_ANYTHING : pop_value_form_of(sim, lane),
                         trace->slot);
    }
    pop_fields_end_row(&fields);
    pop_fields_flush(&fields);
    trace->rows++;
    return pop_sim_status(sim, error);
}

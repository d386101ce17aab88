#include <populace/export.h>

#include "base/error.h"
#include "io/files/parallel_rows.h"
#include "io/write/csv_fields.h"
#include "store/lanes.h"

#include <stdlib.h>

typedef struct {
    const pop_sim *sim;
    pop_lane lane;
    const char *name;
    uint64_t tick;
    const pop_past_value *values;
} record;

static void write_values(const void *context, FILE *file, uint32_t first, uint32_t end) {
    const record *past = context;
    pop_fields fields;
    pop_fields_start(&fields, file);
    for (const pop_past_value *value = past->values + first; value < past->values + end; value++) {
        pop_fields_word(&fields, past->name);
        pop_fields_whole(&fields, (int64_t)past->tick);
        pop_fields_agent_id(&fields, past->sim, (pop_population){past->lane.part}, value->id);
        pop_fields_past_value(&fields, past->sim, past->lane, *value);
        pop_fields_end_row(&fields);
    }
    pop_fields_flush(&fields);
}

static bool write_record(FILE *file, const pop_sim *sim, pop_lane lane, uint32_t nth) {
    const pop_record_info info = pop_history_read(sim, lane, nth, NULL);
    char *name;
    if (asprintf(&name, "%s_%s", pop_sim_part(sim, lane.part)->id,
                 pop_sim_lane_def(sim, lane)->id) < 0)
        return false;
    pop_past_value *values = calloc((size_t)info.count + 1, sizeof *values);
    if (values)
        pop_history_read(sim, lane, nth, values);
    const bool written =
        values && pop_parallel_rows(file, pop_sim_threads(sim), info.count, write_values,
                                    &(record){sim, lane, name, info.tick, values});
    free(values);
    free(name);
    return written;
}

pop_status pop_history_write(FILE *file, const pop_sim *sim, uint64_t *records, pop_error *error) {
    *records = 0;
    fputs("lane,tick,id,value\n", file);
    for (uint32_t part = 0; part < sim->part_count; part++)
        for (uint32_t index = 0; index < pop_sim_table(sim, part)->lane_count; index++) {
            pop_lane lane = pop_lane_handle(sim->def, part, index);
            for (uint32_t nth = 0; nth < pop_history_length(sim, lane); nth++, ++*records)
                if (!write_record(file, sim, lane, nth))
                    return pop_error_no_memory(error);
        }
    return POP_OK;
}

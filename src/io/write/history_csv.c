#include <populace/export.h>

#include "base/error.h"
#include "base/text.h"
#include "io/write/agent_fields.h"
#include "store/lanes.h"

#include <stdlib.h>

static bool write_record(FILE *file, const pop_sim *sim, pop_lane lane, uint32_t nth) {
    pop_record_info record = pop_history_read(sim, lane, nth, NULL);
    pop_past_value *values = calloc((size_t)record.count + 1, sizeof *values);
    if (!values)
        return false;
    pop_history_read(sim, lane, nth, values);
    for (uint32_t i = 0; i < record.count && !ferror(file); i++) {
        fprintf(file, "%s_%s,%s,", pop_sim_part(sim, lane.part)->id,
                pop_sim_lane_def(sim, lane)->id, pop_whole_format((int64_t)record.tick).text);
        pop_write_agent_id(file, sim, (pop_population){lane.part}, values[i].id);
        fputc(',', file);
        pop_write_past_value(file, sim, lane, values[i]);
        fputc('\n', file);
    }
    free(values);
    return true;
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

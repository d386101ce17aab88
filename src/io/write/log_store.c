#include <populace/log.h>

#include "base/error.h"
#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

struct pop_log_store {
    pop_heap heap;
    pop_buffer values[POP_MAX_PARTS];
    size_t counts[POP_MAX_PARTS];
};

pop_status pop_log_store_create(pop_log_store **store, pop_error *error) {
    *store = calloc(1, sizeof **store);
    return *store ? POP_OK : pop_error_no_memory(error);
}

void pop_log_store_free(pop_log_store *store) {
    for (uint32_t log = 0; store && log < POP_MAX_PARTS; log++)
        pop_buffer_free(&store->heap, &store->values[log]);
    free(store);
}

pop_status pop_log_keep(void *context, const pop_sim *sim, const pop_log_entry *entry,
                        pop_error *error) {
    pop_log_store *store = context;
    pop_buffer *values = &store->values[entry->log];
    size_t fields = pop_model_describe(pop_sim_model(sim))->parts[entry->log]->lane_count;
    size_t used = store->counts[entry->log] * (1 + fields);
    size_t bytes = (used + 1 + fields) * sizeof(pop_log_value);
    if (bytes > values->bytes && pop_buffer_reserve(&store->heap, values, 2 * bytes, error))
        return POP_ENOMEM;
    pop_log_value *row = (pop_log_value *)values->data + used;
    row[0].whole = (int64_t)entry->tick;
    memcpy(row + 1, entry->values, fields * sizeof *row);
    store->counts[entry->log]++;
    return POP_OK;
}

pop_log_rows pop_log_store_rows(const pop_log_store *store, uint32_t log) {
    return log < POP_MAX_PARTS ? (pop_log_rows){store->values[log].data, store->counts[log]}
                               : (pop_log_rows){0};
}

void pop_log_store_clear(pop_log_store *store) {
    memset(store->counts, 0, sizeof store->counts);
}

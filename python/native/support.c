#include "support.h"

#include "base/error.h"
#include "io/load/build.h"

#include <populace/kernel/references.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

pop_status python_model_compile(const char *text, const char *name, const char *folder,
                                const pop_model_options *options, pop_model **model,
                                pop_error *error) {
    pop_recipe recipe = {.name = name, .folder = folder, .text = text, .options = *options};
    return pop_model_load(&recipe, RTLD_LOCAL, model, error);
}

void python_follow_references(const pop_sim *sim, pop_population population,
                              const int64_t *references, uint32_t *slots, size_t count) {
    pop__recall_rows(sim, population);
    for (size_t i = 0; i < count; i++)
        slots[i] = pop__who(NULL, pop__view_of(sim, population.part), references[i]);
}

void python_make_references(const pop_sim *sim, pop_population population, const uint32_t *slots,
                            int64_t *references, size_t count) {
    pop__recall_rows(sim, population);
    for (size_t i = 0; i < count; i++)
        references[i] = pop__ref(NULL, pop__view_of(sim, population.part), slots[i]);
}

void python_history_read(const pop_sim *sim, pop_lane lane, uint32_t nth, pop_past_value *values) {
    uint32_t count = pop_history_read(sim, lane, nth, values).count;
    if (!pop_model_describe(pop_sim_model(sim))->parts[lane.part]->lanes[lane.index].refers)
        return;
    for (pop_past_value *value = values; value < values + count; value++)
        value->whole = value->whole == POP_NOBODY ? -1 : value->whole >> POP__REF_SLOT_BITS;
}

static bool make_room(python_series *series) {
    if (series->count < series->capacity)
        return true;
    size_t capacity = 2 * series->capacity + 256;
    uint64_t *ticks = reallocarray(series->ticks, capacity, sizeof *ticks);
    if (!ticks)
        return false;
    series->ticks = ticks;
    double *values = reallocarray(series->values, capacity, (series->width + 1) * sizeof *values);
    if (!values)
        return false;
    series->values = values;
    series->capacity = capacity;
    return true;
}

pop_status python_series_add(void *context, uint64_t tick, const double *columns,
                             pop_error *error) {
    python_series *series = context;
    if (series->count && series->ticks[series->count - 1] == tick)
        return POP_OK;
    if (!make_room(series))
        return pop_error_no_memory(error);
    series->ticks[series->count] = tick;
    memcpy(series->values + series->count++ * series->width, columns,
           series->width * sizeof *columns);
    return POP_OK;
}

void python_series_free(python_series *series) {
    free(series->ticks);
    free(series->values);
}

/* A table of a model's runs. */
#include <populace/study.h>

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool name_measures(pop_run_table *table, const pop_model *model) {
    for (uint32_t column = 0; column < pop_model_column_count(model); column++)
        for (pop_reduction reduction = 0; reduction < POP_REDUCTION_COUNT; reduction++) {
            if (asprintf(&table->names[table->measure_count], "%s.%s",
                         pop_model_column_name(model, column), pop_reduction_name(reduction)) < 0)
                return false;
            table->measure_count++;
        }
    return true;
}

pop_status pop_run_table_create(const pop_model *model, uint32_t runs, pop_run_table **result,
                                pop_error *error) {
    *result = NULL;
    size_t measures = pop_model_measure_count(model), cells = measures * runs;
    if (cells > pop_memory_available() / sizeof(double))
        return pop_error_set(error, POP_ENOMEM,
                             "the results of %" PRIu32 " runs do not fit in memory", runs);
    pop_run_table *table = calloc(1, sizeof *table);
    if (!table)
        return pop_error_no_memory(error);
    table->source = strdup(pop_model_describe(model)->id);
    table->names = (char **)calloc(measures + 1, sizeof(char *));
    table->values = calloc(cells + 1, sizeof(double));
    table->run_count = runs;
    if (!table->source || !table->names || !table->values || !name_measures(table, model)) {
        pop_run_table_free(table);
        return pop_error_no_memory(error);
    }
    for (size_t i = 0; i < cells; i++)
        table->values[i] = NAN;
    *result = table;
    return POP_OK;
}

pop_status pop_run_table_fill(pop_run_table *table, const pop_model *model,
                              const pop_replicates *replicates, pop_error *error) {
    uint32_t runs = (uint32_t)table->run_count;
    uint64_t *hashes = calloc((size_t)runs + 1, sizeof *hashes), hash_again = 0;
    double *again = calloc(table->measure_count + 1, sizeof *again);
    pop_status status = hashes && again ? POP_OK : pop_error_no_memory(error);
    if (!status)
        status = pop_replicates_run(model, replicates, 0, runs, table->values, hashes, error);
    pop_replicates quietly = *replicates;
    quietly.progress = NULL;
    if (!status && runs &&
        !(status = pop_replicates_run(model, &quietly, 0, 1, again, &hash_again, error)) &&
        (hash_again != hashes[0] ||
         memcmp(again, table->values, table->measure_count * sizeof *again) != 0))
        status = pop_error_set(error, POP_EMODEL,
                               "%s gave two different results for seed %" PRIu64
                               "; \"populace check\" helps to find the cause",
                               table->source, replicates->options.seed);
    free(hashes);
    free(again);
    return status;
}

static void free_names(char **names, size_t count) {
    for (size_t i = 0; names && i < count; i++)
        free(names[i]);
    free((void *)names);
}

void pop_run_table_free(pop_run_table *table) {
    if (!table)
        return;
    free_names(table->names, table->measure_count);
    free_names(table->others, table->other_count);
    free(table->values);
    free(table->source);
    free(table);
}

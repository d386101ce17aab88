#include "io/write/stats_csv.h"

#include "base/text.h"

#include <math.h>

void pop_stats_write_header(FILE *file, const pop_model *model) {
    fputs("tick", file);
    for (uint32_t i = 0; i < pop_model_column_count(model); i++)
        fprintf(file, ",%s", pop_model_column_name(model, i));
    fputc('\n', file);
}

void pop_stats_write_row(FILE *file, const pop_model *model, uint64_t tick, const double *columns) {
    pop_stats_write_columns(file, pop_model_column_count(model), tick, columns);
}

void pop_stats_write_columns(FILE *file, uint32_t count, uint64_t tick, const double *columns) {
    flockfile(file);
    fputs_unlocked(pop_whole_format((int64_t)tick).text, file);
    for (uint32_t i = 0; i < count; i++) {
        putc_unlocked(',', file);
        if (!isnan(columns[i]))
            fputs_unlocked(pop_number_format(columns[i], false).text, file);
    }
    putc_unlocked('\n', file);
    funlockfile(file);
}

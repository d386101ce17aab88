#include "io/write/stats_csv.h"

#include "io/write/csv_fields.h"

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
    pop_fields fields;
    pop_fields_start(&fields, file);
    pop_fields_whole(&fields, (int64_t)tick);
    for (uint32_t i = 0; i < count; i++)
        pop_fields_real(&fields, columns[i], false);
    pop_fields_end_row(&fields);
    pop_fields_flush(&fields);
}

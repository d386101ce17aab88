#include "base/error.h"
#include "base/text.h"
#include "cli/options.h"
#include "cli/study.h"

#include <string.h>

typedef struct {
    bool found;
    uint64_t point, seed;
} found_run;

static void note_run(void *context, const pop_results_run *run) {
    *(found_run *)context = (found_run){true, run->point.index, run->seed};
}

static pop_status parse_row(pop_results *results, const char *row, pop_results_query *query,
                            pop_error *error) {
    uint64_t number = 0;
    if (row[0] != 'p') {
        pop_status status = pop_count_parse("ROW, unless it is POINT:REPLICATE,", row, 1, INT64_MAX,
                                            &number, error);
        query->skip = number - 1;
        return status;
    }
    char name[64];
    const char *colon = strchrnul(row, ':');
    snprintf(name, sizeof name, "%.*s", (int)(colon - row), row);
    if (*colon && pop_count_parse("the replicate", colon + 1, 0, UINT32_MAX, &number, error))
        return POP_EINPUT;
    query->one_point = query->one_replicate = true;
    query->replicate = (uint32_t)number;
    return pop_results_find_point(results, name, &query->point, error);
}

static pop_status print_row(const cli_command *command, int argc, char **argv, pop_error *error) {
    const char *operands[2];
    pop_results *results = NULL;
    pop_results_query query = {.most = 1};
    found_run run = {0};
    pop_status status;
    if (!(status = cli_parse(command, argc, argv, NULL, NULL, operands, error)) &&
        !(status = pop_results_open(operands[0], &results, error)) &&
        !(status = parse_row(results, operands[1], &query, error)) &&
        !(status = pop_results_runs(results, &query, note_run, &run, error)))
        status = run.found ? cli_study_print_command(stdout, results, run.point, run.seed, error)
                           : pop_error_set(error, POP_EINPUT, "%s has no row %s", operands[0],
                                           operands[1]);
    pop_results_close(results);
    return status;
}

const cli_command cli_row = {"row", "DIR ROW", "Print the command that repeats one run of a study",
                             "  populace row results 57\n"
                             "  populace row results p4k9x0c2m7qd:3\n",
                             .run = print_row};

/* What the compare command prints. */
#ifndef POP_CLI_COMPARE_REPORT_H
#define POP_CLI_COMPARE_REPORT_H

#include "cli/scenario.h"

#include <populace/study.h>

typedef struct {
    const cli_scenario *sides; /**< two; a file's has no model */
    const pop_comparison *comparison;
    pop_tolerance tolerance;
    uint64_t seed, steps;
} cli_compare_report;

/** Names on standard error the columns and statistics that only one side has. */
void cli_compare_note_unpaired(const pop_comparison *comparison);

void cli_compare_print(const cli_compare_report *report);
pop_status cli_compare_print_json(const cli_compare_report *report, pop_error *error);

#endif

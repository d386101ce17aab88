/* Studies written as YAML, where any refusal fails the test. They need sample_folder_enter. */
#ifndef POP_TESTS_STUDIES_H
#define POP_TESTS_STUDIES_H

#include "support/sims.h"

#include <populace/study_plan.h>

/** Writes the text to study.yaml, and reads that. */
pop_status study_try(const pop_model *model, const char *yaml, pop_study **study, pop_error *error);
pop_study *study_from(const pop_model *model, const char *format, ...) POP_PRINTF(2);

/** Takes over the specification. */
pop_study *study_from_spec(const pop_model *model, pop_spec *spec);

/** As another process would make it, from its JSON, which must come out the same. */
pop_study *study_again(const pop_study *study);

void expect_study_refused(const pop_model *model, const char *yaml, const char *words);

/** On one thread. */
pop_runner *runner_from(const pop_study *study);

#endif

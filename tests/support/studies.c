#include "support/studies.h"

#include "support/sample_files.h"

#include <stdio.h>

pop_status study_try(const pop_model *model, const char *yaml, pop_study **study,
                     pop_error *error) {
    pop_spec *spec;
    *study = NULL;
    sample_write("study.yaml", yaml);
    pop_status status = pop_spec_read("study.yaml", &spec, error);
    if (!status)
        status = pop_study_create(spec, model, study, error);
    pop_spec_free(spec);
    return status;
}

pop_study *study_from(const pop_model *model, const char *format, ...) {
    char yaml[8192];
    va_list values;
    va_start(values, format);
    vsnprintf(yaml, sizeof yaml, format, values);
    va_end(values);
    pop_study *study;
    pop_error error;
    expect_ok(study_try(model, yaml, &study, &error), &error);
    return study;
}

pop_study *study_from_spec(const pop_model *model, pop_spec *spec) {
    pop_study *study;
    pop_error error;
    expect_ok(pop_study_create(spec, model, &study, &error), &error);
    pop_spec_free(spec);
    return study;
}

pop_study *study_again(const pop_study *study) {
    pop_spec *spec;
    pop_error error;
    expect_ok(pop_spec_parse(pop_study_json(study), &spec, &error), &error);
    pop_study *again = study_from_spec(pop_study_describe(study)->model, spec);
    assert_string_equal(pop_study_json(again), pop_study_json(study));
    return again;
}

void expect_study_refused(const pop_model *model, const char *yaml, const char *words) {
    pop_study *study;
    pop_error error;
    if (study_try(model, yaml, &study, &error) != POP_EINPUT)
        fail_msg("accepted: %.300s", yaml);
    expect_contains(error.message, words);
}

pop_runner *runner_from(const pop_study *study) {
    pop_runner *runner;
    pop_error error;
    expect_ok(pop_runner_create(study, &(pop_options){.threads = 1}, &runner, &error), &error);
    return runner;
}

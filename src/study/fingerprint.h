/* What a study's results depend on beside its plan: the release, the model and the input files. */
#ifndef POP_STUDY_FINGERPRINT_H
#define POP_STUDY_FINGERPRINT_H

#include <populace/study_plan.h>

#include <jansson.h>

/** The model's part of it. Either text may be NULL. */
uint64_t pop_fingerprint_model(const char *source, uint64_t headers_hash, const char *model_text);

/** Makes an object with `version`, `model` and `inputs`. It reads every input file. */
pop_status pop_fingerprint_take(const pop_study *study, const char *model_text,
                                json_t **fingerprint, pop_error *error);

/** Fails with POP_EINPUT and a phrase that names the first difference. Paths do not count. */
pop_status pop_fingerprint_compare(const json_t *earlier, const json_t *later, pop_error *error);

/** One number for the fingerprint and the plan. */
uint64_t pop_fingerprint_stamp(const json_t *fingerprint, const pop_study *study);

#endif

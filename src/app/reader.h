/* The worker that reads studies, so that neither a million runs nor a damaged file holds up the
 * server. Every answer has a bounded size. web/src/study/protocol.ts gives their shapes. */
#ifndef POP_APP_READER_H
#define POP_APP_READER_H

#include "app/channel.h"
#include "study/survey.h"

enum { POP_MOST_MAP_SIDE = 100 };

typedef struct {
    const json_t *asked;
    pop_results *results;
    const pop_results_outline *outline;
    const json_t *manifest;
    pop_results_counts counts;
    const pop_survey *survey; /**< for the questions that need one */
    double seconds_left;      /**< NaN unless the study has been seen to grow */
} pop_question;

/** Answers `message`, and each one after it until the channel ends. */
void pop_reader_serve(int channel, pop_message *message);

/** The number under `key`, which must be below `count`. */
pop_status pop_question_index(const pop_question *question, const char *key, uint64_t count,
                              uint32_t *index, pop_error *error);
pop_slice pop_question_slice(const pop_question *question);

/** A point's name and levels. */
json_t *pop_question_point(const pop_question *question, const pop_results_point *point);

/** Fills in `*answer`, which the caller releases even after a failure. NULL is a lack of memory. */
typedef pop_status pop_answerer(const pop_question *question, json_t **answer, pop_error *error);

pop_answerer pop_answer_outline, pop_answer_points, pop_answer_runs, pop_answer_open;
pop_answerer pop_answer_bands, pop_answer_response, pop_answer_search;

#endif

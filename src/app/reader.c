#include "app/reader.h"

#include "base/error.h"
#include "base/parallel.h"
#include "study/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

/* How the count of stored runs has risen while the page has been asking. */
typedef struct {
    uint64_t done, done_since;
    double since, rose_at, last_wait;
} pace;

/* What is remembered of the study last read. */
typedef struct {
    uint64_t stamp, surveyed_points;
    pop_survey survey;
    pace pace;
} memory;

/* Testing the writer's lock would tell more, but could turn a writer away. */
static bool has_stalled(const pace *seen, double now) {
    enum { LEAST_SECONDS = 10, WAITS = 4 };
    return now - seen->rose_at > fmax(LEAST_SECONDS, WAITS * seen->last_wait);
}

static double guess_seconds_left(pace *seen, const pop_results_counts *counts) {
    double now = pop_seconds();
    if (counts->done != seen->done) {
        if (has_stalled(seen, now) || counts->done < seen->done) {
            seen->since = now;
            seen->done_since = counts->done;
        }
        seen->last_wait = seen->rose_at > 0 ? now - seen->rose_at : 0;
        seen->rose_at = now;
        seen->done = counts->done;
    }
    if (counts->finished || seen->done == seen->done_since || has_stalled(seen, now))
        return NAN;
    return (seen->rose_at - seen->since) * ((double)counts->total - (double)counts->done) /
           (double)(seen->done - seen->done_since);
}

pop_status pop_question_index(const pop_question *question, const char *key, uint64_t count,
                              uint32_t *index, pop_error *error) {
    const json_t *number = json_object_get(question->asked, key);
    *index = (uint32_t)json_integer_value(number);
    if (json_is_integer(number) && (uint64_t)json_integer_value(number) < count)
        return POP_OK;
    return pop_error_set(error, POP_EINPUT, "the study has no such \"%s\"", key);
}

pop_slice pop_question_slice(const pop_question *question) {
    pop_slice slice;
    const json_t *held = json_object_get(question->asked, "held");
    for (size_t i = 0; i < POP_MAX_FACTORS; i++)
        slice.levels[i] = json_string_value(json_array_get(held, i));
    return slice;
}

json_t *pop_question_point(const pop_question *question, const pop_results_point *point) {
    json_t *levels = json_array();
    for (uint32_t i = 0; i < question->outline->factor_count; i++)
        levels = pop_json_append(levels, pop_json_text(point->levels[i]));
    return json_pack("{ss so}", "point", point->name, "levels", levels);
}

static pop_status recall(memory *kept, const char *folder, pop_question *question, bool surveys,
                         pop_error *error) {
    const char *manifest = question->outline->manifest;
    uint64_t stamp =
        XXH3_64bits_withSeed(manifest, strlen(manifest), XXH3_64bits(folder, strlen(folder)));
    if (stamp != kept->stamp) {
        pop_survey_free(&kept->survey);
        *kept = (memory){.stamp = stamp};
    }
    question->seconds_left = guess_seconds_left(&kept->pace, &question->counts);
    question->survey = &kept->survey;
    if (!surveys || (kept->survey.factors && kept->surveyed_points == question->counts.points))
        return POP_OK;
    kept->surveyed_points = question->counts.points;
    pop_status status = pop_survey_take(&kept->survey, question->results, error);
    if (status)
        pop_survey_free(&kept->survey);
    return status;
}

static const struct {
    const char *type;
    pop_answerer *answer;
    bool surveys;
} questions[] = {
    {"study.outline", pop_answer_outline, true},   {"study.points", pop_answer_points, false},
    {"study.runs", pop_answer_runs, false},        {"study.bands", pop_answer_bands, false},
    {"study.response", pop_answer_response, true}, {"study.search", pop_answer_search, false},
    {"study.open", pop_answer_open, false}};

/* The folder is opened for each question: its plan may have grown, and a writer that ends can fold
 * its log away only while nobody reads. */
static pop_status consult(memory *kept, const char *folder, const json_t *asked, json_t **answer,
                          pop_error *error) {
    size_t kind = 0;
    while (strcmp(pop_json_text_at(asked, "type"), questions[kind].type) != 0)
        if (++kind == sizeof questions / sizeof *questions)
            return pop_error_set(error, POP_EINPUT, "there is no such question about a study");
    pop_question question = {.asked = asked};
    pop_status status = pop_results_open(folder, &question.results, error);
    if (status)
        return status;
    question.outline = pop_results_describe(question.results);
    question.manifest = question.results->store.manifest;
    if (!(status = pop_results_count(question.results, &question.counts, error)) &&
        !(status = recall(kept, folder, &question, questions[kind].surveys, error)))
        status = questions[kind].answer(&question, answer, error);
    pop_results_close(question.results);
    return status;
}

void pop_reader_serve(int channel, pop_message *message) {
    memory kept = {0};
    do {
        const char *folder = message->data;
        json_t *asked, *answer = NULL;
        pop_error error;
        if (pop_json_parse(pop_next_string(folder), &asked, &error) ||
            consult(&kept, folder, asked, &answer, &error))
            pop_channel_fail(channel, error.message);
        else
            pop_channel_send_json(channel, POP_APP_ANSWER, json_incref(answer));
        json_decref(asked);
        json_decref(answer);
    } while (pop_message_receive(channel, message));
    pop_survey_free(&kept.survey);
}

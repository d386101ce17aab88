/* Pages' questions about studies, which the reader takes one at a time. */
#include "app/server.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "io/load/build.h"

#include <string.h>
#include <sys/socket.h>

/* A page that does not read its answers gets no more of them. */
enum { MOST_QUESTIONS = 64, MOST_UNREAD_LETTERS = 16, PATIENCE_SECONDS = 300 };

static pop_status pass_question(pop_app *app, const json_t *question, pop_error *error) {
    pop_app_studies *studies = &app->studies;
    const pop_client *client = pop_app_sender_of(app, question);
    pop_app_study *study;
    if (!client || client->letter_count > MOST_UNREAD_LETTERS)
        return pop_error_set(error, POP_EINPUT, "the page has not read its earlier answers");
    pop_status status = pop_app_find_study(app, question, &study, error);
    if (!status && !studies->reader.pid)
        status = pop_app_start_worker(app, &studies->reader, error);
    if (!status &&
        !pop_send_with_folder(studies->reader.channel, POP_APP_READ, study->folder, question))
        shutdown(studies->reader.channel, SHUT_RDWR);
    studies->asked_at = pop_seconds();
    return status;
}

static void pass_first(pop_app *app) {
    json_t *questions = app->studies.questions;
    pop_error error;
    while (json_array_size(questions) && pass_question(app, json_array_get(questions, 0), &error)) {
        pop_app_reply(app, json_array_get(questions, 0), NULL, error.message);
        json_array_remove(questions, 0);
    }
}

pop_status pop_app_ask_reader(pop_app *app, json_t *command, pop_error *error) {
    json_t *questions = app->studies.questions;
    if (json_array_size(questions) == MOST_QUESTIONS)
        return pop_error_set(error, POP_EINPUT, "too many questions are waiting; try again");
    if (json_array_append(questions, command))
        return pop_error_no_memory(error);
    if (json_array_size(questions) == 1)
        pass_first(app);
    return POP_OK;
}

static void settle_first(pop_app *app, json_t *answer, const char *error) {
    pop_app_reply(app, json_array_get(app->studies.questions, 0), answer, error);
    json_array_remove(app->studies.questions, 0);
    pass_first(app);
}

/* The recorded hash shows that a model is the study's, and not that it is harmless. So a file that
 * was not named at the start is compiled only once the page has shown its name and sent it back. */
static json_t *open_run(pop_app *app, const json_t *question, json_t *opened) {
    pop_app_studies *studies = &app->studies;
    pop_app_study *study = &studies->list[json_integer_value(json_object_get(question, "study"))];
    json_t *name = json_object_get(opened, "name");
    if (json_equal(name, json_object_get(question, "trust"))) {
        json_decref(study->trusted);
        study->trusted = json_incref(name);
    }
    if (!study->stands_in && pop_names_model_file(json_string_value(name)) &&
        !json_equal(name, study->trusted))
        return json_pack("{sO}", "compiles", name);
    json_t *run = json_object_get(opened, "run");
    pop_app_require(app,
                    !json_object_set_new(opened, "folder", pop_json_text(study->folder)) &&
                        !json_object_set_new(opened, "standsIn", json_boolean(study->stands_in)) &&
                        !json_object_set(run, "study", json_object_get(study->entry, "name")));
    if (study->stands_in)
        pop_app_require(app, !json_object_set(opened, "modelText",
                                              json_object_get(studies->terms, "modelText")));
    pop_choice choice = {.model = POP_NONE,
                         .seed_given = true,
                         .device = app->chosen.device,
                         .edits = json_object(),
                         .opened = json_incref(opened)};
    pop_app_require(app, choice.edits);
    pop_count_parse("", pop_json_text_at(run, "seed"), 0, UINT64_MAX, &choice.seed, NULL);
    pop_choice_replace(&app->wanted, choice);
    pop_app_build(app);
    return json_pack("{sn}", "compiles");
}

void pop_app_hear_reader(pop_app *app) {
    const json_t *question = json_array_get(app->studies.questions, 0);
    json_t *value;
    pop_error how, text;
    if (!pop_app_receive(app, &app->studies.reader, &value, &how)) {
        pop_error_set(&text, POP_EIO, "the study could not be read: the reader %s", how.message);
        settle_first(app, NULL, text.message);
    } else if (app->message.kind == POP_APP_FAILED) {
        settle_first(app, NULL, app->message.data);
    } else if (strcmp(pop_json_text_at(question, "type"), "study.open") == 0) {
        json_t *answer = open_run(app, question, value);
        pop_app_require(app, answer);
        settle_first(app, answer, NULL);
        json_decref(answer);
    } else {
        settle_first(app, value, NULL);
    }
    json_decref(value);
}

void pop_app_look_at_reader(pop_app *app) {
    if (!json_array_size(app->studies.questions) ||
        pop_seconds() - app->studies.asked_at < PATIENCE_SECONDS)
        return;
    pop_app_end_worker(app, &app->studies.reader, NULL);
    settle_first(app, NULL, "reading the study took over five minutes; use its tables instead");
}

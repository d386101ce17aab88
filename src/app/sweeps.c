/* Sweeps that the page starts. There is one at a time, since each takes every core. */
#include "app/server.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

static void answer_command(pop_app *app, json_t *answer, const char *error) {
    if (app->studies.unanswered)
        pop_app_reply(app, app->studies.unanswered, answer, error);
    json_decref(app->studies.unanswered);
    app->studies.unanswered = NULL;
}

/* Takes over `progress`. */
static void note_progress(pop_app *app, json_t *progress) {
    pop_app_require(app, !json_object_set_new(app->studies.swept->entry, "progress", progress));
    pop_app_announce(app, POP_LACKS_STUDIES);
}

/* `problem` is NULL for a sweep that ended well, or was stopped. */
static void end_sweeper(pop_app *app, const char *problem) {
    pop_app_studies *studies = &app->studies;
    pop_app_end_worker(app, &studies->sweeper, NULL);
    if (studies->swept) {
        pop_app_require(
            app, !json_object_set_new(studies->swept->entry, "problem", pop_json_text(problem)));
        note_progress(app, json_null());
    }
    answer_command(app, NULL, studies->swept ? NULL : problem);
    pop_app_study_free(&studies->coming);
    studies->swept = NULL;
}

static pop_status make_way(pop_app *app, pop_error *error) {
    const pop_app_studies *studies = &app->studies;
    if (studies->swept || json_is_true(json_object_get(studies->coming.request, "starts")))
        return pop_error_set(error, POP_EINPUT, "a sweep is running; stop it, or wait for its end");
    end_sweeper(app, "a later request took the place of this estimate");
    return POP_OK;
}

static pop_status start_sweeper(pop_app *app, const pop_app_study *study, json_t *command,
                                pop_error *error) {
    pop_app_studies *studies = &app->studies;
    pop_status status = pop_app_start_worker(app, &studies->sweeper, error);
    if (status)
        return status;
    int channel = studies->sweeper.channel;
    if (!pop_message_send(channel, POP_APP_SWEEP, study->order.data, study->order.size) ||
        !pop_send_with_folder(channel, POP_APP_SWEEP, studies->parent, study->request))
        shutdown(channel, SHUT_RDWR);
    studies->unanswered = json_incref(command);
    return POP_OK;
}

pop_status pop_app_plan_sweep(pop_app *app, json_t *command, bool starts, pop_error *error) {
    pop_app_studies *studies = &app->studies;
    pop_app_study *study = &studies->coming;
    if (!app->run.model || app->loader.pid)
        return pop_error_set(error, POP_EINPUT, "a sweep needs a model that has loaded");
    if (studies->count == POP_MOST_STUDIES)
        return pop_error_set(error, POP_EINPUT, "the app holds %d studies; start it again for more",
                             POP_MOST_STUDIES);
    if (make_way(app, error))
        return POP_EINPUT;
    study->stands_in = studies->model_is_own && pop_choice_is_first(app, &app->chosen);
    study->trusted = json_incref(json_object_get(app->chosen.opened, "name"));
    const json_t *terms = studies->terms;
    // clang-format off
    study->request = json_pack("{sO? sb sO sO sO sO?}",
        "options", json_object_get(command, "options"),
        "starts", starts,
        "shown", json_object_get(terms, "shown"),
        "program", json_object_get(terms, "program"),
        "crew", json_object_get(terms, study->stands_in ? "modelCrew" : "crew"),
        "modelText", study->stands_in ? json_object_get(terms, "modelText") : NULL);
    // clang-format on
    pop_status status = study->request && pop_app_write_order(app, &app->chosen, &study->order)
                            ? start_sweeper(app, study, command, error)
                            : pop_error_no_memory(error);
    if (status)
        pop_app_study_free(study);
    return status;
}

static void follow(pop_app *app, pop_app_study *study) {
    app->studies.swept = study;
    json_object_del(study->entry, "problem");
    note_progress(app, json_pack("{ss}", "stage", "starting"));
}

pop_status pop_app_resume_sweep(pop_app *app, json_t *command, pop_error *error) {
    pop_app_study *study;
    pop_status status = pop_app_find_study(app, command, &study, error);
    if (!status && !study->request)
        return pop_error_set(error, POP_EINPUT,
                             "the app only reads this study; its own command resumes it");
    if (!status && !(status = make_way(app, error)) &&
        !(status = start_sweeper(app, study, command, error)))
        follow(app, study);
    return status;
}

pop_status pop_app_stop_sweep(pop_app *app, json_t *command, pop_error *error) {
    pop_app_study *study;
    if (pop_app_find_study(app, command, &study, error))
        return POP_EINPUT;
    if (study == app->studies.swept)
        end_sweeper(app, NULL);
    pop_app_reply(app, command, NULL, NULL);
    return POP_OK;
}

/* The sweep has its folder. */
static bool enlist(pop_app *app, const json_t *begun) {
    pop_app_studies *studies = &app->studies;
    pop_app_study *study = &studies->coming;
    const char *name = pop_json_text_at(begun, "name");
    if (asprintf(&study->folder, "%s/%s", studies->parent, name) < 0)
        study->folder = NULL;
    study->entry = json_pack("{ss so sb sO}", "name", name, "folder",
                             json_sprintf("%s/%s", pop_json_text_at(studies->terms, "shown"), name),
                             "given", false, "command", json_object_get(begun, "command"));
    if (!study->folder || !study->entry ||
        json_object_set_new(study->request, "name", json_string(name)))
        return false;
    studies->list[studies->count] = *study;
    *study = (pop_app_study){0};
    follow(app, &studies->list[studies->count++]);
    return true;
}

static void take_answer(pop_app *app, json_t *value) {
    pop_app_studies *studies = &app->studies;
    if (!json_object_get(value, "name")) {
        answer_command(app, value, NULL);
        end_sweeper(app, NULL);
    } else if (studies->swept || enlist(app, value)) {
        json_t *answer = json_pack("{si}", "study", (int)(studies->swept - studies->list));
        pop_app_require(app, answer);
        answer_command(app, answer, NULL);
        json_decref(answer);
    } else {
        end_sweeper(app, "out of memory");
    }
}

void pop_app_hear_sweeper(pop_app *app) {
    const pop_message *message = &app->message;
    json_t *value;
    pop_error how, text;
    if (!pop_app_receive(app, &app->studies.sweeper, &value, &how)) {
        pop_error_set(&text, POP_EMODEL, "the sweep %s", how.message);
        end_sweeper(app, text.message);
    } else if (message->kind == POP_APP_ANSWER) {
        take_answer(app, value);
    } else if (message->kind == POP_APP_REPORT && app->studies.swept) {
        note_progress(app, json_incref(value));
    } else {
        end_sweeper(app, message->kind == POP_APP_FAILED ? message->data : NULL);
    }
    json_decref(value);
}

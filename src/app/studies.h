/* The server's side of studies: the one that it was started with, and the sweeps that the page has
 * started. The page names them by number. */
#ifndef POP_APP_STUDIES_H
#define POP_APP_STUDIES_H

#include "app/channel.h"
#include "base/bytes.h"

#include <populace/app.h>

enum { POP_MOST_STUDIES = 256 };

typedef struct {
    char *folder;    /**< absolute */
    json_t *entry;   /**< as pages are told it */
    bool stands_in;  /**< the model named at the start is the study's, wherever that was */
    json_t *trusted; /**< the model's file, once the user has agreed to its compiling */
    pop_bytes order; /**< these two resume a sweep, and are empty for a study that was given */
    json_t *request;
} pop_app_study;

typedef struct {
    char *parent;  /**< of the sweeps' folders; absolute */
    json_t *terms; /**< {shown, program, crew, modelCrew, modelText}, from the options */
    bool model_is_own;
    pop_app_study list[POP_MOST_STUDIES];
    uint32_t count;

    pop_worker reader;
    json_t *questions; /**< the first is with the reader */
    double asked_at;

    pop_worker sweeper;
    json_t *unanswered;   /**< the command that the sweeper was started for */
    pop_app_study coming; /**< a sweep that has no folder yet */
    pop_app_study *swept; /**< or NULL */
} pop_app_studies;

/* ---- studies.c ---- */

/** `*shipped` gets the id of the given study's model if that is a shipped one. Free them even if
 *  this fails. */
pop_status pop_studies_take_options(pop_app_studies *studies, const pop_app_options *options,
                                    const char **shipped, pop_error *error);
void pop_studies_free(pop_app_studies *studies);
void pop_app_study_free(pop_app_study *study);
json_t *pop_studies_message(const pop_app_studies *studies);

/** Takes a command whose type starts with "study.". Unless it fails, its ack will be sent. */
pop_status pop_app_study_command(pop_app *app, json_t *command, pop_error *error);
pop_status pop_app_find_study(pop_app *app, const json_t *command, pop_app_study **study,
                              pop_error *error);

/** Acks a command, if its page is still there. `answer` and `error` may be NULL. */
void pop_app_reply(pop_app *app, const json_t *command, json_t *answer, const char *error);

/** Sends a folder and some JSON, as the reader and the sweeper take them. */
bool pop_send_with_folder(int channel, pop_app_message kind, const char *folder,
                          const json_t *value);

/* ---- questions.c ---- */

pop_status pop_app_ask_reader(pop_app *app, json_t *command, pop_error *error);
void pop_app_hear_reader(pop_app *app);

/** Gives up on a question that has taken too long. */
void pop_app_look_at_reader(pop_app *app);

/* ---- sweeps.c ---- */

pop_status pop_app_plan_sweep(pop_app *app, json_t *command, bool starts, pop_error *error);
pop_status pop_app_resume_sweep(pop_app *app, json_t *command, pop_error *error);
pop_status pop_app_stop_sweep(pop_app *app, json_t *command, pop_error *error);
void pop_app_hear_sweeper(pop_app *app);

#endif

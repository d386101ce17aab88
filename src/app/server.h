/* The server: one thread that never waits for a page or for a tick.
 *
 * It holds all that must outlast a worker or a tab. Pages are not sent each change; they are told
 * which parts are out of date, and get the present form of each when their connection has room. */
#ifndef POP_APP_SERVER_H
#define POP_APP_SERVER_H

#include "app/access.h"
#include "app/channel.h"
#include "app/series.h"
#include "app/studies.h"
#include "app/watch.h"

#include <populace/app.h>

struct lws;

/** The parts that a page may lack, in the order in which they are sent. */
enum {
    POP_LACKS_HELLO = 1,
    POP_LACKS_STUDIES = 2,
    POP_LACKS_STATE = 4,
    POP_LACKS_LOG = 8,
    POP_LACKS_SERIES = 16,
    POP_LACKS_STATUS = 32,
    POP_LACKS_REPLAY = 64
};

/** One connection of a page. */
typedef struct {
    struct lws *socket;
    uint64_t id; /**< never reused */
    uint32_t slot;
    unsigned lacks, round; /**< the second is those that go before the next letters */
    size_t log_seen;
    pop_series_cursor series;
    pop_bytes inbox;
    struct pop_letter *letters; /**< acks and frames, oldest first */
    uint32_t letter_count, frame_count, letters_next;
    json_t *frame_request; /**< until it is answered */
    bool request_passed;   /**< to the present worker */
    bool broken;           /**< to be closed */
} pop_client;

/** What the user has chosen to build. */
typedef struct {
    uint32_t model; /**< in `models`, or POP_NONE for a study's run */
    uint64_t seed;
    bool seed_given;
    pop_device_kind device;
    json_t *edits;  /**< values by id */
    json_t *opened; /**< that run, as the reader gave it, or NULL */
} pop_choice;

/** What is known of the latest run. It stays when the worker fails. */
typedef struct {
    json_int_t number;
    json_t *model, *built, *params, *pending, *log, *status, *replay, *until;
    json_t *unjudged; /**< values by id, of the edits that the worker has yet to answer */
    bool playing;
    pop_series series;
    int tray; /**< the worker's, or -1 */
    pop_bytes notice;
} pop_app_run;

struct pop_app {
    /* From the options. */
    char **worker_command, **program;
    char *first_name;
    pop_watch watch;
    pop_bytes entries; /**< as in a pop_build_order */
    uint32_t threads, device_number, first_model;
    pop_isa isa;
    pop_device_kind first_device;

    pop_access access;
    struct lws_context *web;
    struct lws_vhost *site;
    int events, listener, timer, stop_request;
    bool stopped, starved;
    pop_client *clients[POP_MAX_VIEWERS];
    uint64_t last_client;

    json_t *models, *devices, *pacing;
    json_t *problem, *silence; /**< or NULL; the second is a hang, which may pass */
    bool pacing_passed;
    pop_choice chosen, wanted;
    pop_app_run run;
    /* A loader becomes the runner once its model has loaded, so a mistake in a file ends no run. */
    pop_worker runner, loader, scout;
    pop_app_studies studies;
    double heard_at;
    pop_message message;
};

/* ---- app.c ---- */

/** Has the loop hear of a descriptor that can be read. */
bool pop_app_listen_to(pop_app *app, int descriptor);

/** For a change that could not be kept for want of memory. The server then tells pages nothing
 *  more, since it would be wrong, and ends with that error. */
void pop_app_require(pop_app *app, bool kept);

/* ---- options.c ---- */

/** Free them even if this fails. */
pop_status pop_app_take_options(pop_app *app, const pop_app_options *options, pop_error *error);
void pop_app_free_options(pop_app *app);

/* ---- workers.c ---- */

pop_status pop_app_start_worker(pop_app *app, pop_worker *worker, pop_error *error);
void pop_app_end_worker(pop_app *app, pop_worker *worker, pop_error *how);

/** Fills in `app->message`, and `*value` unless that is not JSON. Otherwise it ends the worker, and
 *  says `how` that went. */
bool pop_app_receive(pop_app *app, pop_worker *worker, json_t **value, pop_error *how);

/* ---- choice.c ---- */

/** Takes over the references of `with`. */
void pop_choice_replace(pop_choice *choice, pop_choice with);
void pop_choice_copy(pop_choice *to, const pop_choice *from);

/** The one that is loading, or else that of the run. */
const pop_choice *pop_app_choice(const pop_app *app);
const char *pop_choice_name(const pop_app *app, const pop_choice *choice);

/** Whether it is of the model named at the start. */
bool pop_choice_is_first(const pop_app *app, const pop_choice *choice);

/** Appends a pop_build_order. False if memory is short. */
bool pop_app_write_order(const pop_app *app, const pop_choice *choice, pop_bytes *bytes);

/* ---- builds.c ---- */

/** Builds `wanted`, in place of any build under way. */
void pop_app_build(pop_app *app);
void pop_app_find_devices(pop_app *app);

/** Takes a message from the worker with this channel: the runner, the loader or the scout. */
void pop_app_hear(pop_app *app, int channel);

/** A few times a second: looks at the model's files, and for a worker that has gone quiet. */
void pop_app_look_around(pop_app *app);

/* ---- run.c ---- */

/** Forgets the last run. `model` may be NULL, and is taken over. */
void pop_app_start_run(pop_app *app, json_t *model);
void pop_app_free_run(pop_app_run *run);
bool pop_app_is_running(const pop_app *app);
bool pop_app_is_building(const pop_app *app);
void pop_app_note(pop_app *app, const char *format, ...) POP_PRINTF(2);
void pop_app_set_problem(pop_app *app, const char *kind, const char *message);

/** Takes a message of a run that has loaded. `value` is NULL unless it is JSON. */
void pop_app_follow_run(pop_app *app, const pop_message *message, json_t *value);

/** Takes what a runner that has failed left behind. */
void pop_app_end_run(pop_app *app);

/* ---- messages.c ---- */

/** The message for one of the POP_LACKS bits, or JSON's null if there is nothing to say yet. */
json_t *pop_app_message_for(pop_app *app, pop_client *client, unsigned part);

/* ---- commands.c ---- */

void pop_app_command(pop_app *app, pop_client *client, json_t *command);

/** Takes the worker's answer to a command. */
void pop_app_answered(pop_app *app, json_t *command);

/** Gives the worker the pacing and the requests for frames that it lacks, if it has room. */
void pop_app_pass_waiting(pop_app *app);

/* ---- clients.c ---- */

/** Tells every page that it lacks these parts. */
void pop_app_announce(pop_app *app, unsigned parts);
pop_client *pop_app_find_client(pop_app *app, uint64_t id);

/** The page that sent a command, or NULL if it has gone. */
pop_client *pop_app_sender_of(pop_app *app, const json_t *command);

/** `error` may be NULL, and so may `answer`. */
void pop_client_answer(pop_client *client, const json_t *command, json_t *answer,
                       const char *error);
void pop_client_ack(pop_client *client, const json_t *command, const char *error);
void pop_client_send_frame(pop_client *client, const void *frame, size_t size);

#endif

/* What the server and its worker say to each other. Most of it is JSON, and the page's commands go
 * on to the worker as they came, with the `client` that sent them and its `viewer` slot added. */
#ifndef POP_APP_CHANNEL_H
#define POP_APP_CHANNEL_H

#include "base/worker.h"
#include "io/files/json.h"

enum { POP_MAX_VIEWERS = 8 };

typedef enum {
    /* To the worker. Its first message gives it its job, and a run's later ones are commands. */
    POP_APP_BUILD, /**< a pop_build_order */
    POP_APP_READ,  /**< a study's folder, a zero and a question (reader.h) */
    POP_APP_SWEEP, /**< as in sweeper.h */
    POP_APP_FIND_DEVICES,
    POP_APP_COMMAND,
    /* From the worker, as JSON. */
    POP_APP_DEVICES,  /**< the names of their kinds */
    POP_APP_LOADED,   /**< {model, dropped: {id: why}} */
    POP_APP_BUILT,    /**< {notice, hasLayout, seed, replay, header, tray} */
    POP_APP_ANSWER,   /**< a command, with `error` if it was refused; or a question's answer */
    POP_APP_HAPPENED, /**< an entry of the log */
    POP_APP_REPORT,   /**< {status, playing, until, params, hash, stopped} */
    /* From the worker, and from here on not JSON. */
    POP_APP_FAILED,  /**< the message as text, which needs no memory to send */
    POP_APP_SAMPLES, /**< rows of doubles: the tick, then the columns. A tick may come again */
    POP_APP_ALIVE,   /**< nothing: the simulation's thread is at rest, and not stuck */
    POP_APP_ENDED,   /**< nothing: a sweep has written its tables */
    POP_APP_FRAME    /**< the client as a uint64_t, then the frame */
} pop_app_message;

/** Strings follow it, each ended by a zero, since paths need not be UTF-8: the model's name, the
 *  page's edits as a JSON object, a study's run as one or else nothing, and the key and the value
 *  of each of the scenario's entries. */
typedef struct {
    uint64_t seed;
    uint32_t threads, isa, device, device_number;
    bool seed_given;
    bool is_first_model; /**< the one named at the start, which the worker may bring itself */
} pop_build_order;

/** The string after this one's zero. */
const char *pop_next_string(const char *string);

/** A worker's sending. NULL stands for a lack of memory, and is sent as that failure. The second
 *  releases `value`. */
void pop_channel_send(int channel, pop_app_message kind, const void *data, size_t size);
void pop_channel_send_json(int channel, pop_app_message kind, json_t *value);
void pop_channel_fail(int channel, const char *message);

/** By pop_device_kind. */
extern const char *const pop_device_names[3];

/** The string under a key, or "". */
const char *pop_json_text_at(const json_t *object, const char *key);

/** An array of pop_json_number. */
json_t *pop_json_numbers(const double *numbers, size_t count);

/** Gives the keys that `object` has their values in `from`. It needs no memory. */
void pop_json_update(json_t *object, const json_t *from);

#endif

/* The worker process. Its first thread alone touches the simulation. A second answers commands and
 * queues them, so that a long tick delays no answer, and a third makes frames (painter.h). */
#ifndef POP_APP_WORK_H
#define POP_APP_WORK_H

#include "app/channel.h"
#include "app/readout.h"
#include "app/tray.h"
#include "engine/schedule.h"

#include <populace/scenario.h>

#include <pthread.h>
#include <stdatomic.h>

typedef struct pop_painter pop_painter;

/** What the threads share. */
typedef struct {
    int channel;
    pthread_mutex_t sending, lock;
    pthread_cond_t stirred;
    atomic_bool has_news; /**< for the simulation's thread: set under the lock, read without */
    atomic_bool ended;    /**< the channel has */
    json_t *orders;       /**< commands that wait for the tick to end, or NULL */
} pop_desk;

/** As in channel.h, after waiting for any other thread that is sending. */
void pop_desk_send(pop_desk *desk, pop_app_message kind, const void *data, size_t size);
void pop_desk_send_json(pop_desk *desk, pop_app_message kind, json_t *value);

/** Wakes the simulation's thread. */
void pop_desk_stir(pop_desk *desk);

/** Sleeps until it is stirred, or until `deadline` by pop_seconds. */
void pop_desk_wait(pop_desk *desk, double deadline);

typedef struct {
    double rate; /**< 0 is unlimited */
    bool layout, layout_while_paused;
    double layout_seconds;
} pop_pacing;

/** Recent speeds, in which older reports count for less. */
typedef struct {
    pop_phase_time phases[POP_MAX_TIMED_PHASES];
    uint32_t phase_count;
    double timed_ticks, ticks, seconds;
    double read_at;
    uint64_t read_tick;
} pop_meter;

typedef struct {
    pop_desk desk;
    pop_painter *painter;
    const pop_model *model;
    pop_scenario *scenario;
    pop_sim *sim;
    pop_plan plan;
    pop_schedule schedule;

    pop_pacing pacing;
    bool playing;
    uint64_t until; /**< UINT64_MAX if it plays on */
    double due_at;  /**< of the next tick, at a target rate */
    double tick_seconds;

    pop_tray tray;
    pop_meter meter;
    bool unreported, params_changed, wants_replay, stopped;

    pop_layout *layout; /**< NULL if it has nothing to move */
    pop_selection selection;
    bool unpainted;
    double painted_at, paint_at, layout_credit, iteration_seconds;
} pop_work;

/** The answering thread, for a pop_work. */
void *pop_work_answer(void *context);

/** The simulation's thread, from the first tick until the model fails or the channel ends. */
pop_status pop_work_run(pop_work *work, pop_error *error);

pop_status pop_work_prepare_samples(pop_work *work, pop_error *error);

/** Keeps the present tick's statistics. */
pop_status pop_work_sample(pop_work *work, pop_error *error);

/** Call after a tick that ran with its phases timed. */
void pop_work_note_phases(pop_work *work);
pop_status pop_work_report(pop_work *work, pop_error *error);

/** Moves the layout and refreshes the snapshot, if a frame is wanted and due. It keeps `now`
 * current, and lowers `wake_at` to the time when one will be. */
pop_status pop_work_show(pop_work *work, double *now, double *wake_at, pop_error *error);

#endif

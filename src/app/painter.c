#include "app/painter.h"

#include "app/frame.h"
#include "base/error.h"

#include <stdlib.h>

typedef struct {
    uint64_t client;
    json_int_t run;
    pop_viewport viewport;
} request;

typedef struct {
    bool waits;
    request asked;
    /* The painter's own. */
    request answered;
    uint64_t seen;
    pop_edge_memory edges[POP_MAX_PARTS];
} viewer;

struct pop_painter {
    pop_desk *desk;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_bool hungry, in_use;
    pop_snapshot *snapshot;
    json_t *readout;
    uint64_t refreshes;
    viewer viewers[POP_MAX_VIEWERS];
    pop_frame_maker maker;
};

static bool same_request(const request *a, const request *b) {
    const pop_viewport *first = &a->viewport, *second = &b->viewport;
    return a->client == b->client && first->width == second->width &&
           first->height == second->height && first->most_points == second->most_points &&
           first->edges == second->edges && pop_viewport_same_rect(first, second);
}

/* Viewers take turns, so that a quick one cannot starve the others. */
static viewer *next_viewer(pop_painter *self, size_t *turn) {
    for (size_t i = 0; self->refreshes && !self->in_use && i < POP_MAX_VIEWERS; i++) {
        viewer *one = &self->viewers[++*turn % POP_MAX_VIEWERS];
        if (one->waits &&
            (one->seen != self->refreshes || !same_request(&one->asked, &one->answered)))
            return one;
    }
    return NULL;
}

static void *paint(void *context) {
    pop_painter *self = context;
    for (size_t turn = 0;;) {
        pthread_mutex_lock(&self->lock);
        viewer *one;
        while (!(one = next_viewer(self, &turn)))
            pthread_cond_wait(&self->changed, &self->lock);
        for (size_t i = 0; one->answered.client != one->asked.client && i < POP_MAX_PARTS; i++)
            one->edges[i].sent = false;
        one->answered = one->asked;
        one->seen = self->refreshes;
        one->waits = false;
        self->in_use = true;
        pthread_mutex_unlock(&self->lock);

        const request *asked = &one->answered;
        pop_frame_order order = {self->snapshot, self->readout, &asked->viewport,
                                 one->edges,     asked->client, asked->run};
        size_t size = 0;
        const void *frame = pop_frame_make(&self->maker, &order, &size);
        self->in_use = false;
        pop_desk_stir(self->desk);
        pop_desk_send(self->desk, POP_APP_FRAME, frame, size);
    }
    return NULL;
}

pop_status pop_painter_start(pop_desk *desk, pop_sim *sim, pop_painter **painter,
                             pop_error *error) {
    pop_painter *self = *painter = calloc(1, sizeof *self);
    if (!self)
        return pop_error_no_memory(error);
    self->desk = desk;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    pop_status status = pop_snapshot_create(sim, &self->snapshot, error);
    pthread_t thread;
    if (!status && pthread_create(&thread, NULL, paint, self))
        return pop_error_set(error, POP_EIO,
                             "cannot start a thread: too many, or too little memory");
    return status;
}

pop_status pop_painter_request(pop_painter *self, json_t *command, pop_error *error) {
    request asked = {.client = (uint64_t)json_integer_value(json_object_get(command, "client")),
                     .run = json_integer_value(json_object_get(command, "run"))};
    pop_status status = pop_viewport_read(command, &asked.viewport, error);
    if (status)
        return status;
    viewer *one = &self->viewers[json_integer_value(json_object_get(command, "viewer"))];
    pthread_mutex_lock(&self->lock);
    one->asked = asked;
    one->waits = true;
    self->hungry = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return POP_OK;
}

bool pop_painter_is_hungry(const pop_painter *self) {
    return self->hungry;
}

pop_snapshot *pop_painter_snapshot(pop_painter *self) {
    return self->snapshot;
}

bool pop_painter_borrow(pop_painter *self) {
    if (self->in_use)
        return false;
    pthread_mutex_lock(&self->lock);
    bool was_used = atomic_exchange(&self->in_use, true);
    pthread_mutex_unlock(&self->lock);
    return !was_used;
}

void pop_painter_return(pop_painter *self, json_t *readout) {
    pthread_mutex_lock(&self->lock);
    json_decref(self->readout);
    self->readout = readout;
    self->refreshes++;
    self->hungry = false;
    self->in_use = false;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

/* Not OpenMP, whose teams wait for every member. A new thread often starts on its maker's core, and
 * one on a busy machine loses its own: either kept a whole team waiting for milliseconds. */
#include "base/team.h"

#include "base/clock.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* A wait spins, then gives way to other threads. An idle helper at last goes to sleep. */
#define SPIN_SECONDS 20e-6
#define AWAKE_SECONDS 2e-3

typedef enum { IDLE, ASLEEP, CALLED, WORKING, DISMISSED } duty_state;

typedef struct {
    _Alignas(128) _Atomic duty_state state;
    pop_duty *duty;
    void *context;
    struct team *team;
    pthread_t thread;
    sem_t alarm;
} helper;

typedef struct team {
    helper helpers[POP_MAX_THREADS]; /**< by worker, so the first is not used */
    cpu_set_t cores;
    uint32_t size; /**< with the leader */
} team;

static pthread_key_t own_team;
static bool has_key;
static _Thread_local bool on_duty;

/* One turn of a wait that began at `*since`, or begins now if that is 0. Returns its length. */
static double linger(double *since) {
    double now = pop_seconds();
    *since = *since > 0 ? *since : now;
    if (now - *since > SPIN_SECONDS)
        sched_yield();
    return now - *since;
}

static bool change(helper *self, duty_state from, duty_state to) {
    return atomic_load_explicit(&self->state, memory_order_acquire) == from &&
           atomic_compare_exchange_strong(&self->state, &from, to);
}

static void *serve(void *context) {
    helper *self = context;
    sched_setaffinity(0, sizeof self->team->cores, &self->team->cores);
    on_duty = true;
    for (double since = 0; self->state != DISMISSED;) {
        if (change(self, CALLED, WORKING)) {
            self->duty(self->context, (uint32_t)(self - self->team->helpers));
            atomic_store_explicit(&self->state, IDLE, memory_order_release);
            since = 0;
        } else if (linger(&since) > AWAKE_SECONDS && change(self, IDLE, ASLEEP)) {
            while (sem_wait(&self->alarm))
                continue; /* after a signal */
            since = 0;
        }
    }
    return NULL;
}

static void tell(helper *member, duty_state order) {
    if (atomic_exchange(&member->state, order) == ASLEEP)
        sem_post(&member->alarm);
}

static void disband(void *context) {
    team *self = context;
    for (uint32_t i = 1; i < self->size; i++)
        tell(&self->helpers[i], DISMISSED);
    for (uint32_t i = 1; i < self->size; i++) {
        pthread_join(self->helpers[i].thread, NULL);
        sem_destroy(&self->helpers[i].alarm);
    }
    free(self);
}

/* A child has none of its parent's threads. Both start new ones when next they need them. */
static void disband_before_fork(void) {
    team *self = pthread_getspecific(own_team);
    if (!self || on_duty)
        return;
    pthread_setspecific(own_team, NULL);
    disband(self);
}

__attribute__((constructor)) static void prepare(void) {
    has_key =
        !pthread_key_create(&own_team, disband) && !pthread_atfork(disband_before_fork, NULL, NULL);
}

/* A helper is born on any core but ours, where that is allowed, and is then free to move. */
static bool recruit(team *self) {
    helper *member = &self->helpers[self->size];
    *member = (helper){.team = self};
    pthread_attr_t placement;
    if (sem_init(&member->alarm, 0, 0) || pthread_attr_init(&placement))
        return false;
    cpu_set_t elsewhere = self->cores;
    CPU_CLR((size_t)sched_getcpu(), &elsewhere);
    if (CPU_COUNT(&elsewhere))
        pthread_attr_setaffinity_np(&placement, sizeof elsewhere, &elsewhere);
    bool started = !pthread_create(&member->thread, &placement, serve, member) ||
                   !pthread_create(&member->thread, NULL, serve, member);
    pthread_attr_destroy(&placement);
    return started;
}

static team *found_team(void) {
    team *self = aligned_alloc(_Alignof(team), sizeof *self);
    if (!self || pthread_setspecific(own_team, self)) {
        free(self);
        return NULL;
    }
    self->size = 1;
    CPU_ZERO(&self->cores);
    sched_getaffinity(0, sizeof self->cores, &self->cores);
    return self;
}

void pop_team_run(uint32_t workers, pop_duty *duty, void *context) {
    team *self = has_key && !on_duty ? pthread_getspecific(own_team) : NULL;
    if (!self && (!has_key || on_duty || !(self = found_team()))) {
        duty(context, 0);
        return;
    }
    uint32_t called = 1;
    for (; called < workers; called++) {
        if (called == self->size && !recruit(self))
            break;
        self->size += called == self->size;
        helper *member = &self->helpers[called];
        member->duty = duty;
        member->context = context;
        tell(member, CALLED);
    }
    on_duty = true;
    duty(context, 0);
    on_duty = false;
    for (uint32_t i = 1; i < called; i++)
        change(&self->helpers[i], CALLED, IDLE);
    double since = 0;
    for (uint32_t i = 1; i < called; i++)
        while (atomic_load_explicit(&self->helpers[i].state, memory_order_acquire) == WORKING)
            linger(&since);
}

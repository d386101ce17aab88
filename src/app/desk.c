/* What a worker's threads share: the channel, and a way to wake the simulation's. */
#include "app/work.h"

#include <math.h>

void pop_desk_send(pop_desk *desk, pop_app_message kind, const void *data, size_t size) {
    pthread_mutex_lock(&desk->sending);
    pop_channel_send(desk->channel, kind, data, size);
    pthread_mutex_unlock(&desk->sending);
}

void pop_desk_send_json(pop_desk *desk, pop_app_message kind, json_t *value) {
    pthread_mutex_lock(&desk->sending);
    pop_channel_send_json(desk->channel, kind, value);
    pthread_mutex_unlock(&desk->sending);
}

void pop_desk_stir(pop_desk *desk) {
    pthread_mutex_lock(&desk->lock);
    desk->has_news = true;
    pthread_cond_signal(&desk->stirred);
    pthread_mutex_unlock(&desk->lock);
}

void pop_desk_wait(pop_desk *desk, double deadline) {
    struct timespec at = {(time_t)deadline, (long)(999999999 * (deadline - floor(deadline)))};
    pthread_mutex_lock(&desk->lock);
    if (!desk->has_news)
        pthread_cond_clockwait(&desk->stirred, &desk->lock, CLOCK_MONOTONIC, &at);
    pthread_mutex_unlock(&desk->lock);
}

/* The server's end of any worker: starting it, hearing it and ending it. */
#include "app/server.h"

#include "base/error.h"

#include <sys/epoll.h>
#include <sys/socket.h>

void pop_app_end_worker(pop_app *app, pop_worker *worker, pop_error *how) {
    if (worker->pid)
        epoll_ctl(app->events, EPOLL_CTL_DEL, worker->channel, NULL);
    pop_worker_end(worker, how);
}

pop_status pop_app_start_worker(pop_app *app, pop_worker *worker, pop_error *error) {
    pop_status status = pop_worker_start((const char *const *)app->worker_command, worker, error);
    if (status)
        return status;
    /* Only a worker that freezes in the middle of a message can keep us waiting. */
    struct timeval patience = {.tv_sec = 10};
    setsockopt(worker->channel, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(worker->channel, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (!pop_app_listen_to(app, worker->channel)) {
        pop_worker_end(worker, NULL);
        return pop_error_no_memory(error);
    }
    return POP_OK;
}

bool pop_app_receive(pop_app *app, pop_worker *worker, json_t **value, pop_error *how) {
    pop_message *message = &app->message;
    *value = NULL;
    if (pop_message_receive(worker->channel, message) &&
        (message->kind >= POP_APP_FAILED || !pop_json_parse(message->data, value, NULL)))
        return true;
    pop_app_end_worker(app, worker, how);
    return false;
}

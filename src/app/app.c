/* The server's life, and its loop. */
#include "app/web.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { LOOK_NANOSECONDS = 100000000, MOST_DESCRIPTORS = 512 };

pop_app_options pop_app_options_default(void) {
    return (pop_app_options){.seed = pop_options_default().seed};
}

bool pop_app_listen_to(pop_app *app, int descriptor) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = descriptor};
    return descriptor >= 0 && epoll_ctl(app->events, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

void pop_app_require(pop_app *app, bool kept) {
    app->starved |= !kept;
}

/* One at a time, since handling an event may close the descriptor of the next. */
static void take_event(pop_app *app) {
    struct epoll_event event;
    uint64_t count;
    if (epoll_wait(app->events, &event, 1, 0) != 1)
        return;
    if (event.data.fd == app->stop_request) {
        app->stopped = true;
    } else if (event.data.fd == app->timer) {
        if (read(app->timer, &count, sizeof count) > 0)
            pop_app_look_around(app);
    } else if (event.data.fd == app->listener) {
        int socket = accept4(app->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0 && !setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)))
            pop_lws.adopt_socket_vhost(app->site, socket);
        else if (socket >= 0)
            close(socket);
    } else if (event.data.fd == app->studies.reader.channel) {
        pop_app_hear_reader(app);
    } else if (event.data.fd == app->studies.sweeper.channel) {
        pop_app_hear_sweeper(app);
    } else {
        pop_app_hear(app, event.data.fd);
    }
}

typedef struct {
    pop_reply reply;
    pop_client client;
} connection;

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *data,
                    size_t size) {
    pop_app *app = pop_lws.context_user(pop_lws.get_context(socket));
    connection *own = user;
    switch (reason) {
    case LWS_CALLBACK_RAW_RX_FILE:
        if (!app->starved)
            take_event(app);
        return 0;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
    case LWS_CALLBACK_HTTP:
    case LWS_CALLBACK_HTTP_WRITEABLE:
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP:
        return pop_app_on_http(app, socket, reason, own ? &own->reply : NULL);
    case LWS_CALLBACK_ESTABLISHED:
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLOSED:
        return own ? pop_app_on_websocket(app, socket, reason, &own->client, data, size) : -1;
    default:
        return 0;
    }
}

/* The library's loop watches all of our own descriptors through one. */
static pop_status open_web(pop_app *app, pop_error *error) {
    static const struct lws_protocols protocols[] = {{.name = "populace",
                                                      .callback = on_event,
                                                      .per_session_data_size = sizeof(connection),
                                                      .tx_packet_size = 1 << 20},
                                                     {0}};
    struct lws_context_creation_info info = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                             .protocols = protocols,
                                             .gid = -1,
                                             .uid = -1,
                                             .user = app,
                                             .max_http_header_data = 32 << 10,
                                             .fd_limit_per_thread = MOST_DESCRIPTORS,
                                             .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                                                        LWS_SERVER_OPTION_VALIDATE_UTF8};
    if (pop_websockets_load(error))
        return POP_EIO;
    pop_lws.set_log_level(0, NULL);
    /* The library ignores SIGPIPE for the whole process, though its sends never raise it. */
    struct sigaction on_broken_pipe;
    sigaction(SIGPIPE, NULL, &on_broken_pipe);
    app->web = pop_lws.create_context(&info);
    sigaction(SIGPIPE, &on_broken_pipe, NULL);
    app->events = epoll_create1(EPOLL_CLOEXEC);
    app->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    app->stop_request = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    struct itimerspec period = {{0, LOOK_NANOSECONDS}, {0, LOOK_NANOSECONDS}};
    lws_sock_file_fd_type events;
    if (!app->web || !(app->site = pop_lws.create_vhost(app->web, &info)) ||
        !pop_app_listen_to(app, app->listener) || !pop_app_listen_to(app, app->timer) ||
        !pop_app_listen_to(app, app->stop_request) ||
        timerfd_settime(app->timer, 0, &period, NULL) ||
        (events.filefd = fcntl(app->events, F_DUPFD_CLOEXEC, 0)) < 0 ||
        !pop_lws.adopt_descriptor_vhost(app->site, LWS_ADOPT_RAW_FILE_DESC, events, "populace",
                                        NULL))
        return pop_error_set(error, POP_EIO, "cannot start the server: %s", strerror(errno));
    return POP_OK;
}

pop_status pop_app_create(const pop_app_options *options, pop_app **created, pop_error *error) {
    pop_app *app = *created = malloc(sizeof *app);
    if (!app)
        return pop_error_no_memory(error);
    *app = (pop_app){.events = -1,
                     .listener = -1,
                     .timer = -1,
                     .stop_request = -1,
                     .run.tray = -1,
                     .runner.channel = -1,
                     .loader.channel = -1,
                     .scout.channel = -1,
                     .studies = {.reader.channel = -1, .sweeper.channel = -1}};
    pop_status status = pop_app_take_options(app, options, error);
    if (!status)
        status = pop_access_open(&app->access, options->host ? options->host : "127.0.0.1",
                                 options->port, &app->listener, error);
    if (status || (status = open_web(app, error))) {
        pop_app_free(app);
        *created = NULL;
    }
    return status;
}

const char *pop_app_address(const pop_app *app) {
    return app->access.address;
}

const char *pop_app_launch_address(const pop_app *app) {
    return app->access.launch_address;
}

pop_status pop_app_serve(pop_app *app, pop_error *error) {
    pop_app_start_run(app, NULL);
    pop_app_build(app);
    pop_app_find_devices(app);
    while (!app->stopped && !app->starved && pop_lws.service(app->web, 0) >= 0) {
    }
    pop_app_end_worker(app, &app->runner, NULL);
    pop_app_end_worker(app, &app->loader, NULL);
    pop_app_end_worker(app, &app->scout, NULL);
    pop_app_end_worker(app, &app->studies.reader, NULL);
    pop_app_end_worker(app, &app->studies.sweeper, NULL);
    if (app->starved)
        return pop_error_no_memory(error);
    return app->stopped ? POP_OK : pop_error_set(error, POP_EIO, "the server's loop failed");
}

void pop_app_stop(pop_app *app) {
    int interrupted_errno = errno;
    eventfd_write(app->stop_request, 1);
    errno = interrupted_errno;
}

void pop_app_free(pop_app *app) {
    if (!app)
        return;
    if (app->web)
        pop_lws.context_destroy(app->web);
    int descriptors[] = {app->events, app->listener, app->timer, app->stop_request};
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    pop_app_free_run(&app->run);
    pop_app_free_options(app);
    json_decref(app->problem);
    json_decref(app->silence);
    free(app->message.data);
    free(app);
}

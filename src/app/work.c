/* A worker's start: from its order to tick 0. */
#include <populace/app.h>

#include "app/order.h"
#include "app/painter.h"
#include "app/reader.h"
#include "app/replay.h"
#include "app/sweeper.h"
#include "base/error.h"
#include "base/memory_file.h"
#include "view/places.h"

#include <populace/export.h>

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static json_t *find_devices(void) {
    enum { MOST = 16 };
    pop_device_info devices[MOST];
    bool has[] = {[POP_DEVICE_CPU] = true, [POP_DEVICE_GPU] = false, [POP_DEVICE_OPENCL] = false};
    for (uint32_t i = pop_devices_list(devices, MOST, NULL); i--;)
        if (!devices[i].unfit)
            has[devices[i].is_gpu ? POP_DEVICE_GPU : POP_DEVICE_OPENCL] = true;
    json_t *kinds = json_array();
    for (size_t kind = 0; kind < sizeof has; kind++)
        if (has[kind])
            kinds = pop_json_append(kinds, json_string(pop_device_names[kind]));
    return kinds;
}

static pop_status read_scenario(pop_work *work, pop_error *error) {
    pop_status status = pop_scenario_bind(work->scenario, work->model, error);
    if (!status && !(status = pop_scenario_read(work->scenario, error)))
        pop_scenario_fill_plan(work->scenario, &work->plan);
    return status;
}

static pop_status build(pop_work *work, const pop_build_order *order, pop_error *error) {
    pop_options options = pop_options_default();
    options.seed = order->seed;
    options.reseed = order->seed_given;
    options.threads = order->threads;
    options.device = (pop_device_kind)order->device;
    options.device_number = order->device_number;
    pop_status status = pop_scenario_build(work->scenario, &options, &work->sim, error);
    if (status || (status = pop_layout_create(work->sim, &work->layout, error)))
        return status;
    if (!pop_layout_moves(work->layout)) {
        pop_layout_free(work->layout);
        work->layout = NULL;
    }
    if ((status = pop_work_prepare_samples(work, error)))
        return status;
    return pop_painter_start(&work->desk, work->sim, &work->painter, error);
}

static json_t *csv_header(const pop_model *model) {
    char *text = NULL;
    size_t size;
    FILE *file = pop_memory_file_open(&text, &size);
    if (!file)
        return NULL;
    pop_stats_write_header(file, model);
    json_t *header = fclose(file) ? NULL : pop_json_text(text);
    free(text);
    return header;
}

static pop_status build_and_run(pop_work *work, const pop_message *message, pop_error *error) {
    pop_order order;
    pop_status status = pop_order_take(&order, message, work->model, error);
    if (status)
        return status;
    work->model = order.model;
    work->scenario = order.scenario;
    pop_desk_send_json(
        &work->desk, POP_APP_LOADED,
        json_pack("{so so}", "model", pop_json_model(work->model), "dropped", order.dropped));
    pop_scenario_use_threads(work->scenario, order.fixed->threads);
    if ((status = read_scenario(work, error)) || (status = build(work, order.fixed, error)))
        return status;
    pthread_t answering;
    if (pthread_create(&answering, NULL, pop_work_answer, work))
        return pop_error_set(error, POP_EIO,
                             "cannot start a thread: too many, or too little memory");
    // clang-format off
    pop_desk_send_json(&work->desk, POP_APP_BUILT, json_pack("{so sb so so so ss}",
        "notice", pop_json_text(pop_scenario_report(work->scenario)),
        "hasLayout", work->layout != NULL,
        "seed", pop_json_seed(pop_sim_seed(work->sim)),
        "replay", pop_replay_start(order.name, work->scenario, work->sim),
        "header", csv_header(work->model),
        "tray", work->tray.path));
    // clang-format on
    return pop_work_run(work, error);
}

/* Nothing is freed: the other threads run until the process ends, which the server sees to. */
static void serve_run(int channel, const pop_message *order, const pop_model *model) {
    pop_work *work = malloc(sizeof *work);
    if (!work) {
        pop_channel_send(channel, POP_APP_FAILED, NULL, 0);
        return;
    }
    *work = (pop_work){.desk = {channel, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                PTHREAD_COND_INITIALIZER, false, false, NULL},
                       .model = model};
    pop_error failure;
    if (build_and_run(work, order, &failure))
        pop_desk_send(&work->desk, POP_APP_FAILED, failure.message, strlen(failure.message));
}

static void serve(int channel, pop_message *order, const pop_model *model, const char *refusal) {
    if (order->kind == POP_APP_FIND_DEVICES)
        pop_channel_send_json(channel, POP_APP_DEVICES, find_devices());
    else if (order->kind == POP_APP_READ)
        pop_reader_serve(channel, order);
    else if (refusal && ((const pop_build_order *)order->data)->is_first_model)
        pop_channel_fail(channel, refusal);
    else if (order->kind == POP_APP_SWEEP)
        pop_sweeper_serve(channel, order, model);
    else
        serve_run(channel, order, model);
}

static pop_status take_order(const pop_model *model, const char *refusal, pop_error *error) {
    int channel;
    pop_status status = pop_worker_attach(&channel, error);
    if (status)
        return status;
    pop_message order = {0};
    if (pop_message_receive(channel, &order))
        serve(channel, &order, model, refusal);
    /* A job also ends when it has no room for a message. The server must not wait for it then. */
    shutdown(channel, SHUT_WR);
    while (poll(&(struct pollfd){channel, POLLRDHUP, 0}, 1, -1) < 0) {
    }
    free(order.data);
    return POP_OK;
}

pop_status pop_app_work(const pop_model *model, pop_error *error) {
    return take_order(model, NULL, error);
}

pop_status pop_app_refuse(const char *why, pop_error *error) {
    return take_order(NULL, why, error);
}

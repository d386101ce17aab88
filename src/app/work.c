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
        return pop_error_set(error, POP_EIO, "cannot start a thread");
    // clang-format off
    pop_desk_send_json(&work->desk, POP_APP_BUILT, json_pack("{so sb so so so}",
        "notice", pop_json_text(pop_scenario_report(work->scenario)),
        "hasLayout", work->layout != NULL,
        "seed", pop_json_seed(pop_sim_seed(work->sim)),
        "replay", pop_replay_start(order.name, work->scenario, work->sim),
        "header", csv_header(work->model)));
    // clang-format on
    return pop_work_run(work, error);
}

static void await_end(int channel) {
    while (poll(&(struct pollfd){channel, POLLRDHUP, 0}, 1, -1) < 0) {
    }
}

static void serve_study(int channel, pop_message *order, const pop_model *model) {
    pop_error failure;
    if (order->kind == POP_APP_READ)
        pop_reader_serve(channel, order);
    else if (pop_sweeper_serve(channel, order, model, &failure))
        pop_message_send_json(channel, POP_APP_FAILED, pop_json_text(failure.message));
    await_end(channel);
}

/* Nothing is freed: the other threads run until the process ends, which the server sees to. */
static pop_status take_order(const pop_model *model, const char *refusal, pop_error *error) {
    int channel;
    pop_message order = {0};
    pop_status status = pop_worker_attach(&channel, error);
    if (status || !pop_message_receive(channel, &order)) {
        free(order.data);
        return status;
    }
    bool refused = refusal && (order.kind == POP_APP_BUILD || order.kind == POP_APP_SWEEP) &&
                   ((const pop_build_order *)order.data)->is_first_model;
    if (order.kind == POP_APP_READ || (order.kind == POP_APP_SWEEP && !refused)) {
        serve_study(channel, &order, model);
        free(order.data);
        return POP_OK;
    }
    pop_work *work = malloc(sizeof *work);
    if (!work) {
        free(order.data);
        return pop_error_no_memory(error);
    }
    *work = (pop_work){.desk = {channel, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                PTHREAD_COND_INITIALIZER, false, false, json_array()},
                       .model = model};
    pop_error failure;
    if (order.kind == POP_APP_FIND_DEVICES)
        pop_desk_send_json(&work->desk, POP_APP_DEVICES, find_devices());
    else if (refused)
        pop_desk_send_json(&work->desk, POP_APP_FAILED, pop_json_text(refusal));
    else if (build_and_run(work, &order, &failure))
        pop_desk_send_json(&work->desk, POP_APP_FAILED, pop_json_text(failure.message));
    await_end(channel);
    free(order.data);
    return POP_OK;
}

pop_status pop_app_work(const pop_model *model, pop_error *error) {
    return take_order(model, NULL, error);
}

pop_status pop_app_refuse(const char *why, pop_error *error) {
    return take_order(NULL, why, error);
}

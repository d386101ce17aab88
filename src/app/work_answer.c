/* Judges each command by the model alone, which never changes, and so answers during a tick. */
#include "app/painter.h"

#include "base/error.h"
#include "engine/model.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WAITING_ORDERS = 1024 };

static pop_status check_setting(const pop_model *model, const json_t *command, bool *is_live,
                                pop_error *error) {
    const char *id = pop_json_text_at(command, "id");
    char *text = pop_setting_text(json_object_get(command, "value"));
    uint32_t index;
    pop_status status = text ? pop_params_set(model, NULL, (pop_setting){id, text}, false, error)
                             : pop_error_set(error, POP_EINPUT, "\"set\" needs a value");
    free(text);
    if (!status && !(status = pop_model_find_param(model, id, &index, error)))
        *is_live = !model->def.params[index].reload;
    return status;
}

static pop_status check(const pop_work *work, json_t *command, bool *queues, pop_error *error) {
    const char *type = pop_json_text_at(command, "type");
    uint32_t part;
    double number;
    if (strcmp(type, "set") == 0)
        return check_setting(work->model, command, queues, error);
    if (strcmp(type, "frame") == 0) {
        *queues = false;
        return pop_painter_request(work->painter, command, error);
    }
    if (strcmp(type, "act") == 0)
        return pop_model_find_part(work->model, POP_ACTION_PART, pop_json_text_at(command, "id"),
                                   &part, error);
    if (strcmp(type, "select") == 0 && json_object_get(command, "id"))
        return pop_model_find_part(work->model, POP_POPULATION_PART,
                                   pop_json_text_at(command, "population"), &part, error);
    if (strcmp(type, "pick") == 0 &&
        json_unpack(command, "{sF sF sF}", "x", &number, "y", &number, "radius", &number))
        return pop_error_set(error, POP_EINPUT, "\"pick\" needs x, y and radius");
    const json_t *until = json_object_get(command, "until");
    if (until && (!json_is_integer(until) || json_integer_value(until) < 0))
        return pop_error_set(error, POP_EINPUT, "a tick is a whole number, from 0");
    return POP_OK;
}

/* A dragged slider during a long tick leaves one order. */
static bool replaces(const json_t *command, const json_t *last) {
    const char *type = pop_json_text_at(command, "type");
    return (strcmp(type, "set") == 0 || strcmp(type, "pace") == 0) &&
           strcmp(type, pop_json_text_at(last, "type")) == 0 &&
           strcmp(pop_json_text_at(command, "id"), pop_json_text_at(last, "id")) == 0;
}

static pop_status enqueue(pop_desk *desk, const json_t *command, pop_error *error) {
    pthread_mutex_lock(&desk->lock);
    size_t count = json_array_size(desk->orders);
    if (count && replaces(command, json_array_get(desk->orders, count - 1)))
        json_array_remove(desk->orders, --count);
    bool queued = count < MOST_WAITING_ORDERS &&
                  json_array_append_new(desk->orders, json_deep_copy(command)) == 0;
    pthread_mutex_unlock(&desk->lock);
    return queued ? POP_OK
                  : pop_error_set(error, POP_EINPUT,
                                  "too many commands are waiting for this tick to end");
}

void *pop_work_answer(void *context) {
    pop_work *work = context;
    pop_message message = {0};
    while (pop_message_receive(work->desk.channel, &message)) {
        json_t *command = json_loadb(message.data, message.size, 0, NULL);
        bool queues = true;
        pop_error error;
        if (check(work, command, &queues, &error) ||
            (queues && enqueue(&work->desk, command, &error)))
            command = pop_json_set(command, "error", pop_json_text(error.message));
        pop_desk_send_json(&work->desk, POP_APP_ANSWER, command);
        pop_desk_stir(&work->desk);
    }
    free(message.data);
    work->desk.ended = true;
    pop_desk_stir(&work->desk);
    return NULL;
}

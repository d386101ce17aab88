/* Judges each command by the model alone, which never changes, and so answers during a tick. */
#include "app/painter.h"

#include "app/edit.h"
#include "base/error.h"
#include "engine/model.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WAITING_ORDERS = 1024 };

static pop_status check_setting(const pop_model *model, const json_t *command, bool *is_live,
                                pop_error *error) {
    const char *id = pop_json_text_at(command, "id");
    uint32_t index;
    pop_status status = pop_edit_check(model, id, json_object_get(command, "value"), error);
    if (!status && !(status = pop_model_find_param(model, id, &index, error)))
        *is_live = !model->def.params[index].reload;
    return status;
}

static pop_status check(const pop_work *work, json_t *command, bool *queues, pop_error *error) {
    const char *type = pop_json_text_at(command, "type");
    uint32_t part;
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
    if (strcmp(type, "pick") == 0 && !(json_is_number(json_object_get(command, "x")) &&
                                       json_is_number(json_object_get(command, "y")) &&
                                       json_is_number(json_object_get(command, "radius"))))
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
    pop_status status = POP_OK;
    pthread_mutex_lock(&desk->lock);
    if (!desk->orders)
        desk->orders = json_array();
    size_t count = json_array_size(desk->orders);
    bool in_place = replaces(command, json_array_get(desk->orders, count - 1));
    if (!in_place && count == MOST_WAITING_ORDERS)
        status =
            pop_error_set(error, POP_EINPUT, "too many commands are waiting for this tick to end");
    else if (in_place ? json_array_set_new(desk->orders, count - 1, json_deep_copy(command))
                      : json_array_append_new(desk->orders, json_deep_copy(command)))
        status = pop_error_no_memory(error);
    pthread_mutex_unlock(&desk->lock);
    return status;
}

/* A lack of memory ends the run, since the refusal of a frame or of the pacing reaches no page. */
static json_t *answer(pop_work *work, const char *text) {
    json_t *command;
    bool queues = true;
    pop_error error;
    pop_status status = pop_json_parse(text, &command, &error);
    if (!status && !(status = check(work, command, &queues, &error)) && queues)
        status = enqueue(&work->desk, command, &error);
    if (!status)
        return command;
    return pop_json_set(command, "error",
                        status == POP_ENOMEM ? NULL : pop_json_text(error.message));
}

void *pop_work_answer(void *context) {
    pop_work *work = context;
    pop_message message = {0};
    while (pop_message_receive(work->desk.channel, &message)) {
        pop_desk_send_json(&work->desk, POP_APP_ANSWER, answer(work, message.data));
        pop_desk_stir(&work->desk);
    }
    free(message.data);
    work->desk.ended = true;
    pop_desk_stir(&work->desk);
    return NULL;
}

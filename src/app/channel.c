#include "app/channel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

const char *const pop_device_names[3] = {
    [POP_DEVICE_CPU] = "cpu", [POP_DEVICE_GPU] = "gpu", [POP_DEVICE_OPENCL] = "opencl"};

const char *pop_next_string(const char *string) {
    return string + strlen(string) + 1;
}

void pop_channel_send(int channel, pop_app_message kind, const void *data, size_t size) {
    static const char no_memory[] = "out of memory";
    if (!(data ? pop_message_send(channel, kind, data, size)
               : pop_message_send(channel, POP_APP_FAILED, no_memory, strlen(no_memory))))
        shutdown(channel, SHUT_RDWR);
}

void pop_channel_send_json(int channel, pop_app_message kind, json_t *value) {
    char *text = pop_json_print(value, JSON_COMPACT);
    json_decref(value);
    pop_channel_send(channel, kind, text, text ? strlen(text) : 0);
    free(text);
}

void pop_channel_fail(int channel, const char *message) {
    pop_channel_send(channel, POP_APP_FAILED, message, strlen(message));
}

const char *pop_json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_t *pop_json_numbers(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = pop_json_append(list, pop_json_number(numbers[i]));
    return list;
}

void pop_json_update(json_t *object, const json_t *from) {
    const char *key;
    json_t *old;
    json_object_foreach(object, key, old) {
        json_t *value = json_object_get(from, key);
        if (value)
            json_object_iter_set(object, json_object_key_to_iter(key), value);
    }
}

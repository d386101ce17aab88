#include "app/channel.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

const char *const pop_device_names[3] = {
    [POP_DEVICE_CPU] = "cpu", [POP_DEVICE_GPU] = "gpu", [POP_DEVICE_OPENCL] = "opencl"};

const char *pop_next_string(const char *string) {
    return string + strlen(string) + 1;
}

bool pop_message_send_json(int channel, pop_app_message kind, json_t *value) {
    char *text = pop_json_print(value, JSON_COMPACT | JSON_ENCODE_ANY);
    bool sent = text && pop_message_send(channel, kind, text, strlen(text));
    json_decref(value);
    free(text);
    return sent;
}

const char *pop_json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static char *table_text(const json_t *rows) {
    size_t cells = 0;
    for (size_t row = 0; row < json_array_size(rows); row++)
        cells += json_array_size(json_array_get(rows, row));
    char *text = cells ? calloc(cells + 1, sizeof(pop_number_text)) : NULL, *end = text;
    for (size_t row = 0; text && row < json_array_size(rows); row++) {
        const json_t *cell;
        for (size_t i = 0; (cell = json_array_get(json_array_get(rows, row), i)); i++) {
            if (!json_is_number(cell)) {
                free(text);
                return NULL;
            }
            end = stpcpy(stpcpy(end, end > text ? "," : ""),
                         pop_number_format(json_number_value(cell), false).text);
        }
    }
    return text;
}

char *pop_setting_text(const json_t *value) {
    if (json_is_number(value))
        return strdup(pop_number_format(json_number_value(value), false).text);
    if (json_is_boolean(value))
        return strdup(json_is_true(value) ? "true" : "false");
    return json_is_string(value) ? strdup(json_string_value(value)) : table_text(value);
}

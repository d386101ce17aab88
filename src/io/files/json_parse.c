/* When Jansson has no room for a character of a token it reads on without it, which gives a wrong
 * value or a crash. Its buffer never shrinks, so it is first given a string as long as the whole
 * text, and is stopped inside that if memory is short: it reads ["   ",TEXT]. */
#include "io/files/json.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

enum { OPENING, PADDING, COMMA, TEXT, CLOSING, END };

typedef struct {
    const char *text;
    size_t length, given; /**< the second is of the present piece */
    int piece;
} feed;

static size_t give(void *into, size_t room, void *context) {
    feed *self = context;
    if (self->piece == END || (self->piece == COMMA && errno == ENOMEM))
        return 0;
    const char *const pieces[] = {"[\"", NULL, "\",", self->text, "]"};
    const char *piece = pieces[self->piece];
    /* The buffer grows at even lengths, and must not do so for the padding's last quote. */
    size_t length = !piece ? self->length | 1 : self->piece == TEXT ? self->length : strlen(piece);
    size_t size = MIN(room, length - self->given);
    if (piece)
        memcpy(into, piece + self->given, size);
    else
        memset(into, ' ', size);
    if ((self->given += size) == length) {
        self->given = 0;
        self->piece++;
    }
    return size;
}

static json_t *read_padded(const char *text) {
    feed source = {.text = text, .length = strlen(text)};
    errno = 0;
    json_t *pair = json_load_callback(give, &source, JSON_REJECT_DUPLICATES, NULL);
    json_t *value = json_array_get(pair, 1);
    bool is_sound = json_array_size(pair) == 2 && (json_is_object(value) || json_is_array(value));
    value = is_sound ? json_incref(value) : NULL;
    json_decref(pair);
    return value;
}

pop_status pop_json_parse(const char *text, json_t **value, pop_error *error) {
    /* malloc may also set errno when it succeeds, as it moves to another way of getting memory. */
    for (int tries = 0; tries < 2; tries++) {
        if ((*value = read_padded(text)))
            return POP_OK;
        if (errno == ENOMEM)
            continue;
        json_error_t fault = {0};
        json_decref(error ? json_loads(text, JSON_REJECT_DUPLICATES, &fault) : NULL);
        if (errno != ENOMEM)
            return pop_error_set(error, POP_EINPUT, "line %d: %s", fault.line, fault.text);
    }
    return pop_error_no_memory(error);
}

#include "base/error.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#undef pop_error_set
#undef pop_error_no_memory

pop_status pop_error_vset(pop_error *error, pop_status status, const char *format, va_list values) {
    if (error) {
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, values);
    }
    return status;
}

pop_status pop_error_set(pop_error *error, pop_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    pop_error_vset(error, status, format, values);
    va_end(values);
    return status;
}

void pop_error_append(pop_error *error, const char *format, ...) {
    if (!error)
        return;
    size_t used = strlen(error->message);
    va_list values;
    va_start(values, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, values);
    va_end(values);
}

pop_status pop_error_no_memory(pop_error *error) {
    return pop_error_set(error, POP_ENOMEM, "out of memory");
}

enum { LONGEST_COMPARED = 64 };

static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_COMPARED), b_length = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            size_t replace =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            size_t insert = 1 + (row[j] < row[j + 1] ? row[j] : row[j + 1]);
            diagonal = row[j + 1];
            row[j + 1] = replace < insert ? replace : insert;
        }
    }
    return row[b_length];
}

void pop_error_suggest(pop_error *error, const char *typed, const char *const *names,
                       size_t count) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX, length = strlen(typed);
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(typed, names[i]);
        if (length >= 3 && distance > 2 && strcasestr(names[i], typed))
            distance = 2;
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    if (nearest && least <= (length + 1) / 2) {
        pop_error_append(error, "; did you mean \"%s\"?", nearest);
        return;
    }
    if (count == 0)
        pop_error_append(error, "; it has none");
    for (size_t i = 0; i < count; i++)
        pop_error_append(error, "%s%s", i ? ", " : "; choose from ", names[i]);
}

#ifndef POP_BASE_ERROR_H
#define POP_BASE_ERROR_H

#include <populace/error.h>

#include <stdarg.h>
#include <stddef.h>

/** Fills in `error`, if there is one, and returns `status`. */
pop_status pop_error_set(pop_error *error, pop_status status, const char *format, ...)
    POP_PRINTF(3);
pop_status pop_error_vset(pop_error *error, pop_status status, const char *format, va_list values);
void pop_error_append(pop_error *error, const char *format, ...) POP_PRINTF(2);
pop_status pop_error_no_memory(pop_error *error);

/** Ends a message about the unknown name `typed` with the nearest of `names` or, where none is
 *  near, with the list. */
void pop_error_suggest(pop_error *error, const char *typed, const char *const *names, size_t count);

/* The analyser reads one file at a time, and would otherwise take a failure for a success. */
#ifdef __clang_analyzer__
static inline pop_status pop_error_known(pop_status returned, pop_status known) {
    (void)returned;
    return known;
}
#define pop_error_set(error, status, ...) \
    pop_error_known(pop_error_set(error, status, __VA_ARGS__), status)
#define pop_error_no_memory(error) pop_error_known(pop_error_no_memory(error), POP_ENOMEM)
#endif

#endif

/* Numbers as text, whatever the locale. */
#ifndef POP_BASE_TEXT_H
#define POP_BASE_TEXT_H

#include <populace/error.h>

#include <stdbool.h>
#include <stdint.h>

/** Whether all of `text` is one finite number. */
bool pop_number_parse(const char *text, double *value);

enum { POP_NUMBER_ROOM = 32 };

typedef struct {
    char text[POP_NUMBER_ROOM];
} pop_number_text;

/** Several times quicker than printf, for files of millions of numbers. */
pop_number_text pop_whole_format(int64_t value);

/** The shortest text that reads back as `value`, or as the same float if `as_float`. */
pop_number_text pop_number_format(double value, bool as_float);

/** The same two, into POP_NUMBER_ROOM bytes. They return the end, and may not terminate it. */
char *pop_whole_put(char *text, int64_t value);
char *pop_number_put(char *text, double value, bool as_float);

/** To at most this many digits, up to 17. */
pop_number_text pop_number_round(double value, int digits);

/** Reads a whole number, in digits or like 1e6. `what` names it in the message. */
pop_status pop_count_parse(const char *what, const char *text, uint64_t least, uint64_t most,
                           uint64_t *count, pop_error *error);

/** For people to read. */
typedef struct {
    char text[96];
} pop_phrase;

/** "-1,234,567". */
pop_phrase pop_grouped_format(bool negative, uint64_t magnitude);
/** "1 node" or "5,242 nodes". */
pop_phrase pop_count_format(uint64_t count, const char *noun);
/** Three digits and a unit. `units` ends with NULL, and each is `base` times the one before. */
pop_phrase pop_scaled_format(double value, double base, const char *const *units);
/** "1.25 MiB". */
pop_phrase pop_bytes_format(double bytes);

#endif

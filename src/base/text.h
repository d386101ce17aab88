/* Numbers as text, whatever the locale. */
#ifndef POP_BASE_TEXT_H
#define POP_BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>

/** Whether all of `text` is one finite number. */
bool pop_number_parse(const char *text, double *value);

typedef struct {
    char text[32];
} pop_number_text;

/** Several times quicker than printf, for files of millions of numbers. */
pop_number_text pop_whole_format(int64_t value);

/** The shortest text that reads back as `value`, or as the same float if `as_float`. */
pop_number_text pop_number_format(double value, bool as_float);

#endif

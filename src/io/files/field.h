/* One cell of a text table. */
#ifndef POP_IO_FIELD_H
#define POP_IO_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** Borrowed text, with no terminator. */
typedef struct {
    const char *text;
    size_t length;
} pop_field;

/** The arguments for "%.*s", cut to a length that suits a message. */
#define POP_FIELD_SHOWN(field) (int)((field).length < 120 ? (field).length : 120), (field).text

static inline bool pop_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline bool pop_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline pop_field pop_field_of(const char *text) {
    return (pop_field){text, strlen(text)};
}

static inline pop_field pop_field_trim(const char *start, const char *end) {
    while (start < end && pop_is_blank(*start))
        start++;
    while (end > start && pop_is_blank(end[-1]))
        end--;
    return (pop_field){start, (size_t)(end - start)};
}

/** Cuts the blanks off both ends of a string, in place. */
static inline char *pop_text_trim(char *text) {
    pop_field field = pop_field_trim(text, text + strlen(text));
    text += field.text - text;
    text[field.length] = '\0';
    return text;
}

static inline bool pop_field_equals(pop_field a, pop_field b) {
    return a.length == b.length && (!a.length || memcmp(a.text, b.text, a.length) == 0);
}

/** Digits, with an optional sign. */
bool pop_field_is_whole(pop_field field);
/** A decimal number, with an optional sign, point and exponent. */
bool pop_field_is_number(pop_field field);
/** Digits on both sides of one comma, with an optional sign and exponent. */
bool pop_field_has_decimal_comma(pop_field field);
/** Whether it starts as a spreadsheet's failed cell does: #N/A, #REF! and the like. */
bool pop_field_is_failed_formula(pop_field field);
/** Whether it starts with `prefix`, in any case. */
bool pop_field_starts_with(pop_field field, const char *prefix);
/** A number with a decimal point or a decimal comma. */
bool pop_field_is_numeric(pop_field field);
/** Whether it is `word`, in any case. */
bool pop_field_is(pop_field field, const char *word);

/** The same for any of `words`, which end with NULL. */
bool pop_field_is_among(pop_field field, const char *const *words);
/** Whether it is NA, NaN, null or another program's word for a missing number. */
bool pop_field_is_missing(pop_field field);
/** A whole number and ".0", as pandas writes all down a column that once had a gap. */
bool pop_field_has_zero_fraction(pop_field field);

/** Whether a number has no digit but 0 before any exponent. */
bool pop_field_is_zero(pop_field number);
/** The value of up to 18 digits, or else UINT64_MAX. */
uint64_t pop_field_count(pop_field field);

/** Of a number with a decimal comma: "1,234" may be a fraction or a thousand and more; "0,234" and
 *  "1,23" may not. */
bool pop_may_group_thousands(const char *number);

#endif

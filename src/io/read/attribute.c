#include "io/read/attribute.h"

#include "io/files/decimals.h"
#include "io/read/node_order.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 127, MOST_WHOLE_DIGITS = 18 };

typedef struct {
    bool words, fractions, points, commas, sure_commas;
} survey;

static survey survey_texts(char *const *texts, uint32_t rows) {
    survey found = {0};
    bool numbers = false;
    for (uint32_t row = 0; row < rows && !found.words; row++) {
        pop_field text = pop_field_of(texts[row]);
        if (pop_field_is_whole(text)) {
            /* As numbers, 007 would lose its zeros and a very long one its end. */
            const char *digits = text.text + !pop_is_digit(*text.text);
            found.words = (digits[0] == '0' && digits[1]) ||
                          text.text + text.length - digits > MOST_WHOLE_DIGITS;
        } else if (pop_field_is_number(text)) {
            found.fractions = true;
            found.points |= strchr(text.text, '.') != NULL;
        } else if (pop_field_has_decimal_comma(text)) {
            found.fractions = found.commas = true;
            found.sure_commas |= !pop_may_group_thousands(text.text);
        } else {
            found.words = text.length && !pop_field_is_missing(text);
            continue;
        }
        numbers = true;
        found.words |= text.length > LONGEST_NUMBER;
    }
    found.words |= !numbers;
    return found;
}

static bool starts_number(const char *text) {
    return pop_is_digit(*text) || pop_is_digit(text[strspn(text, "+-.")]);
}

/* The survey has found few enough digits. */
static int64_t whole_of(const char *text) {
    int64_t size = 0;
    for (const char *digit = text + !pop_is_digit(*text); *digit; digit++)
        size = size * 10 + (*digit - '0');
    return *text == '-' ? -size : size;
}

/* A number that is out of range must not pass for an infinity that was meant. */
static double real_of(const char *text) {
    double value;
    if (pop_decimals_read(&(pop_decimals){0}, pop_field_of(text), 1, &value))
        return value;
    return *text == '-' ? -DBL_MAX : DBL_MAX;
}

static bool make_labels(pop_attribute *attribute, char *const *texts, uint32_t rows) {
    pop_node_ids ids;
    uint32_t *codes = attribute->codes = calloc((size_t)rows + 1, sizeof *codes), filled = 0;
    bool made = pop_node_ids_init(&ids, 0) && codes;
    for (uint32_t row = 0; made && row < rows; row++)
        made = !*texts[row] || pop_node_ids_add(&ids, pop_field_of(texts[row]), &codes[filled++]);
    made =
        made && pop_node_ids_flush(&ids) &&
        (attribute->labels = pop_ids_number(
             &ids, POP_DIGITS_BY_VALUE, &(pop_tickets){codes, filled}, 1, &attribute->label_count));
    pop_node_ids_free(&ids);
    for (uint32_t row = rows; made && row--;)
        codes[row] = *texts[row] ? codes[--filled] : POP_MISSING_CODE;
    return made;
}

bool pop_attribute_from_texts(pop_attribute *attribute, char *const *texts, uint32_t rows,
                              bool semicolons) {
    survey found = survey_texts(texts, rows);
    if (found.words || (found.commas && (found.points || !(semicolons || found.sure_commas))))
        return make_labels(attribute, texts, rows);
    void *values = calloc((size_t)rows + 1, sizeof(double));
    if (found.fractions)
        attribute->reals = values;
    else
        attribute->wholes = values;
    for (uint32_t row = 0; values && row < rows; row++) {
        const char *text = texts[row];
        if (found.fractions)
            attribute->reals[row] = starts_number(text) ? real_of(text) : (double)NAN;
        else
            attribute->wholes[row] = starts_number(text) ? whole_of(text) : POP_MISSING_WHOLE;
    }
    return values;
}

bool pop_attribute_is_missing(const pop_attribute *attribute, uint32_t row) {
    return attribute->wholes  ? attribute->wholes[row] == POP_MISSING_WHOLE
           : attribute->reals ? isnan(attribute->reals[row])
                              : attribute->codes[row] == POP_MISSING_CODE;
}

static void *gather(const void *values, const void *missing, size_t width, const uint32_t *order,
                    uint32_t rows) {
    char *copy = calloc((size_t)rows + 1, width);
    for (uint32_t row = 0; copy && row < rows; row++) {
        uint32_t from = order ? order[row] : row;
        memcpy(copy + row * width,
               from == UINT32_MAX ? missing : (const char *)values + from * width, width);
    }
    return copy;
}

static bool gather_one(const pop_attribute *from, const uint32_t *order, uint32_t rows,
                       pop_attribute *to) {
    if (!(to->name = strdup(from->name)))
        return false;
    if (from->wholes)
        return (to->wholes = gather(from->wholes, &(int64_t){POP_MISSING_WHOLE}, 8, order, rows));
    if (from->reals)
        return (to->reals = gather(from->reals, &(double){NAN}, 8, order, rows));
    to->label_count = from->label_count;
    return (to->labels = pop_names_copy(from->labels, from->label_count)) &&
           (to->codes = gather(from->codes, &(uint32_t){POP_MISSING_CODE}, 4, order, rows));
}

bool pop_attributes_gather(const pop_attribute *attributes, uint32_t count, const uint32_t *order,
                           uint32_t rows, pop_attribute **copies) {
    bool made = (*copies = calloc((size_t)count + 1, sizeof **copies));
    for (uint32_t i = 0; made && i < count; i++)
        made = gather_one(&attributes[i], order, rows, &(*copies)[i]);
    return made;
}

bool pop_attributes_reorder(pop_attribute **attributes, uint32_t count, const uint32_t *order,
                            uint32_t rows) {
    pop_attribute *old = *attributes;
    bool made = pop_attributes_gather(old, count, order, rows, attributes);
    pop_attributes_free(old, count);
    return made;
}

void pop_attributes_free(pop_attribute *attributes, uint32_t count) {
    for (uint32_t i = 0; attributes && i < count; i++) {
        free(attributes[i].name);
        free(attributes[i].wholes);
        free(attributes[i].reals);
        free(attributes[i].codes);
        free((void *)attributes[i].labels);
    }
    free(attributes);
}

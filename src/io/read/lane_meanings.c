/* What text means in a lane: a state, a number, a category or another agent. */
#include "io/read/lane_match.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/column_names.h"
#include "io/read/attribute.h"
#include "io/read/node_order.h"

#include <populace/kernel/references.h>

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool read_number(const char *label, pop_exact *meaning) {
    static const struct {
        const char *word;
        double value;
    } words[] = {{"false", 0},
                 {"true", 1},
                 {"no", 0},
                 {"yes", 1},
                 {"inf", INFINITY},
                 {"+inf", INFINITY},
                 {"-inf", -INFINITY},
                 {"infinity", INFINITY},
                 {"-infinity", -INFINITY}};
    pop_field text = pop_field_of(label);
    double value = NAN;
    bool known = !*label || pop_field_is_missing(text) ||
                 (pop_field_is_number(text) && pop_number_parse(label, &value));
    for (size_t i = 0; !known && i < sizeof words / sizeof *words; i++)
        if ((known = pop_field_is(text, words[i].word)))
            value = words[i].value;
    *meaning = value;
    return known;
}

/* By its name, or by an initial that no other state has. */
static bool read_state(const pop_lane_def *def, const char *label, pop_exact *meaning) {
    uint32_t initials = 0;
    for (uint32_t state = 0; state < def->state_count; state++) {
        const char *name = def->states[state].name;
        bool whole = pop_names_alike(name, label);
        if (whole || (*label && !label[1] &&
                      tolower((unsigned char)*label) == tolower((unsigned char)*name))) {
            *meaning = state;
            initials++;
        }
        if (whole)
            return true;
    }
    return initials == 1;
}

static pop_status refuse_state(const pop_lane_match *match, const char *label) {
    pop_error states = {0};
    for (uint32_t state = 0; state < match->def->state_count; state++)
        pop_error_append(&states, "%s%s", state ? ", " : "", match->def->states[state].name);
    return pop_lane_match_fail(match, UINT32_MAX,
                               "\"%.120s\" is no state of %s.%s; write one of %.2000s", label,
                               match->part->id, match->def->id, states.message);
}

/* Such as 1,234 and 12 %, and what a spreadsheet saves for a failed formula. */
static bool is_spoilt_number(const char *label) {
    pop_field text = pop_field_of(label);
    label += *label == '-' || *label == '+';
    size_t numeric = strspn(label, "0123456789.,' %$\xc2\xa0\xa3\xe2\x82\xac\x80\xaf");
    return pop_field_is_number(text) || pop_field_is_failed_formula(text) ||
           (!label[numeric] && strpbrk(label, "0123456789"));
}

static int compare_without_case(const void *a, const void *b) {
    return strcasecmp(*(char *const *)a, *(char *const *)b);
}

/* Leaves `labels` in another order. */
static pop_status refuse_twins(const pop_lane_match *match, char **labels, uint32_t count) {
    qsort((void *)labels, count, sizeof *labels, compare_without_case);
    for (uint32_t i = 1; i < count; i++)
        if (strcasecmp(labels[i - 1], labels[i]) == 0)
            return pop_lane_match_fail(
                match, UINT32_MAX,
                "the categories \"%.120s\" and \"%.120s\" differ only in case; "
                "write them alike, or further apart",
                labels[i - 1], labels[i]);
    return POP_OK;
}

static pop_status number_categories(pop_lane_match *match, const char *word, bool has_gaps) {
    const pop_attribute *attribute = match->attribute;
    uint32_t count = attribute->label_count + has_gaps;
    bool spoilt = false;
    for (uint32_t i = 0; i < attribute->label_count; i++) {
        char *label = attribute->labels[i];
        spoilt |= is_spoilt_number(label);
        /* A decimal comma is to blame only if nothing else is. */
        if (pop_field_has_decimal_comma(pop_field_of(word)) && !read_number(label, &(pop_exact){0}))
            word = label;
    }
    if (spoilt || match->def->type == POP_F32 || match->def->place)
        return pop_lane_match_fail(match, UINT32_MAX,
                                   "\"%.120s\" is not a number that %s.%s can take; write numbers "
                                   "with a decimal point and no thousands separator%s",
                                   word, match->part->id, match->def->id,
                                   match->def->type == POP_F32 ? ""
                                                               : ", or only words for categories");
    if (!pop__fits(match->given.lane, count - 1))
        return pop_lane_match_fail(match, UINT32_MAX,
                                   "%s.%s cannot number %u categories; merge some", match->part->id,
                                   match->def->id, count);
    char **labels = (char **)calloc(count, sizeof *labels);
    if (!(match->given.labels = labels))
        return pop_error_no_memory(match->error);
    memcpy((void *)labels, (void *)attribute->labels, attribute->label_count * sizeof *labels);
    pop_status status = refuse_twins(match, labels, attribute->label_count);
    for (uint32_t i = 0; i < count; i++)
        labels[i] = i < attribute->label_count ? attribute->labels[i] : "";
    for (uint32_t i = 0; i < attribute->label_count; i++)
        match->meanings[i] = i;
    match->given.label_count = count;
    return status;
}

static pop_status interpret_labels(pop_lane_match *match, bool has_gaps) {
    const pop_attribute *attribute = match->attribute;
    for (uint32_t row = 0; row < match->attribute_rows; row++)
        if (attribute->codes[row] != POP_MISSING_CODE &&
            attribute->codes[row] >= attribute->label_count)
            return pop_lane_match_fail(match, UINT32_MAX, "row %u has a code with no label", row);
    for (uint32_t i = 0; i < attribute->label_count; i++) {
        const char *label = attribute->labels[i];
        if (read_state(match->def, label, &match->meanings[i]) ||
            read_number(label, &match->meanings[i]))
            continue;
        return match->def->state_count ? refuse_state(match, label)
                                       : number_categories(match, label, has_gaps);
    }
    return POP_OK;
}

/* The id in each row, as text in `numbers` if the attribute has none. */
static char *id_in_row(const pop_attribute *attribute, uint32_t row, pop_number_text *numbers) {
    if (pop_attribute_is_missing(attribute, row))
        return "";
    if (attribute->codes)
        return attribute->codes[row] < attribute->label_count
                   ? attribute->labels[attribute->codes[row]]
                   : "";
    numbers[row] = attribute->wholes ? pop_whole_format(attribute->wholes[row])
                                     : pop_number_format(attribute->reals[row], false);
    return numbers[row].text;
}

static pop_status interpret_id(pop_lane_match *match, uint32_t row, const char *id, uint64_t slot) {
    if (slot < match->others.count)
        match->meanings[row] = match->def->refers ? slot << POP__REF_SLOT_BITS | (slot + 1) : slot;
    else if (!*id || pop_field_is_missing(pop_field_of(id)))
        match->meanings[row] = NAN;
    else
        return pop_lane_match_fail(match, UINT32_MAX,
                                   "no agent has the id \"%.120s\"; add one that has", id);
    return POP_OK;
}

static pop_status interpret_ids(pop_lane_match *match) {
    uint32_t rows = match->attribute_rows, count, repeated, *slots = NULL;
    pop_number_text *numbers = calloc((size_t)rows + 1, sizeof *numbers);
    char **ids = (char **)calloc((size_t)rows + 1, sizeof *ids), **united = NULL;
    for (uint32_t row = 0; numbers && ids && row < rows; row++)
        ids[row] = id_in_row(match->attribute, row, numbers);
    pop_name_list lists[] = {{match->others.names, match->others.count, NULL}, {ids, rows, NULL}};
    bool made = numbers && ids &&
                (!match->others.names ||
                 ((united = pop_names_unite(lists, 2, &count)) &&
                  (slots = pop_places_invert(lists[0].places, lists[0].count, count, &repeated))));
    pop_status status = made ? POP_OK : pop_error_no_memory(match->error);
    for (uint32_t row = 0; row < rows && !status; row++)
        status = interpret_id(match, row, ids[row],
                              slots ? slots[lists[1].places[row]]
                                    : pop_field_count(pop_field_of(ids[row])));
    void *scratch[] = {numbers, (void *)ids,     (void *)united,
                       slots,   lists[0].places, lists[1].places};
    for (size_t i = 0; i < sizeof scratch / sizeof *scratch; i++)
        free(scratch[i]);
    return status;
}

pop_status pop_lane_match_interpret(pop_lane_match *match, bool has_gaps) {
    size_t count = match->holds_agents ? match->attribute_rows : match->attribute->label_count;
    if (!(match->meanings = calloc(count + 1, sizeof *match->meanings)))
        return pop_error_no_memory(match->error);
    return match->holds_agents       ? interpret_ids(match)
           : match->attribute->codes ? interpret_labels(match, has_gaps)
                                     : POP_OK;
}

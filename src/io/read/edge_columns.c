#include "io/read/edge_columns.h"

#include "base/error.h"
#include "io/files/column_names.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    pop_records *records;
    pop_edge_columns *columns;
    pop_field chosen[2];
    size_t numbers[2]; /* from 1; 0 where the choice is a name */
    bool has_choice, by_name;
    pop_error *error;
} search;

static pop_status parse_choice(search *s, const char *chosen) {
    const char *comma = strchr(chosen, ',');
    bool valid = comma && !strchr(comma + 1, ',');
    for (int end = 0; valid && end < 2; end++) {
        pop_field part = s->chosen[end] =
            end ? pop_field_trim(comma + 1, strchr(comma, '\0')) : pop_field_trim(chosen, comma);
        bool number = pop_field_is_whole(part);
        long long value = number ? strtoll(part.text, NULL, 10) : 0;
        valid = part.length && (!number || value > 0);
        s->numbers[end] = (size_t)value;
        s->by_name |= !number;
    }
    s->has_choice = true;
    if (valid && !pop_field_equals(s->chosen[0], s->chosen[1]))
        return POP_OK;
    return pop_error_set(s->error, POP_EINPUT,
                         "--columns takes two different columns, by name or counted from 1, as in "
                         "2,3 or from,to; got \"%s\"",
                         chosen);
}

/* Whether the current record names the ends. A choice by number holds even if it does not. */
static pop_names_found find_names(const search *s) {
    size_t *ends = s->columns->ends;
    pop_names_found found = pop_column_names_find(s->records, ends);
    if (!s->has_choice)
        return found;
    for (int end = 0; end < 2; end++)
        ends[end] =
            s->numbers[end] ? s->numbers[end] - 1 : pop_column_named(s->records, s->chosen[end]);
    if (s->by_name)
        return ends[0] == SIZE_MAX || ends[1] == SIZE_MAX ? POP_NAMES_NONE : POP_NAMES_STRONG;
    return found == POP_NAMES_SEVERAL ? POP_NAMES_STRONG : found;
}

/* A lone cell is a title only above a sure header: anywhere else it is an edge that lost an end. */
static pop_status skip_titles(const search *s) {
    pop_records_place first = pop_records_here(s->records);
    while (pop_records_filled(s->records) == 1 && !pop_records_numbers(s->records)) {
        pop_status status = pop_records_next(s->records, s->error);
        if (status != POP_OK || find_names(s) == POP_NAMES_STRONG)
            return status;
    }
    return pop_records_return(s->records, first, s->error);
}

/* A comment is a header if it names the ends and has a word for each column. */
static pop_status try_comment(const search *s, pop_field comment, bool *named) {
    pop_records_place first = pop_records_here(s->records);
    size_t width = s->records->count;
    pop_status status = pop_records_split_comment(s->records, comment, s->error);
    if (status != POP_OK)
        return status;
    pop_names_found found = s->records->count == width ? find_names(s) : POP_NAMES_NONE;
    *named = found == POP_NAMES_WEAK || found == POP_NAMES_STRONG;
    if (*named)
        s->columns->comment = comment;
    return pop_records_return(s->records, first, s->error);
}

static bool is_word(pop_field field) {
    return field.length && !pop_field_is_number(field);
}

/* "time,who,whom" above "20,Ann,Bo" gives itself away by the column that holds no ids. */
static pop_status look_below(const search *s) {
    pop_records *records = s->records;
    pop_records_place first = pop_records_here(records);
    uint64_t words = 0;
    for (size_t i = 0; i < records->count && i < 64; i++)
        if (i != s->columns->ends[0] && i != s->columns->ends[1] && is_word(records->fields[i]) &&
            !pop_field_is_missing(records->fields[i]) && !pop_field_is(records->fields[i], "inf"))
            words |= UINT64_C(1) << i;
    if (!words || pop_records_numbers(records))
        return POP_OK;
    pop_status status = pop_records_next(records, s->error);
    if (status != POP_OK)
        return status;
    for (size_t i = 0; i < records->count && i < 64; i++)
        if (words >> i & 1 && pop_field_is_number(records->fields[i]))
            s->columns->first_line = POP_FIRST_HEADER;
    return pop_records_return(s->records, first, s->error);
}

static pop_status take_only_two(const search *s) {
    const pop_records *records = s->records;
    if (pop_records_filled(records) > 2)
        return pop_edge_columns_ask(records, s->error);
    size_t source = 0;
    while (!records->fields[source].length)
        source++;
    s->columns->ends[0] = source;
    s->columns->ends[1] = source + 1 < records->count ? records->count - 1 : source + 1;
    s->columns->only_ends = true;
    return POP_OK;
}

/* ",0,1" above "0,5,6" is pandas' header and index. */
static pop_status find_index(const search *s, bool *indexed) {
    pop_records *records = s->records;
    pop_records_place first = pop_records_here(records);
    if (records->fields[0].length || !pop_records_count_up(records, 1))
        return POP_OK;
    size_t width = records->count;
    pop_status status = pop_records_next(records, s->error);
    *indexed = width > 2 && pop_records_field(records, 0).length;
    return status ? status : pop_records_return(records, first, s->error);
}

static void judge_first_line(const search *s) {
    const pop_records *records = s->records;
    if (is_word(pop_records_field(records, s->columns->ends[0])) &&
        is_word(pop_records_field(records, s->columns->ends[1])) && !pop_records_numbers(records) &&
        !pop_field_starts_with(records->note, "{"))
        s->columns->first_line = POP_FIRST_WORDS;
    else if (records->line == 1 && records->separator != ' ' && pop_records_count_up(records, 0) &&
             !memchr(records->source.text, ' ', records->source.length) && !records->note.length)
        s->columns->first_line = POP_FIRST_COUNTING;
}

static pop_status find_without_names(const search *s, pop_field comment) {
    const pop_records *records = s->records;
    pop_edge_columns *columns = s->columns;
    pop_field absent = s->chosen[columns->ends[0] != SIZE_MAX];
    bool named = false, indexed = false;
    pop_status status = comment.length ? try_comment(s, comment, &named) : POP_OK;
    if (status == POP_OK && !named && s->by_name)
        return pop_records_fail(records, s->error, "no column is called \"%.*s\" in \"%.*s\"",
                                POP_FIELD_SHOWN(absent), POP_FIELD_SHOWN(records->source));
    if (status || named || (status = find_index(s, &indexed)))
        return status;
    if (!s->has_choice && (status = take_only_two(s)))
        return status;
    if (indexed) {
        columns->first_line = POP_FIRST_HEADER;
        columns->only_ends = false;
        return POP_OK;
    }
    judge_first_line(s);
    return columns->first_line == POP_FIRST_WORDS ? look_below(s) : POP_OK;
}

pop_status pop_edge_columns_find(pop_records *records, const pop_network_options *options,
                                 pop_edge_columns *columns, pop_error *error) {
    const char *chosen = options->columns;
    *columns = (pop_edge_columns){.first_line = POP_FIRST_EDGE, .widest = SIZE_MAX};
    search s = {.records = records, .columns = columns, .error = error};
    pop_status status = chosen ? parse_choice(&s, chosen) : POP_OK;
    if (status != POP_OK || (status = pop_records_next(records, error)) != POP_OK ||
        !records->count)
        return status;
    pop_field comment = records->comment;
    if ((status = skip_titles(&s)) != POP_OK)
        return status;
    pop_names_found found = find_names(&s);
    if (found == POP_NAMES_SEVERAL)
        return pop_edge_columns_ask(records, error);
    if (found == POP_NAMES_NONE) {
        status = find_without_names(&s, comment);
    } else {
        columns->first_line = found == POP_NAMES_WEAK ? POP_FIRST_WEAK_NAMES : POP_FIRST_HEADER;
        if (!s.has_choice || s.by_name)
            columns->widest = records->count;
    }
    if (options->header)
        columns->first_line =
            pop_field_is(pop_field_of(options->header), "yes") ? POP_FIRST_HEADER : POP_FIRST_EDGE;
    if (status == POP_OK && columns->ends[0] == columns->ends[1])
        return pop_records_fail(records, error, "--columns names column %zu twice",
                                columns->ends[0] + 1);
    return status;
}

pop_status pop_edge_columns_ask(const pop_records *records, pop_error *error) {
    return pop_records_fail(records, error,
                            "cannot tell which of the %zu columns in \"%.*s\" hold the node ids; "
                            "say which, as in --columns 1,2. Timed contacts take --contacts, "
                            "or --as contacts in inspect",
                            records->count, POP_FIELD_SHOWN(records->source));
}

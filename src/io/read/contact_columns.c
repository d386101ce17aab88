/* Which columns of timed contacts hold the time and the ids. */
#include "io/read/contact_rows.h"

#include "base/error.h"
#include "io/files/column_names.h"
#include "io/files/dates.h"

#include <stdlib.h>

enum { MOST_TITLES = 32 };

static const char *const times[] = {"t",        "time",         "timestamp", "time_step",
                                    "timestep", "datetime",     "date",      "tick",
                                    "step",     "contact_time", "seconds",   NULL};
static const char *const starts[] = {"start", "onset", "begin", "start_time", "t_start", NULL};
static const char *const ends[] = {"end", "terminus", "stop", "end_time", "t_end", NULL};
static const char *const durations[] = {"duration", "length", NULL};

static size_t column_among(const pop_records *records, const char *const *names) {
    size_t column = SIZE_MAX;
    for (; *names && column == SIZE_MAX; names++)
        column = pop_column_named(records, pop_field_of(*names));
    return column;
}

static void read_roles(const pop_records *header, pop_contact_columns *columns) {
    columns->time_is_start = columns->time == column_among(header, starts);
    columns->length_is_end =
        columns->length != SIZE_MAX && columns->length == column_among(header, ends);
}

bool pop_contact_columns_named(const pop_records *records, pop_contact_columns *columns) {
    pop_contact_columns found = {.time = column_among(records, starts),
                                 .length = column_among(records, durations)};
    if (found.time == SIZE_MAX)
        found.time = column_among(records, times);
    if (found.length == SIZE_MAX)
        found.length = column_among(records, ends);
    pop_names_found names = pop_column_names_find(records, found.ends);
    if (found.time == SIZE_MAX || names == POP_NAMES_SEVERAL)
        return false;
    /* Whatever they are called, two columns that are left over must be the ids. */
    if (names == POP_NAMES_NONE && records->count != 3u + (found.length != SIZE_MAX))
        return false;
    for (size_t column = 0, end = 0; names == POP_NAMES_NONE && end < 2; column++)
        if (column != found.time && column != found.length)
            found.ends[end++] = column;
    read_roles(records, &found);
    *columns = found;
    return true;
}

/* Returns the number of columns found, of which a name is sought in the current record. */
static size_t apply_choice(const pop_records *records, const char *chosen,
                           pop_contact_columns *columns) {
    size_t *places[] = {&columns->time, &columns->ends[0], &columns->ends[1], &columns->length};
    size_t count = 0;
    for (const char *at = chosen; at; count++) {
        const char *comma = strchr(at, ',');
        pop_field part = pop_field_trim(at, comma ? comma : strchr(at, '\0'));
        size_t place = pop_field_is_whole(part) ? (size_t)strtoll(part.text, NULL, 10) - 1
                                                : pop_column_named(records, part);
        for (size_t i = 0; i < count; i++)
            place = place == *places[i] ? SIZE_MAX : place;
        if (count == 4 || place > INT32_MAX)
            return 0;
        *places[count] = place;
        at = comma ? comma + 1 : NULL;
    }
    read_roles(records, columns);
    return count;
}

static bool is_contact(const pop_records *records, const pop_contact_columns *columns) {
    pop_field time = pop_records_field(records, columns->time);
    return time.length && (pop_is_digit(time.text[0]) || pop_field_is_number(time)) &&
           records->count >= 3;
}

static bool names_columns(const pop_records *records, const char *chosen,
                          pop_contact_columns *columns) {
    return chosen ? apply_choice(records, chosen, columns) >= 3
                  : pop_contact_columns_named(records, columns);
}

static pop_status try_comment(pop_records *records, const char *chosen,
                              pop_contact_columns *columns, pop_error *error) {
    pop_records_place first = pop_records_here(records);
    size_t width = records->count;
    pop_status status = pop_records_split_comment(records, records->comment, error);
    if (!status && records->count == width && names_columns(records, chosen, columns))
        columns->guessed = false;
    return status ? status : pop_records_return(records, first, error);
}

pop_status pop_contact_columns_find(pop_records *records, const char *chosen,
                                    pop_contact_columns *columns, pop_error *error) {
    *columns = (pop_contact_columns){0, {1, 2}, SIZE_MAX, .guessed = true};
    pop_status status = pop_records_next(records, error);
    if (!status && records->count && records->comment.length)
        status = try_comment(records, chosen, columns, error);
    pop_records_place unknown = {0};
    for (int line = 0; !status && records->count; line++) {
        pop_contact_columns named = {.length = SIZE_MAX};
        if (names_columns(records, chosen, &named) &&
            (columns->guessed || !is_contact(records, &named)))
            *columns = named;
        if (is_contact(records, columns) || line == MOST_TITLES)
            break;
        if (records->count >= 3) {
            unknown = pop_records_here(records);
            columns->header = records->source;
        }
        status = pop_records_next(records, error);
    }
    if (status || (!columns->guessed && records->count) ||
        (records->count && !chosen && !unknown.at))
        return status;
    if (chosen && columns->guessed)
        return pop_error_set(error, POP_EINPUT,
                             "--contacts-columns takes a time, two ids and perhaps a duration, by "
                             "their names in %s or counted from 1, as in 3,1,2; got \"%s\"",
                             records->path, chosen);
    if (!unknown.at || !columns->guessed)
        return pop_error_set(error, POP_EINPUT,
                             "%s has no contacts; expected a time and two ids on each line",
                             records->path);
    pop_records_return(records, unknown, NULL);
    return pop_records_fail(records, error,
                            "\"%.*s\" does not say which columns hold the time and the two ids; "
                            "give them with --contacts-columns TIME,A,B",
                            POP_FIELD_SHOWN(records->source));
}

/* Reads the rows of timed contacts. */
#include "io/read/contact_rows.h"

#include "base/error.h"
#include "base/sort.h"
#include "io/files/dates.h"
#include "io/files/decimals.h"
#include "io/read/node_order.h"

#include <math.h>
#include <stdlib.h>

/* Fewer rows than this could be in any order by chance. */
enum { TELLING_ROWS = 10 };

typedef struct {
    pop_contacts contacts; /**< first, so that one is the other */
    pop_timeline timeline;
} owned_contacts;

typedef struct {
    pop_records records;
    pop_contact_columns columns;
    pop_decimals decimals;
    pop_node_ids ids;
    pop_contact_rows rows;
    size_t capacity, widest;
    pop_contacts *contacts;
    pop_error *error;
} reader;

static bool make_room(reader *in) {
    pop_network *network = in->contacts->network;
    size_t had = in->capacity;
    return pop_node_ids_flush(&in->ids) &&
           pop_array_reserve((void *)&network->sources, &in->capacity, had + 1, sizeof(uint32_t)) &&
           pop_array_reserve((void *)&network->targets, &(size_t){had}, had + 1,
                             sizeof(uint32_t)) &&
           pop_array_reserve((void *)&in->rows.times, &(size_t){had}, had + 1, sizeof(double)) &&
           (in->columns.length == SIZE_MAX ||
            pop_array_reserve((void *)&in->rows.lengths, &(size_t){had}, had + 1, sizeof(double)));
}

static pop_status read_seconds(reader *in, size_t column, bool dated, double *seconds) {
    pop_field field = pop_records_field(&in->records, column);
    if (dated ? pop_date_parse(field, seconds)
              : pop_decimals_read(&in->decimals, field, in->records.line, seconds) &&
                    fabs(*seconds) < 1e15)
        return POP_OK;
    return pop_records_fail(&in->records, in->error,
                            "expected %s in column %zu, found \"%.*s\"; %s",
                            dated ? "a date" : "a number of seconds", column + 1,
                            POP_FIELD_SHOWN(field), pop_date_advice(field));
}

static pop_status read_length(reader *in, size_t row) {
    bool is_end = in->columns.length_is_end;
    double *length = &in->rows.lengths[row];
    pop_status status = read_seconds(in, in->columns.length, is_end && in->contacts->dated, length);
    if (!status && !((*length -= is_end ? in->rows.times[row] : 0) > 0))
        return pop_records_fail(&in->records, in->error, "a contact must last some time");
    return status;
}

static pop_status read_row(reader *in) {
    const pop_records *records = &in->records;
    pop_network *network = in->contacts->network;
    uint32_t row = network->edge_count;
    if (row == INT32_MAX)
        return pop_records_fail(records, in->error, "a file may list at most %d contacts",
                                INT32_MAX);
    if (row == in->capacity && !make_room(in))
        return pop_error_no_memory(in->error);
    for (int end = 0; end < 2; end++) {
        pop_field id = pop_records_field(records, in->columns.ends[end]);
        id.length -= pop_field_has_zero_fraction(id) ? strlen(".0") : 0;
        if (!id.length || pop_field_is_failed_formula(id))
            return pop_records_fail(records, in->error,
                                    "expected a time and two ids, found \"%.*s\"",
                                    POP_FIELD_SHOWN(records->source));
        if (!pop_node_ids_add(&in->ids, id, end ? &network->targets[row] : &network->sources[row]))
            return pop_error_no_memory(in->error);
    }
    in->widest = records->count > in->widest ? records->count : in->widest;
    network->edge_count++;
    pop_status status =
        read_seconds(in, in->columns.time, in->contacts->dated, &in->rows.times[row]);
    return status || !in->rows.lengths ? status : read_length(in, row);
}

static pop_status read_rows(reader *in, const char *path, const char *chosen) {
    pop_records *records = &in->records;
    pop_status status = pop_records_open(records, path, in->error);
    if (status || (status = pop_contact_columns_find(records, chosen, &in->columns, in->error)))
        return status;
    if (!pop_node_ids_init(&in->ids, records->size))
        return pop_error_no_memory(in->error);
    in->decimals.semicolons = records->separator == ';';
    in->contacts->dated =
        pop_date_parse(pop_records_field(records, in->columns.time), &(double){0});
    while (!status && records->count)
        if (pop_field_equals(records->source, in->columns.header) || !(status = read_row(in)))
            status = pop_records_next(records, in->error);
    if (status || (status = pop_decimals_check(&in->decimals, path, in->error)))
        return status;
    size_t used = 3 + (in->columns.length != SIZE_MAX);
    in->contacts->ignored_columns = (uint32_t)(in->widest - used);
    pop_network *network = in->contacts->network;
    const pop_tickets ends[] = {{network->sources, network->edge_count},
                                {network->targets, network->edge_count}};
    return pop_node_ids_flush(&in->ids) &&
                   (network->names =
                        pop_ids_number(&in->ids, POP_BY_BYTES, ends, 2, &network->node_count))
               ? POP_OK
               : pop_error_no_memory(in->error);
}

/* In `i j t`, the third column ascends or shares no value with the second. */
static pop_status refuse_time_elsewhere(const reader *in) {
    const pop_network *network = in->contacts->network;
    uint8_t *sides = calloc((size_t)network->node_count + 1, 1);
    if (!sides)
        return pop_error_no_memory(in->error);
    bool first_ascends = true, third_ascends = true;
    uint64_t on_both_sides = 0;
    for (uint32_t row = 0; row < network->edge_count; row++) {
        first_ascends &= !row || in->rows.times[row - 1] <= in->rows.times[row];
        third_ascends &= !row || network->targets[row - 1] <= network->targets[row];
        sides[network->sources[row]] |= 1;
        sides[network->targets[row]] |= 2;
    }
    for (uint32_t node = 0; node < network->node_count; node++)
        on_both_sides += sides[node] == 3;
    free(sides);
    if (network->edge_count < TELLING_ROWS || in->contacts->dated ||
        ((first_ascends || !third_ascends) && 50 * on_both_sides >= network->node_count))
        return POP_OK;
    return pop_error_set(
        in->error, POP_EINPUT,
        "%s has no header, and its third column could be a time, since it rises or shares few "
        "values with the second; give --contacts-columns 3,1,2 if it is, or 1,2,3 if not",
        in->records.path);
}

/* Returns the longest step that every time is a whole number of, from the first; or 0. */
static double survey_times(pop_contacts *contacts, double *times, size_t count) {
    bool ascending = true, whole = true;
    for (size_t row = 1; row < count; row++)
        ascending &= times[row - 1] <= times[row];
    if (!ascending)
        pop_sort_reals(times, count);
    contacts->first_time = times[0];
    contacts->last_time = times[count - 1];
    contacts->distinct_times = 1;
    uint64_t step = 0;
    for (size_t row = 1; row < count; row++) {
        double gap = times[row] - times[row - 1];
        contacts->distinct_times += gap > 0;
        whole &= gap == floor(gap);
        for (uint64_t other = (uint64_t)gap, rest; other; step = other, other = rest)
            rest = step % other;
    }
    return whole ? (double)step : 0;
}

static pop_status time_rows(reader *in, const pop_contacts_options *options) {
    pop_contacts *contacts = in->contacts;
    size_t count = contacts->rows = contacts->network->edge_count;
    double *times = calloc(count + 1, sizeof *times);
    if (!times)
        return pop_error_no_memory(in->error);
    double step =
        survey_times(contacts, memcpy(times, in->rows.times, count * sizeof *times), count);
    free(times);
    if (in->rows.lengths)
        return options->row_seconds > 0
                   ? pop_error_set(
                         in->error, POP_EINPUT,
                         "each row of %s says how long it lasts; leave --contacts-length out",
                         in->records.path)
                   : POP_OK;
    contacts->row_seconds = options->row_seconds > 0 ? options->row_seconds : step;
    contacts->rows_end_at_times =
        contacts->first_time != 0 && !in->columns.time_is_start && !contacts->dated;
    in->rows.shift = contacts->rows_end_at_times ? -contacts->row_seconds : 0;
    return contacts->row_seconds > 0
               ? POP_OK
               : pop_error_set(in->error, POP_EINPUT,
                               "the times in %s do not show how long a contact lasts; give it, as "
                               "in --contacts-length 20s",
                               in->records.path);
}

pop_status pop_contacts_read(const char *path, const pop_contacts_options *options,
                             pop_contacts **contacts, pop_error *error) {
    *contacts = NULL;
    if (!(options->tick_seconds > 0 && options->tick_seconds < 1e15 && options->row_seconds < 1e15))
        return pop_error_set(error, POP_EINPUT, "timed contacts need a tick's length above 0");
    owned_contacts *owned = calloc(1, sizeof *owned);
    if (!owned || !(owned->contacts.network = calloc(1, sizeof(pop_network)))) {
        free(owned);
        return pop_error_no_memory(error);
    }
    owned->contacts.network->format = "timed contacts";
    owned->contacts.network->timeline = &owned->timeline;
    reader in = {.contacts = &owned->contacts, .error = error};
    pop_status status = read_rows(&in, path, options->columns);
    pop_records_close(&in.records);
    pop_node_ids_free(&in.ids);
    if (!status && in.columns.guessed)
        status = refuse_time_elsewhere(&in);
    if (!status && !(status = time_rows(&in, options)))
        status = pop_contacts_bin(path, &in.rows, options, in.contacts, &owned->timeline, error);
    free(in.rows.times);
    free(in.rows.lengths);
    if (status)
        pop_contacts_free(in.contacts);
    else
        *contacts = in.contacts;
    return status;
}

void pop_contacts_free(pop_contacts *contacts) {
    if (!contacts)
        return;
    const pop_timeline *timeline = &((owned_contacts *)contacts)->timeline;
    free(timeline->ticks);
    free(timeline->edges);
    free(timeline->weights);
    pop_network_free(contacts->network);
    free(contacts);
}

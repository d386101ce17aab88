/* Timed contacts as a file lists them, and the stages from there to a timeline. */
#ifndef POP_IO_CONTACT_ROWS_H
#define POP_IO_CONTACT_ROWS_H

#include <populace/contacts.h>

#include "io/files/records.h"

typedef struct {
    size_t time, ends[2], length; /**< from 0. `length` is SIZE_MAX if there is none */
    bool length_is_end, time_is_start;
    bool guessed;     /**< nothing named them */
    pop_field header; /**< as written, or empty */
} pop_contact_columns;

/** Leaves the first contact as the current record. `chosen` is as in pop_contacts_options. */
pop_status pop_contact_columns_find(pop_records *records, const char *chosen,
                                    pop_contact_columns *columns, pop_error *error);

/** Whether the current record is a header that names a time and two ids. */
bool pop_contact_columns_named(const pop_records *records, pop_contact_columns *columns);

/** The network's edges are the rows. */
typedef struct {
    double *times, *lengths; /**< no lengths unless the file has them */
    double shift;            /**< from a row's time to its start */
} pop_contact_rows;

/** Makes the edges distinct pairs, and fills in the timeline and the facts about them. */
pop_status pop_contacts_bin(const char *path, const pop_contact_rows *rows,
                            const pop_contacts_options *options, pop_contacts *contacts,
                            pop_timeline *timeline, pop_error *error);

#endif

/* Reads a text table one record at a time, skipping comments and empty rows. */
#ifndef POP_IO_RECORDS_H
#define POP_IO_RECORDS_H

#include <populace/error.h>

#include "base/bytes.h"
#include "io/files/field.h"

#include <csv.h>

typedef struct {
    const char *at;
    size_t line;
} pop_records_place;

typedef struct {
    const char *path;
    char *text;
    size_t size;
    char separator; /**< ' ' stands for any run of blanks */
    pop_records_place next;

    /* The current record, valid until the next is read. */
    pop_field *fields; /**< trimmed and unquoted */
    size_t count;      /**< up to the last field that is not empty; 0 at the end of the file */
    size_t line;       /**< where it starts, from 1 */
    pop_field source;  /**< that line as it was written */
    pop_field note;    /**< what pop_line_drop_notes cut off its end, trimmed */

    pop_field comment;   /**< the last comment passed that says anything, without its marker */
    size_t hashtag_line; /**< the first comment with a word joined to its marker, or 0 */

    /* Private. */
    size_t capacity;
    pop_bytes unquoted;
    struct csv_parser csv;
    bool row_ended, out_of_memory;
} pop_records;

/** Reads the file and finds its separator. Close `records` even if this fails. */
pop_status pop_records_open(pop_records *records, const char *path, pop_error *error);
void pop_records_close(pop_records *records);

pop_status pop_records_next(pop_records *records, pop_error *error);

/** Where the current record starts, and the way to make it current again. */
pop_records_place pop_records_here(const pop_records *records);
pop_status pop_records_return(pop_records *records, pop_records_place place, pop_error *error);

/** Makes the words of `comment` the current record, for a header that is commented out. */
pop_status pop_records_split_comment(pop_records *records, pop_field comment, pop_error *error);

/** The field in `column`, from 0, which is empty past the end of the record. */
static inline pop_field pop_records_field(const pop_records *records, size_t column) {
    return column < records->count ? records->fields[column] : (pop_field){"", 0};
}

/** How many fields of the current record are not empty, and how many are numbers. */
size_t pop_records_filled(const pop_records *records);
size_t pop_records_numbers(const pop_records *records);

/** Whether the fields from `first` on are 0, 1, 2 and so on, as pandas heads unnamed columns. */
bool pop_records_count_up(const pop_records *records, size_t first);

/** Refuses a line of more than POP_LONGEST_LINE bytes, as pop_records_next does. */
pop_status pop_records_check_length(const pop_records *records, size_t length, pop_error *error);

/** Fails with POP_EINPUT and a message that starts with the file and the current line. */
pop_status pop_records_fail(const pop_records *records, pop_error *error, const char *format, ...)
    POP_PRINTF(3);

#endif

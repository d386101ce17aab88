/* Timed contacts, binned into ticks (docs/data-files.md). */
#ifndef POPULACE_CONTACTS_H
#define POPULACE_CONTACTS_H

#include <populace/network.h>

/** Binning may add this many pairs in contact to the number of rows. */
enum { POP_MOST_SPREAD_CONTACTS = 1 << 28 };

/** Times are in seconds. Those with 0 or no flag set come from the file. */
typedef struct {
    /** The time, the two ids and perhaps a duration or an end, by name or from 1: "3,1,2". With
     *  NULL they come from the header, or are the first three. */
    const char *columns;
    double tick_seconds;
    double row_seconds; /**< how long a row with no duration lasts */
    double from, until; /**< the start of tick 0, and the end of the last tick */
    bool has_from, has_until, looped;
} pop_contacts_options;

typedef struct {
    /** An edge for each pair that ever meets, and a timeline whose weights are the share of the
     *  tick that the pair spends in contact. Overlapping rows count once. */
    pop_network *network;
    uint64_t rows, distinct_times, most_rows_of_a_pair;
    uint64_t outside; /**< rows before `from` or after `until`, which were dropped */
    uint32_t ignored_columns;
    double first_time, last_time, from;
    double row_seconds;     /**< or 0 if each row has its own */
    bool rows_end_at_times; /**< or else they begin there */
    bool dated;             /**< whether times were dates, and so count from 1970 */
} pop_contacts;

/** A file that is missing, has no contacts, is past a limit or could be read in two ways is
 *  POP_EINPUT, and `*contacts` is then NULL. */
POP_API pop_status pop_contacts_read(const char *path, const pop_contacts_options *options,
                                     pop_contacts **contacts, pop_error *error);

/** Takes NULL. */
POP_API void pop_contacts_free(pop_contacts *contacts);

#endif

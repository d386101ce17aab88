/* SQLite, with a failure that sticks: after the first, every call does nothing, so nothing more is
 * committed, and the caller asks once at the end. */
#ifndef POP_STUDY_DATABASE_H
#define POP_STUDY_DATABASE_H

#include <populace/error.h>

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { POP_MAX_STATEMENTS = 48 };

typedef struct {
    sqlite3 *handle;
    const char *name; /**< for messages */
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[POP_MAX_STATEMENTS];
    pop_error failure;
} pop_database;

/** `name` must outlive it. Close it even if this fails. */
void pop_database_open(pop_database *database, const char *path, const char *name, bool create);

/** Undoes an open transaction. Takes a zeroed one. */
void pop_database_close(pop_database *database);

pop_status pop_database_status(const pop_database *database, pop_error *error);

/** Fails with a message that says the file is damaged. */
void pop_database_distrust(pop_database *database);

/** Runs statements that have no parameters. */
void pop_database_script(pop_database *database, const char *sql);

/** Starts a statement, which is prepared once: `sql` must be a literal. `types` has a letter for
 *  each parameter: i for 64 bits, u for 32, d for a double, t for text, and b for a pointer and a
 *  size_t. Texts and bytes are borrowed. Gives NULL after a failure. */
sqlite3_stmt *pop_database_query(pop_database *database, const char *sql, const char *types, ...);

/** Moves to the next row. A caller that leaves before the end must sqlite3_reset it. */
bool pop_database_next(pop_database *database, sqlite3_stmt *statement);

/** Runs it, and gives the first column of its first row, or -1 if that is NULL or there is none. */
int64_t pop_database_run(pop_database *database, const char *sql, const char *types, ...);

/** Copies out a column that must have exactly `size` bytes. */
bool pop_database_bytes(pop_database *database, sqlite3_stmt *row, int column, void *bytes,
                        size_t size);

/** NULL is NaN. */
double pop_database_real(sqlite3_stmt *row, int column);

#endif

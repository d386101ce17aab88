#include "study/database.h"

#include "base/error.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { BUSY_MILLISECONDS = 30000 };

void pop_database_distrust(pop_database *database) {
    if (database->failure.status)
        return;
    /* A column that there is no room for reads as an empty one. */
    if (sqlite3_errcode(database->handle) == SQLITE_NOMEM)
        pop_error_no_memory(&database->failure);
    else
        pop_error_set(&database->failure, POP_EINPUT,
                      "the study in %s is damaged; restore it from a copy, or run it again into "
                      "another folder",
                      database->name);
}

static bool check(pop_database *database, int code) {
    if (code == SQLITE_OK || database->failure.status)
        return code == SQLITE_OK;
    int cause = sqlite3_system_errno(database->handle);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        pop_database_distrust(database);
    else if (code == SQLITE_NOMEM || (code == SQLITE_IOERR && cause == ENOMEM))
        pop_error_no_memory(&database->failure);
    else
        pop_error_set(&database->failure, POP_EIO, "cannot use the study in %s: %s", database->name,
                      code == SQLITE_IOERR && cause ? strerror(cause)
                                                    : sqlite3_errmsg(database->handle));
    if (code == SQLITE_FULL || code == SQLITE_IOERR)
        pop_error_append(&database->failure,
                         "; the runs stored so far are safe, and the same command goes on once "
                         "that is mended");
    return false;
}

void pop_database_open(pop_database *database, const char *path, const char *name, bool create) {
    *database = (pop_database){.name = name};
    /* A reader also asks to write, which it needs to mend what a killed writer left. SQLite falls
     * back on reading where it may not. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    if (!check(database, sqlite3_open_v2(path, &database->handle, flags, NULL)))
        return;
    sqlite3_busy_timeout(database->handle, BUSY_MILLISECONDS);
    pop_database_script(database, "PRAGMA trusted_schema = OFF");
}

void pop_database_close(pop_database *database) {
    for (int i = 0; i < POP_MAX_STATEMENTS; i++)
        sqlite3_finalize(database->prepared[i].statement);
    sqlite3_close(database->handle);
    *database = (pop_database){0};
}

pop_status pop_database_status(const pop_database *database, pop_error *error) {
    if (database->failure.status && error)
        *error = database->failure;
    return database->failure.status;
}

void pop_database_script(pop_database *database, const char *sql) {
    if (!database->failure.status)
        check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(pop_database *database, const char *sql) {
    int i = 0;
    while (i < POP_MAX_STATEMENTS && database->prepared[i].sql && database->prepared[i].sql != sql)
        i++;
    if (i == POP_MAX_STATEMENTS) {
        check(database, SQLITE_NOMEM);
        return NULL;
    }
    sqlite3_stmt **statement = &database->prepared[i].statement;
    if (*statement)
        sqlite3_reset(*statement);
    else if (check(database, sqlite3_prepare_v2(database->handle, sql, -1, statement, NULL)))
        database->prepared[i].sql = sql;
    return *statement;
}

static int bind_value(sqlite3_stmt *statement, int at, char type, va_list *values) {
    if (type == 'i')
        return sqlite3_bind_int64(statement, at, va_arg(*values, int64_t));
    if (type == 'u')
        return sqlite3_bind_int64(statement, at, va_arg(*values, unsigned));
    if (type == 'd')
        return sqlite3_bind_double(statement, at, va_arg(*values, double));
    if (type == 't')
        return sqlite3_bind_text(statement, at, va_arg(*values, const char *), -1, SQLITE_STATIC);
    const void *bytes = va_arg(*values, const void *);
    return sqlite3_bind_blob64(statement, at, bytes ? bytes : "", va_arg(*values, size_t),
                               SQLITE_STATIC);
}

static sqlite3_stmt *start(pop_database *database, const char *sql, const char *types,
                           va_list *values) {
    sqlite3_stmt *statement = database->failure.status ? NULL : prepare(database, sql);
    for (int i = 0; statement && types[i]; i++)
        if (!check(database, bind_value(statement, i + 1, types[i], values)))
            return NULL;
    return statement;
}

sqlite3_stmt *pop_database_query(pop_database *database, const char *sql, const char *types, ...) {
    va_list values;
    va_start(values, types);
    sqlite3_stmt *statement = start(database, sql, types, &values);
    va_end(values);
    return statement;
}

bool pop_database_next(pop_database *database, sqlite3_stmt *statement) {
    int code = database->failure.status ? SQLITE_DONE : sqlite3_step(statement);
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE)
        check(database, code);
    sqlite3_reset(statement);
    return false;
}

int64_t pop_database_run(pop_database *database, const char *sql, const char *types, ...) {
    va_list values;
    va_start(values, types);
    sqlite3_stmt *statement = start(database, sql, types, &values);
    va_end(values);
    if (!pop_database_next(database, statement))
        return -1;
    int64_t first =
        sqlite3_column_type(statement, 0) == SQLITE_NULL ? -1 : sqlite3_column_int64(statement, 0);
    check(database, sqlite3_reset(statement));
    return first;
}

bool pop_database_bytes(pop_database *database, sqlite3_stmt *row, int column, void *bytes,
                        size_t size) {
    const void *stored = sqlite3_column_blob(row, column);
    if ((size_t)sqlite3_column_bytes(row, column) != size)
        pop_database_distrust(database);
    else if (size)
        memcpy(bytes, stored, size);
    return !database->failure.status;
}

double pop_database_real(sqlite3_stmt *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL ? (double)NAN
                                                           : sqlite3_column_double(row, column);
}

#include "io/files/output.h"

#include "base/error.h"
#include "io/files/field.h"

#include <csv.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static pop_status cannot_write(pop_error *error, pop_status status, const char *name, int cause) {
    return pop_error_set(error, status, "cannot write %s: %s", name, strerror(cause ? cause : EIO));
}

static pop_status cannot_open(pop_error *error, const char *path, int cause) {
    if (cause == ENOMEM)
        return pop_error_no_memory(error);
    if (cause == ENOENT)
        return pop_error_set(error, POP_EINPUT, "cannot write %s: its folder does not exist", path);
    if (cause == EISDIR)
        return pop_error_set(error, POP_EINPUT, "cannot write %s: it is a folder; name a file",
                             path);
    bool system_failed = cause == ENOSPC || cause == EDQUOT || cause == EIO || cause == EMFILE;
    return cannot_write(error, system_failed ? POP_EIO : POP_EINPUT, path, cause);
}

/* The path of `name` in the folder that holds `path`. */
static char *path_beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    char *joined;
    return asprintf(&joined, "%.*s%s", folder_length, path, name) < 0 ? NULL : joined;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path) {
    enum { MOST_LINKS = 40 };
    char *current = strdup(path), target[PATH_MAX];
    for (int i = 0; current && i < MOST_LINKS; i++) {
        ssize_t length = readlink(current, target, sizeof target - 1);
        if (length < 0)
            break;
        target[length] = '\0';
        char *next = path_beside(current, target);
        free(current);
        current = next;
    }
    return current;
}

static bool is_open_as(const struct stat *file, int descriptor) {
    struct stat opened;
    return fstat(descriptor, &opened) == 0 && opened.st_dev == file->st_dev &&
           opened.st_ino == file->st_ino;
}

/* A writer holds a lock on its temporary file, and only the holder renames or removes one. */
static bool claim(int descriptor, const char *path) {
    struct stat named;
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 && lstat(path, &named) == 0 &&
           is_open_as(&named, descriptor);
}

static void remove_if_abandoned(const char *path) {
    int descriptor = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return;
    if (claim(descriptor, path))
        unlink(path);
    close(descriptor);
}

/* mkstemp would ignore the umask, which cannot be read without changing it for every thread. */
static int create_numbered(pop_output *output, uint64_t number, mode_t mode) {
    char name[40];
    snprintf(name, sizeof name, ".populace-%016" PRIx64 ".tmp", number);
    char *path = path_beside(output->destination, name);
    if (!path)
        return -1;
    remove_if_abandoned(path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    errno = descriptor < 0 ? errno : 0;
    /* Some file systems have no locks, and then nobody can have taken it either. */
    if (descriptor >= 0 && !claim(descriptor, path) &&
        (!errno || errno == EWOULDBLOCK || errno == ENOENT)) {
        close(descriptor);
        descriptor = -1;
        errno = EEXIST;
    }
    if (descriptor < 0)
        free(path);
    else
        output->temporary = path;
    return descriptor;
}

/* The name follows from the destination's, so the next writer clears what a killed one left. */
static int create_temporary(pop_output *output, const char *path, const struct stat *existing) {
    if (!(output->destination = follow_links(path)))
        return -1;
    const char *name = basename(output->destination);
    uint64_t number = XXH3_64bits(name, strlen(name));
    mode_t mode = existing ? existing->st_mode & 0777 : 0666;
    int descriptor = create_numbered(output, number, mode);
    if (descriptor < 0 && errno == EEXIST && getentropy(&number, sizeof number) == 0)
        descriptor = create_numbered(output, number, mode);
    if (descriptor >= 0 && existing)
        fchmod(descriptor, mode); /* fails only where the file system has no permissions */
    return descriptor;
}

static FILE *open_file(pop_output *output, const char *path) {
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (!exists && errno != ENOENT)
        return NULL;
    /* /dev/stdout may lead to a regular file, which the shell is holding open. */
    if (exists && S_ISREG(existing.st_mode) && is_open_as(&existing, STDOUT_FILENO))
        return stdout;
    int descriptor = -1;
    if (!exists)
        descriptor = create_temporary(output, path, NULL);
    else if (is_open_as(&existing, STDERR_FILENO))
        descriptor = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (!S_ISREG(existing.st_mode) || strncmp(path, "/dev/fd/", 8) == 0)
        descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
    else if (access(path, W_OK) == 0)
        descriptor = create_temporary(output, path, &existing);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

pop_status pop_output_open(const char *path, pop_output *output, pop_error *error) {
    *output = (pop_output){0};
    if (!*path)
        return pop_error_set(error, POP_EINPUT, "the name of the file to write is empty");
    bool standard = strcmp(path, "-") == 0;
    output->name = strdup(standard ? "standard output" : path);
    if (!output->name)
        return pop_error_no_memory(error);
    output->file = standard ? stdout : open_file(output, path);
    if (output->file)
        return POP_OK;
    pop_status status = cannot_open(error, path, errno);
    pop_output_discard(output);
    return status;
}

static bool stat_folder(const char *path, struct stat *folder) {
    char *name = path_beside(path, ".");
    bool found = name && stat(name, folder) == 0;
    free(name);
    return found;
}

bool pop_output_same_destination(const pop_output *a, const pop_output *b) {
    struct stat first, second;
    return a->destination && b->destination &&
           strcmp(basename(a->destination), basename(b->destination)) == 0 &&
           stat_folder(a->destination, &first) && stat_folder(b->destination, &second) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

pop_status pop_output_check(const pop_output *output, pop_error *error) {
    return ferror(output->file) ? cannot_write(error, POP_EIO, output->name, errno) : POP_OK;
}

/* A folder that cannot be read or synced is no reason to give up a file that is in place. */
static void sync_folder(const char *path) {
    char *name = path_beside(path, ".");
    int folder = name ? open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(name);
}

pop_status pop_output_publish(pop_output *output, pop_error *error) {
    FILE *file = output->file;
    if (fflush(file) != 0 || ferror(file) || (output->destination && fsync(fileno(file)) != 0) ||
        (output->temporary && rename(output->temporary, output->destination) != 0))
        return cannot_write(error, POP_EIO, output->name, errno);
    char *renamed = output->temporary;
    output->temporary = NULL;
    if (renamed && output->destination)
        sync_folder(output->destination);
    free(renamed);
    return POP_OK;
}

pop_status pop_output_commit(pop_output *output, pop_error *error) {
    pop_status status = pop_output_publish(output, error);
    pop_output_discard(output);
    return status;
}

void pop_output_discard(pop_output *output) {
    if (output->temporary)
        unlink(output->temporary);
    if (output->file && output->file != stdout)
        fclose(output->file);
    free(output->name);
    free(output->destination);
    free(output->temporary);
    *output = (pop_output){0};
}

void pop_output_csv_text(FILE *file, const char *text) {
    size_t length = strlen(text);
    bool formula =
        length && strchr("=+-@\t\r", text[0]) && !pop_field_is_number((pop_field){text, length});
    if (formula) {
        fputs("\"'", file);
        for (; *text; text++) {
            if (*text == '"')
                fputc('"', file);
            fputc(*text, file);
        }
        fputc('"', file);
    } else if (strpbrk(text, "\",; \t\r\n") || text[0] == '#' || text[0] == '%') {
        /* Also what any reader might take for a separator or a comment. */
        csv_fwrite(file, text, length);
    } else {
        fputs(text, file);
    }
}

void pop_output_shell_word(FILE *file, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@:,./";
    /* zsh expands a leading "=". */
    const char *quote = *word && *word != '=' && !word[strspn(word, plain)] ? "" : "'";
    fputs(quote, file);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", file);
        else
            fputc(*word, file);
    fputs(quote, file);
}

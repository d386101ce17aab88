#include "io/output.h"

#include "base/error.h"
#include "io/field.h"

#include <csv.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* mkstemp would ignore the umask, which cannot be read without changing it for every thread. */
static int create_temporary(pop_output *output, const char *path, const struct stat *existing) {
    uint64_t unique;
    if (getentropy(&unique, sizeof unique) != 0)
        return -1;
    char name[40];
    snprintf(name, sizeof name, ".populace-%016" PRIx64 ".tmp", unique);
    output->destination = follow_links(path);
    char *temporary = output->destination ? path_beside(output->destination, name) : NULL;
    if (!temporary)
        return -1;
    mode_t mode = existing ? existing->st_mode & 0777 : 0666;
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) {
        free(temporary);
        return -1;
    }
    output->temporary = temporary;
    if (existing)
        fchmod(descriptor, mode); /* fails only where the file system has no permissions */
    return descriptor;
}

static bool is_open_as(const struct stat *file, int descriptor) {
    struct stat opened;
    return fstat(descriptor, &opened) == 0 && opened.st_dev == file->st_dev &&
           opened.st_ino == file->st_ino;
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

static bool finish(pop_output *output) {
    FILE *file = output->file;
    if (fflush(file) != 0 || ferror(file) || (output->temporary && fsync(fileno(file)) != 0))
        return false;
    output->file = NULL;
    if (file != stdout && fclose(file) != 0)
        return false;
    if (output->temporary && rename(output->temporary, output->destination) != 0)
        return false;
    free(output->temporary);
    output->temporary = NULL;
    return true;
}

pop_status pop_output_commit(pop_output *output, pop_error *error) {
    pop_status status = finish(output) ? POP_OK : cannot_write(error, POP_EIO, output->name, errno);
    pop_output_discard(output);
    return status;
}

void pop_output_discard(pop_output *output) {
    if (output->file && output->file != stdout)
        fclose(output->file);
    if (output->temporary)
        unlink(output->temporary);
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

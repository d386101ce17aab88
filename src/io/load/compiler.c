#include "io/load/compiler.h"

#include "base/error.h"
#include "base/memory_file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char blanks[] = " \t\n";

void pop_command_add(pop_command *command, const char *format, ...) {
    char *word = command->text + command->used;
    size_t room = sizeof command->text - command->used;
    va_list values;
    va_start(values, format);
    size_t length = (size_t)vsnprintf(word, room, format, values);
    va_end(values);
    if (length >= room || command->count == POP_MOST_WORDS) {
        command->too_long = true;
        return;
    }
    command->words[command->count++] = word;
    command->used += length + 1;
}

void pop_command_add_words(pop_command *command, const char *words) {
    while (*(words += strspn(words, blanks))) {
        size_t length = strcspn(words, blanks);
        pop_command_add(command, "%.*s", (int)length, words);
        words += length;
    }
}

static bool is_program(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

bool pop_program_find(const char *word, char path[PATH_MAX]) {
    if (strchr(word, '/'))
        return snprintf(path, PATH_MAX, "%s", word) < PATH_MAX && is_program(path);
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/bin:/usr/bin";; folders++) {
        size_t length = strcspn(folders, ":");
        if (length + strlen(word) + 1 < PATH_MAX) {
            stpcpy(stpcpy(mempcpy(path, folders, length), length ? "/" : ""), word);
            if (is_program(path))
                return true;
        }
        if (!*(folders += length))
            return false;
    }
}

pop_status pop_compiler_find(const char *choice, pop_command *command, pop_error *error) {
    char path[PATH_MAX];
    choice = choice ? choice : getenv("CC");
    choice = choice && choice[strspn(choice, blanks)] ? choice : "cc";
    if (pop_program_find(choice, path))
        pop_command_add(command, "%s", choice);
    else
        pop_command_add_words(command, choice);
    if (command->count && pop_program_find(command->words[0], path))
        return POP_OK;
    return pop_error_set(error, POP_EIO,
                         "cannot find the C compiler \"%s\"; install gcc or clang, or name one "
                         "in the environment variable CC",
                         choice);
}

/* Returns an errno value. The compiler's messages are read by a program, hence the locale. */
static int spawn(const pop_command *command, int output, pid_t *child) {
    size_t count = 0, kept = 1;
    while (environ && environ[count])
        count++;
    char **variables = (char **)calloc(count + 2, sizeof(char *));
    posix_spawn_file_actions_t actions;
    int failure = variables ? posix_spawn_file_actions_init(&actions) : ENOMEM;
    if (!failure) {
        variables[0] = "LC_ALL=C";
        for (size_t i = 0; i < count; i++)
            if (strncmp(environ[i], "LC_ALL=", 7) != 0)
                variables[kept++] = environ[i];
        if (!(failure = posix_spawn_file_actions_adddup2(&actions, output, 1)) &&
            !(failure = posix_spawn_file_actions_adddup2(&actions, output, 2)) &&
            !(failure = posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0)))
            failure =
                posix_spawnp(child, command->words[0], &actions, NULL, command->words, variables);
        posix_spawn_file_actions_destroy(&actions);
    }
    free((void *)variables);
    return failure;
}

static char *read_to_end(int from) {
    char *text = NULL, piece[16384];
    size_t size;
    FILE *gathered = pop_memory_file_open(&text, &size);
    bool whole = gathered != NULL;
    for (ssize_t got; whole && (got = read(from, piece, sizeof piece)) != 0;)
        whole = got > 0 ? fwrite(piece, 1, (size_t)got, gathered) == (size_t)got : errno == EINTR;
    if (gathered && fclose(gathered) == 0 && whole)
        return text;
    free(text);
    return NULL;
}

pop_status pop_command_run(const pop_command *command, char **output, bool *succeeded,
                           pop_error *error) {
    *output = NULL;
    int ends[2], status = 0;
    int failure = command->too_long ? E2BIG : pipe2(ends, O_CLOEXEC) ? errno : 0;
    if (!failure) {
        pid_t child = 0;
        failure = spawn(command, ends[1], &child);
        close(ends[1]);
        *output = failure ? NULL : read_to_end(ends[0]);
        close(ends[0]);
        while (!failure && waitpid(child, &status, 0) < 0)
            failure = errno == EINTR ? 0 : errno;
    }
    *succeeded = !failure && WIFEXITED(status) && WEXITSTATUS(status) == 0;
    if (!failure && !WIFSIGNALED(status))
        return *output ? POP_OK : pop_error_no_memory(error);
    free(*output);
    *output = NULL;
    return pop_error_set(error, failure == ENOMEM ? POP_ENOMEM : POP_EIO, "cannot run %s: %s",
                         command->words[0],
                         failure ? strerror(failure) : strsignal(WTERMSIG(status)));
}

pop_status pop_compiler_ask(const char *choice, const char *argument, char **answer,
                            pop_error *error) {
    *answer = NULL;
    pop_command command = {0};
    bool succeeded;
    pop_status status = pop_compiler_find(choice, &command, error);
    pop_command_add(&command, "%s", argument);
    return status ? status : pop_command_run(&command, answer, &succeeded, error);
}

pop_status pop_compiler_is_clang(const char *choice, bool *is_clang, pop_error *error) {
    char *version;
    pop_status status = pop_compiler_ask(choice, "--version", &version, error);
    *is_clang = version && strstr(version, "clang version");
    free(version);
    return status;
}

/* The system's C compiler, run without a shell. */
#ifndef POP_IO_COMPILER_H
#define POP_IO_COMPILER_H

#include <populace/error.h>

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum { POP_MOST_WORDS = 160 };

/** A program and its arguments. Start it zeroed, and do not copy it. */
typedef struct {
    char *words[POP_MOST_WORDS + 1];
    size_t count, used;
    bool too_long;
    char text[8 * PATH_MAX];
} pop_command;

/** Adds one argument, whatever it holds. */
void pop_command_add(pop_command *command, const char *format, ...) POP_PRINTF(2);

/** Adds each of the words between blanks. */
void pop_command_add_words(pop_command *command, const char *words);

/** Starts `command` with the compiler: `choice`, or else $CC, or else cc. That is one program's
 *  path, or a program and its arguments between blanks. POP_EIO if there is no such program. */
pop_status pop_compiler_find(const char *choice, pop_command *command, pop_error *error);

/** Where a word of a command is found as a program, by PATH unless it has a slash. */
bool pop_program_find(const char *word, char path[PATH_MAX]);

/** Runs it in the C locale and waits. Output and errors go into `*output`, which the caller frees
 *  and which is NULL on failure. A command that ran and did not succeed is no failure. */
pop_status pop_command_run(const pop_command *command, char **output, bool *succeeded,
                           pop_error *error);

/** The compiler's answer to one more argument, such as --version. The caller frees it. */
pop_status pop_compiler_ask(const char *choice, const char *argument, char **answer,
                            pop_error *error);

/** Any compiler that is not clang is given gcc's flags. */
pop_status pop_compiler_is_clang(const char *choice, bool *is_clang, pop_error *error);

#endif

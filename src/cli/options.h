/* Options as tables, which yield both the parser and the help. */
#ifndef POP_CLI_OPTIONS_H
#define POP_CLI_OPTIONS_H

#include "cli/command.h"

#include <populace/scenario.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct cli_option {
    const char *name;  /**< with its dashes; NULL ends a table */
    const char *value; /**< what the help calls its value, or NULL if it takes none */
    const char *help;
    /** `text` lasts as long as the program, and may be cut up. */
    pop_status (*take)(const struct cli_option *option, char *text, pop_error *error);
    void *target;
    uint64_t least, most;       /**< for cli_take_count */
    const char *const *choices; /**< for cli_take_choice; ends with NULL */
} cli_option;

/* Their targets are a bool, a const char *, a uint64_t and an unsigned index. */
pop_status cli_take_flag(const cli_option *option, char *text, pop_error *error);
pop_status cli_take_text(const cli_option *option, char *text, pop_error *error);
pop_status cli_take_count(const cli_option *option, char *text, pop_error *error);
pop_status cli_take_choice(const cli_option *option, char *text, pop_error *error);

#define CLI_FLAG(name, help, target) \
    { name, NULL, help, cli_take_flag, target, 0, 0, NULL }
#define CLI_TEXT(name, value, help, target) \
    { name, value, help, cli_take_text, target, 0, 0, NULL }
#define CLI_COUNT(name, value, help, target, least, most) \
    { name, value, help, cli_take_count, target, least, most, NULL }
#define CLI_CHOICE(name, value, help, target, choices) \
    { name, value, help, cli_take_choice, target, 0, 0, choices }
#define CLI_CUSTOM(name, value, help, take, target) \
    { name, value, help, take, target, 0, 0, NULL }

enum { CLI_MOST_KEYS = 64 };

/** A table of options that is made at run time. It starts zeroed. */
typedef struct {
    cli_option options[CLI_MOST_KEYS + 8]; /**< with room for a few more */
    char names[CLI_MOST_KEYS][32];
    size_t count;
} cli_key_options;

/** Adds an option for each key of a list of the library's. */
void cli_add_keys(cli_key_options *table, const pop_scenario_key *(*key_at)(size_t index),
                  pop_status (*take)(const cli_option *option, char *text, pop_error *error),
                  void *target);

/** Takes the options of two tables, of which `shared` may be NULL, and as many operands as the
 *  command has. For one that repeats, `operand` is `argc` NULLs. On --help it prints the help and
 *  exits. */
pop_status cli_parse(const cli_command *command, int argc, char **argv, const cli_option *own,
                     const cli_option *shared, const char **operand, pop_error *error);

#endif

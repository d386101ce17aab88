#include "cli/options.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/field.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 128, OPERAND_CODE = 1, FIRST_CODE = 256 };

typedef struct {
    const cli_option *items[MOST_OPTIONS];
    size_t count;
} option_list;

static const cli_option help_option = {.name = "--help", .help = "show this page"};

pop_status cli_take_flag(const cli_option *option, char *text, pop_error *error) {
    (void)text, (void)error;
    *(bool *)option->target = true;
    return POP_OK;
}

pop_status cli_take_text(const cli_option *option, char *text, pop_error *error) {
    if (*(const char **)option->target)
        return pop_error_set(error, POP_EINPUT, "%s is given twice; it takes one %s", option->name,
                             option->value);
    *(const char **)option->target = text;
    return POP_OK;
}

pop_status cli_take_count(const cli_option *option, char *text, pop_error *error) {
    return pop_count_parse(option->name, text, option->least, option->most, option->target, error);
}

pop_status cli_take_choice(const cli_option *option, char *text, pop_error *error) {
    unsigned count = 0;
    for (; option->choices[count]; count++)
        if (strcmp(text, option->choices[count]) == 0) {
            *(unsigned *)option->target = count;
            return POP_OK;
        }
    pop_error_set(error, POP_EINPUT, "%s cannot be \"%s\"", option->name, text);
    pop_error_suggest(error, text, option->choices, count);
    return POP_EINPUT;
}

void cli_add_keys(cli_key_options *table, const pop_scenario_key *(*key_at)(size_t index),
                  pop_status (*take)(const cli_option *option, char *text, pop_error *error),
                  void *target) {
    const pop_scenario_key *key;
    for (size_t i = 0; table->count < CLI_MOST_KEYS && (key = key_at(i)); i++) {
        char *name = table->names[table->count];
        snprintf(name, sizeof *table->names, "--%s", key->name);
        table->options[table->count++] =
            (cli_option)CLI_CUSTOM(name, key->form, key->help, take, target);
    }
}

static void add_options(option_list *list, const cli_option *table) {
    for (; table && table->name && list->count < MOST_OPTIONS - 1; table++)
        list->items[list->count++] = table;
}

static _Noreturn void show_help(const cli_command *command, const option_list *list) {
    enum { HELP_COLUMN = 25 };
    printf("Usage: populace %s%s%s [OPTION]...\n\n%s.\n\nOptions:\n", command->name,
           command->operand ? " " : "", command->operand ? command->operand : "", command->summary);
    for (size_t i = 0; i < list->count; i++) {
        const cli_option *option = list->items[i];
        if (command->refused && pop_field_is_among(pop_field_of(option->name), command->refused))
            continue;
        int used = printf("  %s %s", option->name, option->value ? option->value : "");
        printf("%*s %s\n", used < HELP_COLUMN ? HELP_COLUMN - used : 0, "", option->help);
    }
    printf("\nExamples:\n%s", command->examples);
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (!written)
        perror("populace: cannot write standard output");
    exit(!written);
}

static pop_status refuse_unknown(const cli_command *command, const option_list *list, char *word,
                                 pop_error *error) {
    const char *names[MOST_OPTIONS];
    for (size_t i = 0; i < list->count; i++)
        names[i] = list->items[i]->name;
    word[strcspn(word, "=")] = '\0';
    pop_error_set(error, POP_EINPUT, "%s has no option \"%s\"", command->name, word);
    pop_error_suggest(error, word, names, list->count);
    return POP_EINPUT;
}

static pop_status refuse_value(const cli_option *option, pop_error *error) {
    return option->value ? pop_error_set(error, POP_EINPUT, "%s needs a value: %s %s", option->name,
                                         option->name, option->value)
                         : pop_error_set(error, POP_EINPUT, "%s takes no value", option->name);
}

static int operand_count(const cli_command *command) {
    return !command->operand ? 0 : strchr(command->operand, ' ') ? 2 : 1;
}

static bool operand_repeats(const cli_command *command) {
    return command->operand && strstr(command->operand, "...");
}

static pop_status take_operand(const cli_command *command, const char *word, const char **operand,
                               pop_error *error) {
    for (int i = 0; i < operand_count(command) || operand_repeats(command); i++)
        if (!operand[i]) {
            operand[i] = word;
            return POP_OK;
        }
    return pop_error_set(error, POP_EINPUT, "%s did not expect \"%s\"; see \"populace %s --help\"",
                         command->name, word, command->name);
}

static pop_status take_options(const cli_command *command, int argc, char **argv,
                               const option_list *list, const char **operand, pop_error *error) {
    struct option longs[MOST_OPTIONS + 1] = {0};
    for (size_t i = 0; i < list->count; i++)
        longs[i] = (struct option){list->items[i]->name + strlen("--"),
                                   list->items[i]->value ? required_argument : no_argument, NULL,
                                   FIRST_CODE + (int)i};
    pop_status status = POP_OK;
    /* The leading "-" keeps the words in order, so that argv[at] is the one being read. */
    for (int at = optind, code;
         !status && (code = getopt_long(argc, argv, "-:h", longs, NULL)) >= 0; at = optind) {
        const cli_option *option = code >= FIRST_CODE ? list->items[code - FIRST_CODE] : NULL;
        if (code == 'h' || option == &help_option)
            show_help(command, list);
        if (code == OPERAND_CODE)
            status = take_operand(command, optarg, operand, error);
        else if (!option)
            status = optopt >= FIRST_CODE ? refuse_value(list->items[optopt - FIRST_CODE], error)
                                          : refuse_unknown(command, list, argv[at], error);
        else if (option->value && optarg == argv[at + 1] && strncmp(optarg, "--", 2) == 0)
            status = refuse_value(option, error); /* "--stats --json" names no file */
        else
            status = option->take(option, optarg, error);
    }
    return status;
}

pop_status cli_parse(const cli_command *command, int argc, char **argv, const cli_option *own,
                     const cli_option *shared, const char **operand, pop_error *error) {
    option_list list = {0};
    add_options(&list, own);
    add_options(&list, shared);
    list.items[list.count++] = &help_option;
    const char *few[2] = {0}, **found = operand_repeats(command) ? operand : few;
    int count = operand_count(command);
    pop_status status = take_options(command, argc, argv, &list, found, error);
    for (int i = optind; i < argc && !status; i++)
        status = take_operand(command, argv[i], found, error);
    if (!status && count && !found[count - 1] && command->operand[0] != '[')
        return pop_error_set(error, POP_EINPUT, "%s needs %s %s, as in:\n%.*s", command->name,
                             count > 1 ? "both of" : "a", command->operand,
                             (int)strcspn(command->examples, "\n"), command->examples);
    for (int i = 0; operand && i < count; i++)
        operand[i] = found[i];
    return status;
}

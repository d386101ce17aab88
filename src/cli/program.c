#include "cli/program.h"

#include "base/error.h"
#include "cli/command.h"
#include "cli/models.h"
#include "cli/signals.h"
#include "io/files/output.h"

#include <populace/machine.h>

#include <stdio.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_list,    &cli_run,   &cli_app,    &cli_bench, &cli_inspect, &cli_new, &cli_check,
    &cli_compare, &cli_sweep, &cli_search, &cli_merge, &cli_row,     &cli_info};
enum { COMMAND_COUNT = sizeof commands / sizeof(cli_command *) };

bool cli_runs_failed;

static void print_help(FILE *file) {
    fputs("Populace runs agent-based models.\n\nUsage: populace COMMAND [OPTION]...\n\nCommands:\n",
          file);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(file, "  %-7s %-7s %s\n", commands[i]->name,
                commands[i]->operand ? commands[i]->operand : "", commands[i]->summary);
    fputs("\nMODEL is an id from \"populace list\", or a path to a .c or .py file.\n"
          "STUDY is a MODEL, or a YAML file that names one.\n"
          "\"populace COMMAND --help\" lists a command's options, and --version the version.\n"
          "\nExamples:\n"
          "  populace run virus_network --steps 500 --chart\n"
          "  populace run virus_network --network contacts.csv --stats out.csv\n"
          "  populace new flu && populace run flu.c\n",
          file);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static pop_status run_command(int argc, char **argv, pop_error *error) {
    const char *names[COMMAND_COUNT + 2] = {[COMMAND_COUNT] = "--help", "--version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        names[i] = commands[i]->name;
        if (strcmp(argv[0], names[i]) == 0)
            return commands[i]->run(commands[i], argc, argv, error);
    }
    pop_error_set(error, POP_EINPUT, "there is no command \"%s\"", argv[0]);
    pop_error_suggest(error, argv[0], names, COMMAND_COUNT + 2);
    return POP_EINPUT;
}

static pop_status dispatch(int argc, char **argv, pop_error *error) {
    if (argc < 2) {
        print_help(stderr);
        return POP_EINPUT;
    }
    if (strcmp(argv[1], cli_sweep_worker.name) == 0)
        return cli_sweep_worker.run(&cli_sweep_worker, argc - 1, argv + 1, error);
    if (strcmp(argv[1], "--version") == 0)
        printf("populace %s\n", pop_version());
    else if (!asks_for_help(argv[1]))
        return run_command(argc - 1, argv + 1, error);
    else if (argc > 2 && !asks_for_help(argv[2]))
        return run_command(2, (char *[]){argv[2], "--help", NULL}, error);
    else
        print_help(stdout);
    return POP_OK;
}

static pop_status flush_results(pop_error *error) {
    pop_output results;
    pop_status status = pop_output_open("-", &results, error);
    return status ? status : pop_output_commit(&results, error);
}

int cli_main(int argc, char **argv, const cli_interpreter *interpreter) {
    pop_error error = {0};
    cli_python = interpreter;
    cli_signals_install();
    pop_status status = dispatch(argc, argv, &error);
    if (status == POP_OK || status == POP_ESTOPPED)
        status = flush_results(&error) ? POP_EIO : status;
    fflush(stdout);
    if (status && error.message[0])
        fprintf(stderr, "populace: %s\n", error.message);
    if (status == POP_ESTOPPED)
        return 128 + cli_stop_signal;
    if (status == POP_OK)
        return cli_runs_failed ? 3 : 0;
    return status == POP_EINPUT || status == POP_ENOMEM ? 2 : 1;
}

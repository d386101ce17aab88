#include "base/error.h"
#include "cli/models.h"
#include "cli/scenario.h"
#include "io/load/build.h"

#include <populace/app.h>

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORKER_WORD "--worker"

static pop_app *serving;

static void on_stop_request(int number) {
    (void)number;
    pop_app_stop(serving);
}

/* A signal that is ignored, as under nohup, stays so. */
static void stop_on_signals(void (*handler)(int)) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], handler) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

/* In a session of its own, so that Ctrl-C does not close the browser. If none opens, the user has
 * the address. */
static void open_browser(const char *address) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        posix_spawn_file_actions_addopen(&files, file, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    pid_t browser;
    posix_spawnp(&browser, "xdg-open", &files, &attributes,
                 (char *const[]){"xdg-open", (char *)address, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
}

/* A file's faults are shown in the page, where saving it mends them. */
static pop_status refuse_mistakes(cli_scenario *scenario, pop_error *error) {
    const char *name = scenario->model_name;
    if (name && !(pop_names_model_file(name) && access(name, R_OK) == 0))
        return cli_scenario_open(scenario, UINT64_MAX, error);
    return POP_OK;
}

static pop_status serve(const pop_app_options *options, bool opens_browser, pop_error *error) {
    pop_status status = pop_app_create(options, &serving, error);
    if (status)
        return status;
    stop_on_signals(on_stop_request);
    puts(pop_app_address(serving));
    fflush(stdout);
    fputs("Populace is at this address, which is secret. Ctrl-C ends it.\n", stderr);
    if (opens_browser)
        open_browser(pop_app_launch_address(serving));
    status = pop_app_serve(serving, error);
    stop_on_signals(SIG_DFL);
    pop_app_free(serving);
    return status;
}

static pop_status run_app(const cli_command *command, int argc, char **argv, pop_error *error) {
    if (argc == 2 && strcmp(argv[1], WORKER_WORD) == 0)
        return pop_app_work(NULL, error);
    cli_scenario scenario = {0};
    pop_app_options options = pop_app_options_default();
    uint64_t port = 0;
    bool no_browser = false;
    const cli_option own[] = {
        CLI_TEXT("--open", "DIR", "show the study in this folder", &options.study),
        CLI_TEXT("--studies", "DIR", "where the page's sweeps get their folders (default studies)",
                 &options.studies),
        CLI_COUNT("--port", "N", "the port to listen on (default 0: a free one)", &port, 0,
                  UINT16_MAX),
        CLI_TEXT("--host", "ADDRESS", "the address to listen on (default 127.0.0.1)",
                 &options.host),
        CLI_FLAG("--no-browser", "print the address and do not open it", &no_browser),
        {0}};
    pop_status status = cli_scenario_parse(&scenario, command, argc, argv, own, error);
    if (!status && !(status = refuse_mistakes(&scenario, error))) {
        pop_options machine = cli_scenario_options(&scenario);
        options.worker_command = (const char *const[]){"/proc/self/exe", "app", WORKER_WORD, NULL};
        options.crew_command = (const char *const[]){"/proc/self/exe", cli_sweep_worker.name, NULL};
        options.model = scenario.model_name;
        if (cli_python) {
            options.worker_command = cli_python->app_worker;
            options.crew_command = cli_python->c_sweep_worker;
            options.model_crew_command = cli_python->sweep_worker;
            options.model_text = cli_python->model_text;
            options.watch = options.model;
        }
        options.scenario = scenario.given;
        options.seed = machine.seed;
        options.reseed = machine.reseed;
        options.isa = (pop_isa)scenario.isa;
        options.threads = machine.threads;
        options.device = machine.device;
        options.device_number = machine.device_number;
        options.port = (uint16_t)port;
        options.program =
            (const char *const[]){cli_python ? "populace" : program_invocation_name, NULL};
        status = serve(&options, !no_browser, error);
    }
    cli_scenario_close(&scenario);
    return status;
}

const cli_command cli_app = {
    .name = "app",
    .operand = "[MODEL]",
    .summary = "Watch and steer a model, or look at a study, in the browser",
    .examples = "  populace app virus_network\n"
                "  populace app --open results\n"
                "  populace app flu.c --network contacts.csv --no-browser --port 8000\n",
    .run = run_app,
};

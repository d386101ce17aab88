/* A crew's life, and its workers'. */
#include "study/crew.h"

#include "base/error.h"
#include "base/parallel.h"
#include "io/files/json.h"
#include "study/fingerprint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PROGRESS_SECONDS 0.1

enum { HANG_SECONDS = 600, MOST_BATCH = 4096 };

bool pop_crew_goes_on(pop_crew *crew) {
    if (crew->options.progress && pop_seconds() - crew->reported_at >= PROGRESS_SECONDS) {
        crew->options.progress(crew->options.context);
        crew->reported_at = pop_seconds();
    }
    return !(crew->options.stop && *crew->options.stop);
}

static bool goes_on(void *crew) {
    return pop_crew_goes_on(crew);
}

pop_status pop_seat_fill(pop_crew *crew, pop_seat *seat, pop_error *error) {
    pop_status status = pop_worker_start(crew->options.worker_command, &seat->worker, error);
    if (status)
        return status;
    seat->state = POP_SEAT_STARTING;
    /* The first starts alone, and the others read the inputs side by side. */
    uint64_t *threads = (uint64_t *)crew->setup.data;
    *threads = MAX(1, crew->options.cores / (crew->report ? crew->most : 1));
    /* If it has gone already, the greeting says how. */
    pop_message_send(seat->worker.channel, POP_CREW_SETUP, crew->setup.data, crew->setup.size);
    return POP_OK;
}

void pop_seat_vacate(pop_seat *seat, pop_error *how) {
    pop_worker_end(&seat->worker, how);
    seat->state = POP_SEAT_EMPTY;
    seat->terms.memory = 0;
}

pop_status pop_crew_pass_refusal(const pop_crew *crew, pop_error *error) {
    const pop_error *refusal = (const pop_error *)crew->message.data;
    if (crew->message.kind != POP_CREW_REFUSAL || crew->message.size != sizeof *refusal)
        return pop_error_set(error, POP_EIO, "a worker sent a message that makes no sense");
    return pop_error_set(error, refusal->status, "%s", refusal->message);
}

pop_status pop_seat_greet(pop_crew *crew, pop_seat *seat, pop_error *error) {
    if (!pop_message_receive(seat->worker.channel, &crew->message)) {
        pop_error how;
        pop_seat_vacate(seat, &how);
        return pop_error_set(error, POP_EIO,
                             "a worker %s, while it loaded the model and read the inputs",
                             how.message);
    }
    if (crew->message.kind != POP_CREW_READY || crew->message.size < sizeof(uint64_t)) {
        pop_seat_vacate(seat, NULL);
        return pop_crew_pass_refusal(crew, error);
    }
    seat->state = POP_SEAT_IDLE;
    return POP_OK;
}

static pop_status make_setup(pop_crew *crew, pop_error *error) {
    json_t *fingerprint;
    pop_status status =
        pop_fingerprint_take(crew->study, crew->options.model_text, &fingerprint, error);
    if (status)
        return status;
    crew->stamp = pop_fingerprint_stamp(fingerprint, crew->study);
    json_t *setup = json_pack("{ss so si si}", "plan", pop_study_json(crew->study), "fingerprint",
                              fingerprint, "device", (int)crew->options.device, "device_number",
                              (int)crew->options.device_number);
    char *text = pop_json_print(setup, JSON_COMPACT);
    bool fits = text && pop_bytes_extend(&crew->setup, sizeof(uint64_t)) &&
                pop_bytes_append(&crew->setup, text, strlen(text));
    json_decref(setup);
    free(text);
    return fits ? POP_OK : pop_error_no_memory(error);
}

static void fill_in_defaults(pop_crew *crew) {
    pop_crew_options *options = &crew->options;
    if (!options->cores)
        options->cores = pop_cores_available();
    if (!options->workers)
        options->workers = options->device == POP_DEVICE_CPU ? options->cores : 1;
    if (!options->worker_command)
        options->workers = 1;
    if (!options->memory)
        options->memory = pop_memory_available();
    if (!(options->hang_seconds > 0))
        options->hang_seconds = crew->outline->time_limit > 0 ? (double)INFINITY : HANG_SECONDS;
}

static pop_status start_here(pop_crew *crew, pop_error *error) {
    crew->hand = (pop_hand){.study = crew->study,
                            .device = crew->options.device,
                            .device_number = crew->options.device_number,
                            .beat = goes_on,
                            .context = crew};
    pop_scenario_use_threads(crew->outline->scenario, crew->options.cores);
    pop_status status = pop_scenario_read(crew->outline->scenario, error);
    crew->report = strdup(pop_scenario_report(crew->outline->scenario));
    return status;
}

/* It starts alone, to show how many would fit with their inputs. */
static pop_status start_first_worker(pop_crew *crew, pop_error *error) {
    pop_seat *seat = crew->seats;
    pop_status status = pop_seat_fill(crew, seat, error);
    while (!status &&
           poll(&(struct pollfd){seat->worker.channel, POLLIN, 0}, 1, POP_FEED_PATIENCE_MS) <= 0)
        if (!pop_crew_goes_on(crew))
            status = pop_error_set(error, POP_ESTOPPED, "stopped");
    if (status || (status = pop_seat_greet(crew, seat, error)))
        return status;
    memcpy(&crew->worker_bytes, crew->message.data, sizeof crew->worker_bytes);
    crew->report = strdup(crew->message.data + sizeof crew->worker_bytes);
    uint64_t fit = crew->options.memory / (2 * crew->worker_bytes + 1);
    if (fit < crew->most)
        crew->most = fit ? (uint32_t)fit : 1;
    return POP_OK;
}

static pop_status start(pop_crew *crew, pop_error *error) {
    fill_in_defaults(crew);
    crew->most = crew->options.workers;
    crew->batch = 1;
    crew->most_batch = MOST_BATCH;
    crew->seats = calloc(crew->most, sizeof *crew->seats);
    crew->polls = calloc(crew->most, sizeof *crew->polls);
    pop_status status =
        crew->seats && crew->polls ? make_setup(crew, error) : pop_error_no_memory(error);
    if (!status)
        status = (crew->options.worker_command ? start_first_worker : start_here)(crew, error);
    crew->allowed = crew->most;
    return status || crew->report ? status : pop_error_no_memory(error);
}

pop_status pop_crew_create(const pop_study *study, const pop_crew_options *options,
                           pop_crew **result, pop_error *error) {
    *result = NULL;
    pop_crew *crew = malloc(sizeof *crew);
    if (!crew)
        return pop_error_no_memory(error);
    *crew = (pop_crew){.study = study, .outline = pop_study_describe(study), .options = *options};
    pop_status status = start(crew, error);
    if (status)
        pop_crew_free(crew);
    else
        *result = crew;
    return status;
}

void pop_crew_free(pop_crew *crew) {
    if (!crew)
        return;
    for (uint32_t i = 0; crew->seats && i < crew->most; i++) {
        pop_seat_vacate(&crew->seats[i], NULL);
        free(crew->seats[i].order.data);
    }
    pop_runner_free(crew->hand.runner);
    void *owned[] = {crew->setup.data,   crew->report,       crew->seats,
                     crew->polls,        crew->backlog.data, crew->records.data,
                     crew->results.data, crew->message.data, crew};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free(owned[i]);
}

const char *pop_crew_report(const pop_crew *crew) {
    return crew->report;
}

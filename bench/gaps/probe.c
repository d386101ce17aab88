/* Times one call of the C interface on one thread, and prints its least processor seconds, the
 * bytes that it wrote and the state hash.
 *
 *   probe OPERATION MODEL TICKS [--KEY VALUE]...
 *
 * The model first runs for TICKS. The keys are a scenario's. */
#include "clock.h"

#include <populace/checkpoint.h>
#include <populace/export.h>
#include <populace/scenario.h>
#include <populace/view.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char **entries;
    pop_model *model;
    pop_options options;
    pop_scenario *scenario;
    pop_sim *sim;
    pop_layout *layout;
    pop_snapshot *snapshot;
    pop_checkpoint *checkpoint;
    FILE *sink;
    size_t written;
    pop_error error;
} probe;

static void need(const probe *job, pop_status status) {
    if (!status)
        return;
    fprintf(stderr, "probe: %s\n", job->error.message);
    exit(1);
}

static ssize_t count_bytes(void *context, POP_UNUSED const char *bytes, size_t size) {
    ((probe *)context)->written += size;
    return (ssize_t)size;
}

static void build(probe *job) {
    pop_sim_free(job->sim);
    need(job, pop_scenario_build(job->scenario, &job->options, &job->sim, &job->error));
}

static void read_and_build(probe *job) {
    pop_sim_free(job->sim);
    job->sim = NULL;
    pop_scenario_free(job->scenario);
    need(job, pop_scenario_create(&job->scenario, &job->error));
    for (char **entry = job->entries; entry[0] && entry[1]; entry += 2)
        need(job, pop_scenario_add(job->scenario, entry[0] + strlen("--"), entry[1], &job->error));
    need(job, pop_scenario_bind(job->scenario, job->model, &job->error));
    need(job, pop_scenario_read(job->scenario, &job->error));
    build(job);
}

static void step(probe *job) {
    need(job, pop_sim_step(job->sim, 1, &job->error));
}

static void hash(probe *job) {
    uint64_t value;
    need(job, pop_sim_hash(job->sim, &value, &job->error));
}

static void copy(probe *job) {
    pop_sim *second;
    need(job, pop_sim_copy(job->sim, &second, &job->error));
    pop_sim_free(second);
}

static void reset(probe *job) {
    need(job, pop_sim_reset(job->sim, 1, &job->error));
}

static void save(probe *job) {
    void *bytes;
    size_t size;
    need(job, pop_sim_save_bytes(job->sim, &bytes, &size, &job->error));
    if (!job->checkpoint)
        need(job, pop_checkpoint_from_bytes(bytes, size, &job->checkpoint, &job->error));
    pop_checkpoint_bytes_free(bytes);
}

static void resume(probe *job) {
    if (!job->checkpoint)
        save(job);
    pop_sim *second;
    need(job, pop_sim_resume(job->model, job->checkpoint, &job->options, &second, &job->error));
    pop_sim_free(second);
}

static void agents(probe *job) {
    need(job, pop_agents_write(job->sink, job->sim, &job->error));
}

static void write_graph(probe *job, pop_network_format format) {
    pop_graph graph = {pop_model_part(job->model, POP_GRAPH_PART, 0)};
    need(job, pop_graph_write(job->sink, job->sim, graph, format, &job->error));
}

static void edges(probe *job) {
    write_graph(job, POP_EDGE_CSV);
}

static void graphml(probe *job) {
    write_graph(job, POP_GRAPHML);
}

static void history(probe *job) {
    uint64_t records;
    need(job, pop_history_write(job->sink, job->sim, &records, &job->error));
}

static void layout(probe *job) {
    if (!job->layout)
        need(job, pop_layout_create(job->sim, &job->layout, &job->error));
    need(job, pop_layout_run(job->layout, 1, &job->error));
}

static void snapshot(probe *job) {
    if (!job->snapshot)
        need(job, pop_snapshot_create(job->sim, &job->snapshot, &job->error));
    need(job, pop_snapshot_refresh(job->snapshot, NULL, &job->error));
}

static const struct {
    const char *name;
    void (*run)(probe *job);
} operations[] = {{"read", read_and_build}, {"build", build},      {"step", step},
                  {"hash", hash},           {"copy", copy},        {"reset", reset},
                  {"save", save},           {"resume", resume},    {"agents", agents},
                  {"edges", edges},         {"graphml", graphml},  {"history", history},
                  {"layout", layout},       {"snapshot", snapshot}};

int main(int count, char **words) {
    void (*run)(probe *) = NULL;
    for (size_t i = 0; count >= 4 && i < sizeof operations / sizeof *operations; i++)
        if (strcmp(words[1], operations[i].name) == 0)
            run = operations[i].run;
    if (!run) {
        fputs("usage: probe OPERATION MODEL TICKS [--KEY VALUE]...\n", stderr);
        return 2;
    }
    probe job = {.entries = words + 4, .options = pop_options_default()};
    job.options.threads = 1;
    job.sink = fopencookie(&job, "w", (cookie_io_functions_t){.write = count_bytes});
    need(&job, pop_model_open(words[2], NULL, &job.model, &job.error));
    read_and_build(&job);
    need(&job, pop_sim_step(job.sim, strtoull(words[3], NULL, 10), &job.error));
    uint64_t state;
    need(&job, pop_sim_hash(job.sim, &state, &job.error));
    stopwatch watch = {0};
    while (stopwatch_again(&watch)) {
        job.written = 0;
        run(&job);
        fflush(job.sink);
    }
    printf("%.9f %zu %016" PRIx64 "\n", watch.least, job.written, state);
    return 0;
}

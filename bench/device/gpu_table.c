/* Checks every shipped model's hash on the GPU, then times the cases below and checks theirs. */
#include "base/parallel.h"
#include "device/device.h"
#include "engine/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, WARM_UP = 2, MOST_SETTINGS = 4 };

typedef struct {
    const char *model, *work;
    pop_setting settings[MOST_SETTINGS];
    uint64_t ticks;
    double target_ms;
    double least_bytes; /**< the state that a tick must read, and write, once */
} gpu_case;

// clang-format off
static const gpu_case cases[] = {
    {"boids", "1M", {{"num_agents", "1e6"}, {"world_width", "4472"}, {"world_height", "4472"}},
     100, 5, 2 * 16e6},
    {"sir", "4096²", {{"grid_width", "4096"}, {"grid_height", "4096"}},
     100, 0.1, 2.0 * 4096 * 4096},
    {"game_of_life", "16384²", {{"grid_width", "16384"}, {"grid_height", "16384"}},
     1000, 16384.0 * 16384 / 8e9, 2.0 * 16384 * 16384 / 8},
    {"ants", "200k", {{"num_agents", "2e5"}, {"world_width", "2000"}, {"world_height", "2000"}},
     200, 0.05, 2 * 10 * 2e5},
    {"virus_network", "10M", {{"num_agents", "1e7"}, {"initial_outbreak_size", "1e5"}},
     300, 0.5, 7e7},
    {"grid_epidemic", "10M on 1000²",
     {{"num_agents", "1e7"}, {"grid_width", "1000"}, {"grid_height", "1000"}}, 60, 1, 2 * 6e7},
};
// clang-format on

typedef struct {
    pop_device_kind device;
    char **models;
    int model_count;
    pop_error error;
} session;

static void expect(const session *run, pop_status status) {
    if (status) {
        fprintf(stderr, "bench/gpu: %s\n", run->error.message);
        exit(1);
    }
}

static bool is_chosen(const session *run, const char *model) {
    bool chosen = run->model_count == 0;
    for (int i = 0; i < run->model_count; i++)
        chosen |= strcmp(run->models[i], model) == 0;
    return chosen;
}

static pop_sim *build(session *run, const pop_model *model, const gpu_case *work,
                      pop_device_kind device) {
    pop_options options = pop_options_default();
    options.device = device;
    options.settings = work->settings;
    while (options.setting_count < MOST_SETTINGS && work->settings[options.setting_count].id)
        options.setting_count++;
    pop_sim *sim;
    expect(run, pop_sim_create(model, &options, &sim, &run->error));
    return sim;
}

/* Seconds for the ticks after the warm-up, in which programs are built and lanes uploaded. */
static double time_ticks(session *run, pop_sim *sim, uint64_t ticks) {
    expect(run, pop_sim_step(sim, WARM_UP, &run->error));
    pop_sim_take_device_usage(sim);
    double start = pop_seconds();
    expect(run, pop_sim_step(sim, ticks, &run->error));
    return pop_seconds() - start;
}

static bool same_hash(session *run, pop_sim *a, pop_sim *b) {
    uint64_t hashes[2];
    expect(run, pop_sim_hash(a, &hashes[0], &run->error));
    expect(run, pop_sim_hash(b, &hashes[1], &run->error));
    return hashes[0] == hashes[1];
}

/* Bytes read and written a second by a large copy on the device. */
static double measure_bandwidth(session *run, pop_sim *sim) {
    const size_t bytes = (size_t)1 << 28;
    const int copies = 20;
    pop_region region = {0};
    uint64_t address = pop_device_reserve(sim, &region, 2 * bytes), unused;
    double start = 0;
    for (int i = 0; i <= copies; i++) {
        pop_device_copy(sim, address + bytes, address, bytes);
        if (i == 0 || i == copies)
            pop_device_download(sim, &unused, address, sizeof unused);
        start = i ? start : pop_seconds();
    }
    expect(run, pop_sim_status(sim, &run->error));
    return 2.0 * (double)bytes * copies / (pop_seconds() - start);
}

static bool check_model(session *run, const char *id, double *bandwidth) {
    pop_model *model;
    expect(run, pop_model_open_shipped(id, POP_ISA_BEST, &model, &run->error));
    const gpu_case defaults = {0};
    pop_sim *cpu = build(run, model, &defaults, POP_DEVICE_CPU),
            *gpu = build(run, model, &defaults, run->device);
    time_ticks(run, cpu, 40);
    time_ticks(run, gpu, 40);
    bool same = same_hash(run, cpu, gpu);
    if (*bandwidth == 0) {
        *bandwidth = measure_bandwidth(run, gpu);
        printf("%s, driver %s; a copy moves %.0f GB/s. The CPU has %u threads.\n\n",
               pop_sim_device(gpu)->name, pop_sim_device(gpu)->driver, *bandwidth / 1e9,
               pop_sim_threads(cpu));
    }
    printf("%-20s %s\n", id, same ? "same hash" : "ANOTHER HASH");
    pop_sim_free(cpu);
    pop_sim_free(gpu);
    pop_model_close(model);
    return same;
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void describe_phases(session *run, pop_sim *gpu, const gpu_case *work, FILE *out) {
    gpu->options.time_phases = true;
    expect(run, pop_sim_reset(gpu, pop_sim_seed(gpu), &run->error));
    time_ticks(run, gpu, work->ticks);
    pop_device_usage usage = pop_sim_take_device_usage(gpu);
    double ticks = (double)work->ticks;
    fprintf(out, "%s, a tick: %.0f bytes copied, %.2f waits", work->model,
            (double)(usage.bytes_to_device + usage.bytes_from_device) / ticks,
            (double)usage.waits / ticks);
    for (uint32_t i = 0; i < usage.phase_count; i++)
        fprintf(out, "; %s %.0f us", usage.phases[i].name, 1e6 * usage.phases[i].seconds / ticks);
    fputs("\n", out);
}

static bool time_case(session *run, const gpu_case *work, double bandwidth, FILE *phases) {
    pop_model *model;
    expect(run, pop_model_open_shipped(work->model, POP_ISA_BEST, &model, &run->error));
    pop_sim *cpu = build(run, model, work, POP_DEVICE_CPU),
            *gpu = build(run, model, work, run->device);
    double seconds[ROUNDS], ticks = (double)work->ticks;
    for (int round = 0; round < ROUNDS; round++) {
        if (round)
            expect(run, pop_sim_reset(gpu, pop_sim_seed(gpu), &run->error));
        seconds[round] = time_ticks(run, gpu, work->ticks);
    }
    qsort(seconds, ROUNDS, sizeof *seconds, compare_seconds);
    double gpu_ms = 1e3 * seconds[ROUNDS / 2] / ticks,
           cpu_ms = 1e3 * time_ticks(run, cpu, work->ticks) / ticks;
    bool same = same_hash(run, cpu, gpu);
    printf("| `%s`, %s | %.0f | %.3g | %.3g | %s | %.1f%% | %.3g | %s |\n", work->model, work->work,
           ticks, gpu_ms, work->target_ms, gpu_ms <= work->target_ms ? "met" : "missed",
           1e5 * work->least_bytes / gpu_ms / bandwidth, cpu_ms, same ? "same" : "DIFFERENT");
    describe_phases(run, gpu, work, phases);
    pop_sim_free(cpu);
    pop_sim_free(gpu);
    pop_model_close(model);
    return same;
}

int main(int argc, char **argv) {
    int skipped = argc > 1 && strcmp(argv[1], "--any-device") == 0 ? 2 : 1;
    session run = {
        skipped == 2 ? POP_DEVICE_OPENCL : POP_DEVICE_GPU, argv + skipped, argc - skipped, {0}};
    char *phases = NULL;
    size_t size;
    FILE *later = open_memstream(&phases, &size);
    if (!later)
        return 1;
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool same = true;
    double bandwidth = 0;
    for (size_t i = 0; pop_shipped_id(i); i++)
        if (is_chosen(&run, pop_shipped_id(i)))
            same &= check_model(&run, pop_shipped_id(i), &bandwidth);
    puts("\n| Work | Ticks | ms a tick | Target | | Share of bandwidth | CPU, ms a tick | Hash |\n"
         "|---|---|---|---|---|---|---|---|");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (is_chosen(&run, cases[i].model))
            same &= time_case(&run, &cases[i], bandwidth, later);
    fclose(later);
    printf("\nPhases, each with a wait of its own:\n%s", phases);
    free(phases);
    return !same;
}

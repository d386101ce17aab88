/* What the simulation's thread tells the server: every sample, and the run's state and speed. */
#include "app/work.h"

#include "base/parallel.h"

#include <string.h>

/* The weight that earlier measurements keep at each report. */
#define MEMORY 0.8

static size_t row_bytes(const pop_work *work) {
    return ((size_t)pop_model_column_count(work->model) + 1) * sizeof(double);
}

pop_status pop_work_prepare_samples(pop_work *work, pop_error *error) {
    return pop_tray_create(&work->tray, row_bytes(work), error);
}

static void flush_samples(pop_work *work) {
    struct pop_tray_file *waiting = work->tray.file;
    if (waiting->size)
        pop_desk_send(&work->desk, POP_APP_SAMPLES, waiting->rows, waiting->size);
    waiting->size = 0;
}

pop_status pop_work_sample(pop_work *work, pop_error *error) {
    pop_status status = pop_schedule_measure(&work->schedule, error);
    if (status)
        return status;
    struct pop_tray_file *waiting = work->tray.file;
    size_t size = waiting->size;
    double *row = waiting->rows + size / sizeof *row;
    row[0] = (double)pop_tick(work->sim);
    memcpy(row + 1, work->schedule.columns, row_bytes(work) - sizeof *row);
    atomic_store_explicit(&waiting->size, size += row_bytes(work), memory_order_release);
    if (size == work->tray.room)
        flush_samples(work);
    work->unreported = work->unpainted = true;
    return POP_OK;
}

void pop_work_note_phases(pop_work *work) {
    pop_meter *meter = &work->meter;
    const pop_phase_time *phases;
    uint32_t count = pop_sim_take_phase_times(work->sim, &phases);
    if (work->sim->device) {
        pop_device_usage usage = pop_sim_take_device_usage(work->sim);
        phases = usage.phases;
        count = usage.phase_count;
    }
    for (const pop_phase_time *phase = phases; count--; phase++) {
        uint32_t i = 0;
        while (i < meter->phase_count && meter->phases[i].name != phase->name)
            i++;
        if (i == POP_MAX_TIMED_PHASES)
            continue;
        meter->phase_count += i == meter->phase_count;
        meter->phases[i].name = phase->name;
        meter->phases[i].seconds += phase->seconds;
    }
    meter->timed_ticks++;
    pop_sim_time_phases(work->sim, false);
}

static json_t *read_phases(pop_meter *meter) {
    json_t *phases = json_array();
    /* A run at rest keeps what it last measured. */
    double kept = meter->timed_ticks > 1 ? MEMORY : 1;
    for (pop_phase_time *phase = meter->phases; phase < meter->phases + meter->phase_count;
         phase++) {
        phases = pop_json_append(phases, json_pack("{so sf}", "name", pop_json_text(phase->name),
                                                   "seconds", phase->seconds / meter->timed_ticks));
        phase->seconds *= kept;
    }
    meter->timed_ticks *= kept;
    return phases;
}

static double read_rate(pop_meter *meter, uint64_t tick) {
    double now = pop_seconds();
    meter->ticks = MEMORY * meter->ticks + (double)(tick - meter->read_tick);
    meter->seconds = MEMORY * meter->seconds + now - meter->read_at;
    meter->read_tick = tick;
    meter->read_at = now;
    return meter->ticks / meter->seconds;
}

static json_t *read_status(pop_work *work) {
    const pop_sim *sim = work->sim;
    // clang-format off
    return json_pack("{ss sI so so so sI sI so so}",
        "type", "status",
        "tick", (json_int_t)pop_tick(sim),
        "columns", pop_json_numbers(work->schedule.columns, pop_model_column_count(work->model)),
        "ticksPerSecond", pop_json_number(work->playing ? read_rate(&work->meter, pop_tick(sim)) : 0),
        "population", pop_json_count(pop_sim_population(sim)),
        "heapBytes", (json_int_t)pop_sim_heap_bytes(sim),
        "threads", (json_int_t)pop_sim_threads(sim),
        "deviceName", pop_sim_device(sim) ? pop_json_text(pop_sim_device(sim)->name) : json_null(),
        "phases", read_phases(&work->meter));
    // clang-format on
}

pop_status pop_work_report(pop_work *work, pop_error *error) {
    bool hashes = !work->playing || work->wants_replay;
    uint64_t hash = 0;
    pop_status status = hashes ? pop_sim_hash(work->sim, &hash, error) : POP_OK;
    if (status)
        return status;
    flush_samples(work);
    // clang-format off
    pop_desk_send_json(&work->desk, POP_APP_REPORT, json_pack("{so sb so so so so}",
        "status", read_status(work),
        "playing", work->playing,
        "until", work->playing && work->until != UINT64_MAX ? pop_json_count(work->until) : json_null(),
        "params", work->params_changed ? pop_json_params(work->sim) : json_null(),
        "hash", hashes ? pop_json_hash(hash) : json_null(),
        "stopped", work->stopped ? pop_json_text(work->plan.stop_when) : json_null()));
    // clang-format on
    work->unreported = work->params_changed = work->wants_replay = work->stopped = false;
    return POP_OK;
}

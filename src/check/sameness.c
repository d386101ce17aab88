/* Ways of running the scenario that must not change a bit of it. */
#include "check/checks.h"

#include "base/error.h"
#include "device/opencl.h"
#include "engine/model.h"

#include <populace/checkpoint.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define UNDECLARED_STATE                                                                        \
    "Some state is not declared. Move any static or file-level variable into a GLOBAL, a lane " \
    "or a list."

static pop_trial_run compared(const pop_trial *trial, pop_finding *finding, const char *variation,
                              const char *advice) {
    return (pop_trial_run){trial, finding, .expected = trial->hashes, .variation = variation,
                           .advice = advice};
}

void pop_check_repeat(const pop_trial *trial, pop_finding *finding) {
    pop_trial_run run = compared(trial, finding, "in a second process",
                                 "Look for a clock, a process id, a file or an unset variable.");
    if (pop_trial_whole(&run, NULL, NULL))
        pop_finding_set(finding, POP_PASSED, "the same in a second process");
}

void pop_check_reset(const pop_trial *trial, pop_finding *finding) {
    pop_error cause;
    pop_options other = trial->options.run;
    other.seed++;
    pop_trial_run first = {trial, finding, .variation = "with the next seed"};
    pop_trial_run run = compared(trial, finding, "after a reset", UNDECLARED_STATE);
    if (!pop_trial_whole(&first, NULL, &other))
        return;
    run.sim = first.sim;
    if (pop_trial_expect_ok(&run, pop_sim_reset(run.sim, trial->options.run.seed, &cause),
                            &cause) &&
        pop_trial_visit(&run) && pop_trial_continue(&run, trial->options.steps))
        pop_finding_set(finding, POP_PASSED, "a reset run equals a fresh one");
}

/* The original goes on first, so that any state that the two share has moved on. */
void pop_check_copy(const pop_trial *trial, pop_finding *finding) {
    pop_error cause;
    uint64_t steps = trial->options.steps;
    pop_trial_run run = compared(trial, finding, "in a run that was copied", UNDECLARED_STATE);
    pop_trial_run copy = compared(trial, finding, "in a copy made midway", UNDECLARED_STATE);
    if (pop_trial_begin(&run, NULL, NULL) && pop_trial_continue(&run, steps / 2) &&
        pop_trial_expect_ok(&copy, pop_sim_copy(run.sim, &copy.sim, &cause), &cause) &&
        pop_trial_continue(&run, steps) && pop_trial_continue(&copy, steps))
        pop_finding_set(finding, POP_PASSED, "a copy made at tick %" PRIu64 " continues the same",
                        steps / 2);
}

static pop_status expect_same_statistics(pop_sim *a, pop_sim *b, pop_error *error) {
    uint32_t count = pop_model_column_count(pop_sim_model(a));
    double *columns = calloc(2 * (size_t)count + 1, sizeof *columns);
    pop_status status = columns ? pop_sim_stats(a, columns, error) : pop_error_no_memory(error);
    if (!status)
        status = pop_sim_stats(b, columns + count, error);
    for (uint32_t i = 0; i < count && !status; i++)
        if (columns[i] != columns[count + i] && !(isnan(columns[i]) && isnan(columns[count + i])))
            status = pop_error_set(error, POP_EMODEL, "the statistic %s differs",
                                   pop_model_column_name(pop_sim_model(a), i));
    free(columns);
    return status;
}

/* Makes `resumed` go on from a checkpoint of `saved`, without the data that it was given. */
static bool resume_from(pop_trial_run *resumed, pop_sim *saved, pop_options machine) {
    pop_options options = {.threads = machine.threads,
                           .device = machine.device,
                           .device_number = machine.device_number};
    pop_error cause;
    pop_checkpoint *checkpoint;
    void *bytes;
    size_t size;
    pop_status status = pop_sim_save_bytes(saved, &bytes, &size, &cause);
    if (!status && !(status = pop_checkpoint_from_bytes(bytes, size, &checkpoint, &cause)) &&
        !(status =
              pop_sim_resume(pop_sim_model(saved), checkpoint, &options, &resumed->sim, &cause)))
        status = expect_same_statistics(saved, resumed->sim, &cause);
    pop_checkpoint_bytes_free(bytes);
    return pop_trial_expect_ok(resumed, status, &cause);
}

void pop_check_resume(const pop_trial *trial, pop_finding *finding) {
    uint64_t steps = trial->options.steps;
    pop_trial_run run = compared(trial, finding, "in a run that was saved", UNDECLARED_STATE);
    pop_trial_run resumed = compared(trial, finding, "in a resumed run", UNDECLARED_STATE);
    if (pop_trial_begin(&run, NULL, NULL) && pop_trial_continue(&run, steps / 2) &&
        resume_from(&resumed, run.sim, trial->options.run) && pop_trial_continue(&run, steps) &&
        pop_trial_continue(&resumed, steps))
        pop_finding_set(finding, POP_PASSED, "a run saved at tick %" PRIu64 " resumes the same",
                        steps / 2);
}

void pop_check_sampling(const pop_trial *trial, pop_finding *finding) {
    pop_trial_run run = compared(
        trial, finding, "with statistics and views at every tick",
        "The run depends on something that POP_STATS or POP_PREPARE_VIEW changes: a VIEW lane or "
        "a static variable.");
    run.observe = pop_trial_sample;
    if (pop_trial_whole(&run, NULL, NULL))
        pop_finding_set(finding, POP_PASSED, "the same with statistics and views at every tick");
}

/* Each value stays one that the lane could have held: a real is mixed with the next row's. */
static void disturb(pop_lane lane, pop_borrowed rows) {
    for (uint32_t row = 0; row < rows.count; row++) {
        if (lane.type == POP_F32) {
            float *values = rows.values, next = values[(row + 1) % rows.count];
            float mixed = next == values[row] ? next / 2 + 0.25f : values[row] / 2 + next / 2;
            values[row] = mixed == mixed ? mixed : 0;
        } else {
            int64_t value = pop__load(rows.values, lane.type, row);
            pop__store(rows.values, pop_type_size(lane.type), row,
                       lane.state_count ? (value + 1) % lane.state_count : value ^ 1);
        }
    }
}

/* Counts the VIEW lanes, and disturbs them unless `sim` is NULL. */
static uint32_t disturb_lanes(const pop_model *model, pop_sim *sim) {
    uint32_t count = 0;
    for (uint32_t part = 0; part < model->def.part_count; part++)
        for (uint32_t index = 0; index < model->def.parts[part]->lane_count; index++) {
            if (model->def.parts[part]->lanes[index].kind != POP_VIEW)
                continue;
            count++;
            pop_lane lane = pop_model_lane(model, part, index);
            if (sim) {
                disturb(lane, pop_borrow(sim, lane, true));
                pop_release(sim, lane);
            }
        }
    return count;
}

static pop_status disturb_views(pop_sim *sim, pop_error *error) {
    disturb_lanes(pop_sim_model(sim), sim);
    return pop_sim_status(sim, error);
}

void pop_check_views(const pop_trial *trial, pop_finding *finding) {
    pop_trial_run run = compared(trial, finding, "with VIEW lanes changed between ticks",
                                 "A step or an action reads a VIEW lane, which a layout or a "
                                 "viewer may change. Declare that lane PLAIN.");
    run.observe = disturb_views;
    if (disturb_lanes(trial->model, NULL) == 0)
        pop_finding_set(finding, POP_SKIPPED, "it has no VIEW lanes");
    else if (pop_trial_whole(&run, NULL, NULL))
        pop_finding_set(finding, POP_PASSED, "the same with VIEW lanes changed between ticks");
}

void pop_check_skipping(const pop_trial *trial, pop_finding *finding) {
    pop_options options = trial->options.run;
    options.plain = true;
    pop_trial_run run = compared(trial, finding, "with idle skipping off",
                                 "A WHERE may depend only on `me` and `p`, and a kernel may change "
                                 "only `me`.");
    if (pop_trial_whole(&run, NULL, &options))
        pop_finding_set(finding, POP_PASSED, "the same with idle skipping off");
}

void pop_check_device(const pop_trial *trial, pop_finding *finding) {
    pop_options options = trial->options.run;
    options.device = options.device ? options.device : POP_DEVICE_OPENCL;
    pop_opencl cl;
    pop_found_device device;
    pop_error why;
    if (pop_opencl_choose(&cl, options.device, options.device_number, &device, &why)) {
        pop_finding_set(finding, trial->options.run.device ? POP_FAILED : POP_SKIPPED, "%s",
                        why.message);
        return;
    }
    pop_trial_run run = compared(trial, finding, "on a device",
                                 "A kernel may use only the maths of kernel.h, and may not depend "
                                 "on POP_HOST or on what C leaves undefined.");
    run.observe = pop_trial_sample;
    pop_trial_run home = compared(trial, finding, "resumed from a device", UNDECLARED_STATE);
    pop_trial_run back = compared(trial, finding, "resumed on a device", UNDECLARED_STATE);
    uint64_t steps = trial->options.steps;
    if (pop_trial_begin(&run, NULL, &options) && pop_trial_continue(&run, steps / 2) &&
        resume_from(&home, run.sim, (pop_options){.threads = options.threads}) &&
        pop_trial_continue(&run, steps) && pop_trial_continue(&home, steps - steps / 8) &&
        resume_from(&back, home.sim, options) && pop_trial_continue(&back, steps))
        pop_finding_set(finding, POP_PASSED,
                        "the same on %s, also when saved there and resumed here", device.info.name);
}

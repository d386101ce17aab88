/* Whether the seed matters. */
#include "check/checks.h"

#include "store/state.h"

#include <stdlib.h>
#include <string.h>

enum { OTHER_SEEDS = 4 };

static bool has_draws(const pop_sim *sim) {
    for (uint32_t part = 0; part < sim->part_count; part++)
        if (pop_sim_part(sim, part)->kernel.draw_count || sim->streams[part])
            return true;
    return false;
}

/* For two runs with one state hash, which can differ only in their VIEW lanes. */
static bool views_differ(pop_sim *a, pop_sim *b) {
    bool differ = false;
    for (uint32_t part = 0; part < a->part_count; part++)
        for (uint32_t index = 0; index < pop_sim_part(a, part)->lane_count; index++) {
            if (pop_sim_part(a, part)->lanes[index].kind != POP_VIEW)
                continue;
            pop_lane lane = pop_model_lane(a->model, part, index);
            pop_borrowed first = pop_borrow(a, lane, false), second = pop_borrow(b, lane, false);
            differ |= first.count && first.count == second.count &&
                      memcmp(first.values, second.values,
                             (size_t)first.count * pop_type_size(lane.type)) != 0;
            pop_release(a, lane);
            pop_release(b, lane);
        }
    return differ;
}

static void explain_sameness(const pop_trial *trial, pop_sim *a, pop_sim *b, pop_finding *finding) {
    const char *excuse = NULL;
    pop_sim_prepare_view(a, NULL);
    pop_sim_prepare_view(b, NULL);
    if (!has_draws(a))
        excuse = "it makes no draws";
    else if (views_differ(a, b))
        excuse = "its draws reach only VIEW lanes";
    else if (trial->options.run.setting_count || trial->options.run.network)
        excuse = "these settings may leave nothing to chance";
    if (excuse)
        pop_finding_set(finding, POP_NOTED, "every seed gives the same run: %s", excuse);
    else
        pop_finding_set(finding, POP_FAILED,
                        "it has draws, yet %d seeds give the same run\nLook for a chance that is "
                        "always 0 or 1, a draw that is never used, or a kernel that never runs.",
                        OTHER_SEEDS + 1);
}

void pop_check_seeds(const pop_trial *trial, pop_finding *finding) {
    size_t bytes = (trial->options.steps + 1) * sizeof(uint64_t);
    uint64_t *hashes = malloc(bytes);
    pop_trial_run runs[2] = {{trial, finding, .record = hashes, .variation = "with another seed"}};
    runs[1] = runs[0];
    pop_options options = trial->options.run;
    bool same = hashes != NULL;
    if (!hashes)
        pop_finding_no_memory(finding);
    for (int i = 0; same && i < OTHER_SEEDS; i++) {
        options.seed++;
        same = pop_trial_whole(&runs[i % 2], NULL, &options) &&
               (memcmp(hashes, trial->hashes, bytes) == 0 ||
                pop_finding_set(finding, POP_PASSED, "another seed gives another run"));
    }
    if (same)
        explain_sameness(trial, runs[0].sim, runs[1].sim, finding);
    free(hashes);
}

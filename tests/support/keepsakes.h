/* Runs of the model keepsake that have every part of a checkpoint. */
#ifndef POP_TESTS_KEEPSAKES_H
#define POP_TESTS_KEEPSAKES_H

#include "../models/keepsake.c" // NOLINT(bugprone-suspicious-include)

#include <populace/populace.h>

typedef enum { GENERATED, GIVEN, TIMED, KEEPSAKE_KINDS } keepsake_kind;

static const pop_event keepsake_events[] = {{3, "beta", "0.9", NULL},
                                            {0, "stir", NULL, "tick >= 2"},
                                            {7, "stir", NULL, NULL},
                                            {9, "directed", "true", NULL},
                                            {12, "directed", "false", NULL}};

enum { KEEPSAKE_TICK = 7 };

static inline pop_status keepsake_run(pop_sim *sim, uint64_t until, pop_error *error) {
    pop_plan plan = {.until = until, .events = keepsake_events, .event_count = 5};
    return pop_sim_run(sim, &plan, NULL, error);
}

static inline pop_options keepsake_options(const pop_model *model, keepsake_kind kind) {
    static char *names[] = {"Ann", "=Bo", "Çé", "d,e", "f", "g", "h", "i"}, *labels[] = {"x", "y"};
    static uint32_t sources[] = {0, 1, 2, 3, 4, 5, 6, 0}, targets[] = {1, 2, 3, 4, 5, 6, 7, 4};
    static bool mutual[] = {1, 0, 1, 1, 0, 1, 1, 1}, missing[8] = {[2] = true};
    static const bool is_nodata[35] = {[3] = true};
    static const uint8_t groups[] = {0, 1, 1, 0, 1, 0, 0, 1};
    static const float weights[] = {.1f, .2f, .3f, .4f, .5f, .6f, .7f, .8f, .9f, 1};
    static uint32_t ticks[] = {0, 0, 1, 3, 3, 4}, edges[] = {0, 7, 2, 3, 5, 6};
    static const pop_map map = {7,
                                5,
                                100,
                                200,
                                10,
                                20,
                                .has_nodata = true,
                                .nodata = -9,
                                .is_nodata = is_nodata,
                                .projection = "LOCAL_CS[]"};
    static const pop_timeline timeline = {6, ticks, edges, (float *)weights, 5, true, 60};
    static const pop_network networks[] = {
        [GIVEN] = {8, 8, sources, targets, mutual, .names = names},
        [TIMED] = {8, 8, sources, targets, NULL, .names = names, .timeline = &timeline}};
    static pop_given_lane lanes[2];
    lanes[0] = (pop_given_lane){.count = 8, .values = groups, .labels = labels, .label_count = 2};
    lanes[1] = (pop_given_lane){.count = 8,
                                .values = weights,
                                .missing = missing,
                                .forward = weights + 1,
                                .backward = weights + 2};
    pop_model_find_lane(model, "person", "group", &lanes[0].lane, NULL);
    pop_model_find_lane(model, "ties", "weight", &lanes[1].lane, NULL);
    pop_options options = {.seed = 0xFEDCBA9876543210, .threads = 1};
    options.network = kind == GENERATED ? NULL : &networks[kind];
    options.map = kind == GIVEN ? &map : NULL;
    options.given_lanes = lanes;
    options.given_lane_count = kind == GIVEN ? 2 : 0;
    return options;
}

#endif

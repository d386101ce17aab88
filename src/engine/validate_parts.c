/* What the engine takes for granted about tables, kernels and a model's other parts. */
#include "engine/review.h"
#include "store/lanes.h"

#include <populace/kernel/around.h>
#include <populace/kernel/pair_group.h>

#include <math.h>

enum { MOST_BINS = 100000 };

static bool is_part(const pop_model_def *def, uint32_t part, pop_part_kind kind) {
    return part < def->part_count && def->parts[part]->kind == kind;
}

static void review_states(review *check, const pop_state_def *states, uint32_t count) {
    for (uint32_t i = 0, rgba; i < count && require_id(check, "state", states[i].name); i++) {
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "state", states[i].name, states[j].name);
        require(check, pop_color_parse(states[i].color, &rgba), "state", states[i].name,
                "needs a colour such as \"#E43748\" or \"#E4374880\"");
    }
}

static void review_table(review *check, uint32_t index) {
    const pop_part *part = check->def->parts[index];
    const char *noun = pop_part_noun(part->kind);
    bool is_cohorts = part->kind == POP_COHORTS_PART;
    uint32_t ends = part->kind == POP_GRAPH_PART ? 2 : is_cohorts;
    uint64_t lanes = (uint64_t)part->lane_count + part->working_lane_count;
    require(check, part->lane_count >= ends && lanes <= POP_MAX_LANES, noun, part->id,
            "has too many lanes, or lacks its ends or its count");
    if (!require_array(check, part->lanes, lanes, noun, part->id))
        return;
    if (part->kind == POP_GRAPH_PART)
        require(check, is_part(check->def, part->owner, POP_POPULATION_PART), noun, part->id,
                "must join a population");
    for (uint32_t i = 0; i < lanes && require_id(check, "lane", part->lanes[i].id); i++) {
        const pop_lane_def *lane = &part->lanes[i];
        int64_t bits;
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "lane", lane->id, part->lanes[j].id);
        require(check,
                lane->type < POP_F64 && lane->kind <= POP_END &&
                    (lane->kind == POP_END) == (i < ends) &&
                    (i < part->lane_count || lane->kind == POP_VIEW) &&
                    (i >= ends || lane->type == (is_cohorts ? POP_I64 : POP_U32)) &&
                    (!lane->state_count || (lane->type == POP_U8 && lane->state_count <= 256)),
                "lane", lane->id, "has a type or kind that it cannot have");
        require(check, pop_lane_encode(pop_lane_handle(check->def, index, i), lane->initial, &bits),
                "lane", lane->id, "cannot hold its initial value");
        require(check, is_cohorts || !lane->scratch, "lane", lane->id,
                "is SCRATCH, which only cohorts have; declare it PLAIN");
        if (lane->refers)
            require(check,
                    lane->type == POP_I64 && lane->initial == 0 &&
                        pop_lane_target(check->def, lane) != POP_NONE,
                    "lane", lane->id, "must refer to a population that the model declares");
        if (lane->place)
            require(check,
                    lane->type == POP_U32 &&
                        (is_part(check->def, lane->place - 1, POP_GRID_PART) ||
                         is_part(check->def, lane->place - 1, POP_POPULATION_PART)),
                    "lane", lane->id, "must hold a cell of a grid or a node of a population");
        if (require_array(check, lane->states, lane->state_count, "lane", lane->id))
            review_states(check, lane->states, lane->state_count);
    }
}

static void review_around(review *check, const pop_part *part) {
    uint32_t index = part->kernel.around.grid, lanes = part->kernel.around.lanes;
    const pop_part *grid =
        is_part(check->def, index, POP_GRID_PART) ? check->def->parts[index] : NULL;
    require(check, grid && __builtin_popcount(lanes) <= POP_MAX_AROUND, "kernel", part->id,
            "needs a grid and at most 8 of its lanes in AROUND");
    for (; grid && grid->lanes && lanes; lanes &= lanes - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        require(check, lane < grid->lane_count && pop_type_size(grid->lanes[lane].type) <= 4,
                "kernel", part->id, "can have only lanes of up to 32 bits in AROUND");
        if (lane < grid->lane_count && index == part->kernel.table)
            require(check, grid->lanes[lane].kind == POP_DUAL, "kernel", part->id,
                    "runs on the grid that it reads, so declare the lanes of its AROUND DUAL");
    }
}

static bool is_sound_pair_kernel(const pop_model_def *def, const pop_kernel_def *kernel) {
    const pop_pair_def *pairs = kernel->pairs;
    return is_part(def, kernel->table, POP_POPULATION_PART) &&
           is_part(def, pairs->others, POP_POPULATION_PART) && pairs->sum_count <= POP_MAX_SUMS &&
           pairs->radius && pairs->meet_directly && pairs->meet_around && pairs->finish;
}

static void review_kernel(review *check, const pop_part *part) {
    const pop_kernel_def *kernel = &part->kernel;
    require(check, !kernel->pairs || is_sound_pair_kernel(check->def, kernel), "pair kernel",
            part->id, "needs two populations, its functions and at most 31 sums");
    require(check,
            kernel->table < check->def->part_count &&
                pop_part_has_rows(check->def->parts[kernel->table]) &&
                (kernel->pairs || (kernel->run_block && kernel->run_rows)) &&
                kernel->draw_count <= POP_MAX_DRAWS,
            "kernel", part->id, "needs a table, both of its functions and at most 16 draws");
    if (kernel->around.centers)
        review_around(check, part);
    require(check, !kernel->draw_count || !is_part(check->def, kernel->table, POP_COHORTS_PART),
            "kernel", part->id,
            "would draw once for a whole cohort; set a lane of chances, and thin, split or draw");
    if (!require_array(check, kernel->draws, kernel->draw_count, "kernel", part->id))
        return;
    for (uint32_t i = 0; i < kernel->draw_count && require_id(check, "draw", kernel->draws[i]); i++)
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "draw", kernel->draws[i], kernel->draws[j]);
}

static void review_stats(review *check, const pop_part *part) {
    if (!require_array(check, part->stats, part->stat_count, "part", part->id))
        return;
    for (uint32_t i = 0; i < part->stat_count && require_id(check, "statistic", part->stats[i].id);
         i++) {
        const pop_stat_def *stat = &part->stats[i];
        require(check, stat->kind <= POP_HISTOGRAM && stat->label, "statistic", stat->id,
                "needs a kind and a label");
        require(check, strcmp(stat->id, "tick") != 0, "statistic", stat->id,
                "would hide the tick's own column");
        for (uint32_t j = 0; j < i; j++)
            require_distinct(check, "statistic", stat->id, part->stats[j].id);
        if (stat->kind == POP_HISTOGRAM)
            require(
                check,
                stat->bins >= 1 && stat->bins <= MOST_BINS && stat->low < stat->high &&
                    isfinite(stat->high - stat->low),
                "statistic", stat->id,
                "needs 1 to 100000 bins, and a finite range with its low end below its high end");
    }
}

static void review_layout(review *check, const pop_part *part) {
    pop_springs springs = part->springs;
    require(check,
            is_part(check->def, part->owner, POP_GRAPH_PART) && springs.spring >= 0 &&
                springs.length >= 0 && springs.repulsion >= 0 && springs.cutoff > 0 &&
                springs.saturation > 0,
            "part", part->id,
            "needs a graph, no negative constant, and a cutoff and saturation above 0");
}

static void review_plane(review *check, const pop_part *part) {
    uint32_t wraps = part->form & POP_TORUS, reflects = part->form & POP_REFLECTING;
    require(check, part->form == (wraps | reflects) && !(wraps & reflects / POP_REFLECT_X), "part",
            part->id, "needs one kind of edge for each axis: wrapping, reflecting or neither");
}

void pop_review_part(review *check, uint32_t index) {
    const pop_part *part = check->def->parts[index];
    const char *noun = pop_part_noun(part->kind);
    if (part->kind == POP_NO_PART || !require_id(check, noun, part->id))
        return;
    for (uint32_t i = 0; i < index; i++) {
        const pop_part *earlier = check->def->parts[i];
        bool is_single = part->kind >= POP_LAYOUT_PART && part->kind != POP_ACTION_PART;
        if (earlier->kind == part->kind || (pop_part_has_rows(earlier) && pop_part_has_rows(part)))
            require_distinct(check, noun, part->id, is_single ? part->id : earlier->id);
    }
    if (part->kind == POP_LOG_PART)
        require(check, part->lane_count, noun, part->id, "needs a field");
    if (pop_part_has_rows(part) || part->kind == POP_LOG_PART)
        review_table(check, index);
    else if (part->kind == POP_KERNEL_PART)
        review_kernel(check, part);
    else if (part->kind == POP_RULE_PART)
        require(check, part->rule, noun, part->id, "needs a function");
    else if (part->kind == POP_PLANE_PART)
        review_plane(check, part);
    else if (part->kind == POP_LAYOUT_PART)
        review_layout(check, part);
    else
        require(check,
                part->kind <= POP_VIEW_PART && part->hook &&
                    (part->label || part->kind != POP_ACTION_PART),
                noun, part->id, "needs a function and, if it is an action, a label");
    review_stats(check, part);
}

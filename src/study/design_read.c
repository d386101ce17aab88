/* A specification's blocks and baseline. */
#include "study/plan.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_BLOCKS = 256 };

const char *const pop_design_names[] = {"factorial",       "zip",    "one-at-a-time",
                                        "latin-hypercube", "random", NULL};
static const char *const block_keys[] = {"vary", "design", "samples", "points", NULL};

static pop_status refuse_beside(const pop_node *map, const char *const *keys, const char *chosen,
                                pop_error *error) {
    for (; *keys; keys++)
        if (strcmp(*keys, chosen) != 0 && pop_node_get(map, *keys))
            return pop_node_fail(pop_node_get(map, *keys), error,
                                 "%s cannot stand beside %s; remove one", *keys, chosen);
    return POP_OK;
}

static pop_status read_axes(pop_study *study, const pop_node *vary, pop_design_block *block,
                            pop_error *error) {
    pop_status status = vary ? pop_node_expect(vary, POP_NODE_MAP, error) : POP_OK;
    for (const pop_node *node = pop_node_first(vary); node && !status; node = node->next) {
        uint32_t factor;
        if ((status = pop_factor_find(study, node->key, &factor, error)))
            return pop_node_blame(node, status, error);
        pop_axis *axis = &block->axes[block->axis_count++];
        axis->factor = factor;
        status = pop_levels_read(study, &study->factors[factor], node,
                                 block->design >= POP_LATIN_HYPERCUBE, &axis->levels, error);
    }
    return status;
}

static pop_status count_points(const pop_study *study, pop_design_block *block, pop_error *error) {
    block->count = 1;
    for (pop_axis *axis = block->axes; axis < block->axes + block->axis_count; axis++) {
        const pop_factor *factor = &study->factors[axis->factor];
        uint64_t count = axis->levels.count;
        if (block->design == POP_ONE_AT_A_TIME) {
            axis->base_at = pop_levels_find(&axis->levels, factor->base);
            block->count += count - (axis->base_at < count);
        } else if (block->design == POP_FACTORIAL || block->count == 1) {
            if (__builtin_mul_overflow(block->count, count, &block->count))
                block->count = UINT64_MAX;
        } else if (count != 1 && count != block->count) {
            return pop_error_set(error, POP_EINPUT,
                                 "a zip takes lists of one length, but %s has %" PRIu64
                                 " levels and those before it have %" PRIu64,
                                 factor->name, count, block->count);
        }
    }
    return POP_OK;
}

static pop_status read_table(pop_study *study, const pop_node *map, pop_design_block *block,
                             pop_error *error) {
    const pop_node *points = pop_node_get(map, "points");
    if (refuse_beside(map, block_keys, "points", error) ||
        pop_node_expect(points, POP_NODE_TEXT, error))
        return POP_EINPUT;
    const char *path = pop_node_path(points, points->text, &study->arena);
    return path ? pop_design_table_read(study, path, block, error) : pop_error_no_memory(error);
}

static pop_status read_block(pop_study *study, const pop_node *map, pop_design_block *block,
                             pop_error *error) {
    if (pop_node_get(map, "points"))
        return read_table(study, map, block, error);
    const pop_node *vary = pop_node_get(map, "vary"), *samples = pop_node_get(map, "samples");
    uint32_t design = POP_FACTORIAL;
    if (pop_node_choice(map, "design", pop_design_names, &design, error))
        return POP_EINPUT;
    block->design = design;
    bool drawn = design >= POP_LATIN_HYPERCUBE;
    if (samples && !drawn)
        return pop_node_fail(samples, error, "samples needs the design latin-hypercube or random");
    if (drawn && (!samples || !vary))
        return pop_node_fail(pop_node_get(map, "design"), error,
                             "the design %s needs something to vary, and a number of samples",
                             pop_design_names[design]);
    pop_status status = read_axes(study, vary, block, error);
    if (status)
        return status;
    return drawn ? pop_node_count(map, "samples", 1, POP_MAX_STUDY_RUNS, &block->count, error)
                 : pop_node_blame(vary, count_points(study, block, error), error);
}

static pop_status read_search_ranges(pop_study *study, const pop_node *root, pop_error *error) {
    static const char *const sweep_keys[] = {"design", "samples",  "points",
                                             "blocks", "baseline", NULL};
    study->blocks->design = POP_RANDOM_DESIGN;
    study->block_count = 1;
    pop_status status = refuse_beside(root, sweep_keys, "search", error);
    if (!status)
        status = read_axes(study, pop_node_get(root, "vary"), study->blocks, error);
    if (!status && !study->outline.factor_count)
        return pop_node_fail(pop_node_get(root, "search"), error,
                             "a search needs ranges under vary, such as \"beta: 0.1:2\"");
    return status;
}

static pop_status add_block(pop_study *study, const pop_node *map, pop_error *error) {
    pop_study_outline *outline = &study->outline;
    pop_design_block *block = &study->blocks[study->block_count++];
    pop_status status = read_block(study, map, block, error);
    if (status)
        return status;
    if (block->count > POP_MAX_STUDY_RUNS / outline->replicates - outline->point_count)
        return pop_node_fail(map, error,
                             "the design has more than 10^15 runs; take fewer levels, or sample "
                             "them with the design latin-hypercube");
    block->first = outline->point_count;
    outline->point_count += block->count;
    outline->run_count = outline->point_count * outline->replicates;
    return POP_OK;
}

pop_status pop_study_read_design(pop_study *study, const pop_node *root, pop_error *error) {
    const pop_node *blocks = pop_node_get(root, "blocks");
    if (blocks && (pop_node_expect(blocks, POP_NODE_LIST, error) ||
                   refuse_beside(root, block_keys, "blocks", error)))
        return POP_EINPUT;
    if (blocks && (!blocks->count || blocks->count > MAX_BLOCKS))
        return pop_node_fail(blocks, error, "a study has from 1 to %d blocks", MAX_BLOCKS);
    study->blocks =
        pop_arena_take(&study->arena, blocks ? blocks->count : 1, sizeof(pop_design_block));
    if (!study->blocks)
        return pop_error_no_memory(error);
    if (study->outline.is_search)
        return read_search_ranges(study, root, error);
    pop_status status = blocks ? POP_OK : add_block(study, root, error);
    for (const pop_node *map = pop_node_first(blocks); map && !status; map = map->next)
        if (!(status = pop_node_check_keys(map, block_keys, error)))
            status = add_block(study, map, error);
    return status;
}

static bool some_block_has(const pop_study *study, uint32_t factor, double value) {
    for (const pop_design_block *block = study->blocks; block < study->blocks + study->block_count;
         block++) {
        const pop_levels *levels = NULL;
        for (uint32_t i = 0; i < block->axis_count; i++)
            levels = block->axes[i].factor == factor ? &block->axes[i].levels : levels;
        bool keeps_base = !levels || block->design == POP_ONE_AT_A_TIME;
        if ((keeps_base && value == study->factors[factor].base) ||
            (levels && pop_levels_find(levels, value) < levels->count))
            return true;
    }
    return false;
}

static pop_status read_baseline_value(pop_study *study, const pop_node *node, pop_error *error) {
    uint32_t factor, varied = study->outline.factor_count;
    pop_status status = pop_factor_find(study, node->key, &factor, error);
    if (status)
        return status;
    if (factor >= varied)
        return pop_error_set(error, POP_EINPUT, "the baseline names %s, which is not varied",
                             node->key);
    double *value = &study->baseline[factor];
    status = pop_factor_parse(study, &study->factors[factor], node->text, value, error);
    if (!status && !some_block_has(study, factor, *value))
        return pop_error_set(error, POP_EINPUT,
                             "no point has the baseline's %s of %.200s; add it to the levels",
                             node->key, node->text);
    return status;
}

pop_status pop_study_read_baseline(pop_study *study, const pop_node *root, pop_error *error) {
    const pop_node *map = pop_node_get(root, "baseline");
    pop_status status = map ? pop_node_expect(map, POP_NODE_MAP, error) : POP_OK;
    for (uint32_t i = 0; i < POP_MAX_FACTORS; i++)
        study->baseline[i] = NAN;
    study->has_baseline = map && map->count;
    if (!study->has_baseline && !study->outline.is_search)
        pop_study_point(study, 0, study->baseline);
    for (const pop_node *node = pop_node_first(map); node && !status; node = node->next)
        status = pop_node_blame(node, read_baseline_value(study, node, error), error);
    return status;
}

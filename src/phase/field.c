#include "phase/field.h"

#include "store/memo.h"

#include <string.h>

static const pop_memo_kind fields = POP_MEMO_KIND(pop_field_memo, seen);

bool pop_field_expect(pop_sim *sim, pop_lane field, const char *primitive) {
    const pop_part *grid = pop_sim_part(sim, field.part);
    if (grid->kind != POP_GRID_PART || field.type != POP_F32)
        return pop_sim_fail(sim, POP_EMODEL, "%s needs an f32 lane of a grid, and %s_%s is not one",
                            primitive, grid->id, pop_sim_lane_def(sim, field)->id);
    return pop_sim_expect_no_borrows(sim, primitive) &&
           (sim->device ? pop_lane_expect_allowed(sim, field)
                        : pop_lane_expect_writable(sim, field));
}

pop_field_memo *pop_field_survey(pop_sim *sim, pop_lane field) {
    const pop_table *grid = pop_sim_table(sim, field.part);
    pop_field_memo *memo = pop_sim_memo(sim, &fields, pop_lane_key(field));
    if (!memo || !pop_sim_reserve(sim, &memo->filled, pop_table_blocks(grid)))
        return NULL;
    uint32_t *blocks;
    uint32_t count = pop_table_changed_blocks(sim, grid, 1u << field.index,
                                              sim->options.plain ? 0 : memo->seen, &blocks);
    for (uint32_t i = 0; i < count; i++)
        ((uint8_t *)memo->filled.data)[blocks[i]] = 1;
    return pop_failed(sim) ? NULL : memo;
}

uint32_t pop_field_list(pop_sim *sim, const uint8_t *flags, uint32_t count, uint32_t **blocks) {
    uint32_t *list = *blocks = sim->block_list.data, listed = 0;
    const uint8_t *first = memchr(flags, 1, count);
    for (uint32_t block = first ? (uint32_t)(first - flags) : count; block < count; block++) {
        list[listed] = block;
        listed += flags[block];
    }
    return listed;
}

#include "store/lanes.h"

#include <math.h>
#include <string.h>

pop_lane pop_lane_handle(const pop_model_def *def, uint32_t part, uint32_t index) {
    const pop_lane_def *lane = &def->parts[part]->lanes[index];
    return (pop_lane){(uint8_t)part, (uint8_t)index, (uint8_t)lane->type,
                      (uint16_t)lane->state_count, (uint16_t)lane->place};
}

bool pop_sim_find_real_lane(const pop_sim *sim, uint32_t part, const char *id, pop_lane *lane) {
    const pop_part *population = pop_sim_part(sim, part);
    *lane = (pop_lane){0};
    for (uint32_t i = 0; i < population->lane_count; i++) {
        *lane = pop_lane_handle(sim->def, part, i);
        if (lane->type == POP_F32 && strcmp(population->lanes[i].id, id) == 0)
            return true;
    }
    return false;
}

uint32_t pop_lane_target(const pop_model_def *def, const pop_lane_def *lane) {
    for (uint32_t i = 0; lane->refers && i < def->part_count; i++) {
        const pop_part *part = def->parts[i];
        if (part->kind == POP_POPULATION_PART && part->id && strcmp(part->id, lane->refers) == 0)
            return i;
    }
    return POP_NONE;
}

bool pop_lane_encode(pop_lane lane, double value, int64_t *bits) {
    if (lane.type == POP_F32) {
        *bits = pop_float_to_bits((float)value);
        return !isnan(value);
    }
    if (!(value >= -0x1p63 && value < 0x1p63) || value != trunc(value))
        return false;
    *bits = (int64_t)value;
    return pop__fits(lane, *bits);
}

bool pop_lane_refuse_value(pop_sim *sim, pop_lane lane, double value) {
    return pop_sim_fail(sim, POP_EMODEL, "%s_%s cannot hold %.10g%s%s", POP_LANE_NAME(sim, lane),
                        value, lane.place ? ", which is no row of " : "",
                        lane.place ? pop_sim_part(sim, lane.place - 1u)->id : "");
}

bool pop_lane_expect_value(pop_sim *sim, pop_lane lane, double value, int64_t *bits) {
    bool fits =
        pop_lane_encode(lane, value, bits) && (!lane.place || pop__may_hold(sim, lane, *bits));
    if (!fits)
        pop_lane_refuse_value(sim, lane, value);
    return fits;
}

void pop__refuse_sum(pop_sim *sim, pop_lane lane, int64_t a, int64_t b) {
    pop_lane_refuse_value(sim, lane, (double)a + (double)b);
}

static bool refuse_accessor(pop_sim *sim, pop_lane lane, const char *verb) {
    return pop_sim_fail(sim, POP_EMODEL, "%s_%s holds %s numbers; use pop_%s%s",
                        POP_LANE_NAME(sim, lane), lane.type == POP_F32 ? "real" : "whole", verb,
                        lane.type == POP_F32 ? "_real" : "");
}

const char *pop_lane_obstacle(const pop_sim *sim, pop_lane lane) {
    if (pop_table_allowed_lanes(sim, pop_sim_table(sim, lane.part)) >> lane.index & 1)
        return NULL;
    return sim->observing ? "is not a VIEW lane: observing must not change the run"
           : pop_sim_part(sim, lane.part)->kind == POP_COHORTS_PART
               ? "is changed only by adding, thinning, splitting and merging cohorts"
               : "is changed only by adding and removing edges";
}

bool pop_lane_expect_allowed(pop_sim *sim, pop_lane lane) {
    const char *obstacle = pop_lane_obstacle(sim, lane);
    return obstacle ? pop_sim_fail(sim, POP_EMODEL, "%s_%s %s", POP_LANE_NAME(sim, lane), obstacle)
                    : !pop_failed(sim);
}

bool pop_lane_expect_writable(pop_sim *sim, pop_lane lane) {
    pop_lane_bring_home(sim, lane);
    return pop_lane_expect_allowed(sim, lane);
}

bool pop_lane_expect_matchable(pop_sim *sim, pop_lane lane, int64_t value) {
    if (pop_failed(sim))
        return false;
    if (lane.type == POP_F32)
        return pop_sim_fail(sim, POP_EMODEL, "%s_%s holds real numbers, which cannot be counted",
                            POP_LANE_NAME(sim, lane));
    if (pop_sim_table(sim, lane.part)->borrowed_for_writing >> lane.index & 1)
        return pop_sim_fail(sim, POP_EMODEL, "release %s_%s before counting it",
                            POP_LANE_NAME(sim, lane));
    return pop__fits(lane, value) || pop_lane_refuse_value(sim, lane, (double)value);
}

bool pop_lane_expect_individuals(pop_sim *sim, pop_lane lane) {
    return pop_sim_part(sim, lane.part)->kind != POP_COHORTS_PART ||
           pop_sim_fail(sim, POP_EMODEL,
                        "this would take each cohort of %s_%s for one member; use "
                        "pop_cohorts_count, pop_cohorts_mean or pop_cohorts_split",
                        POP_LANE_NAME(sim, lane));
}

bool pop_sim_expect_no_borrows(pop_sim *sim, const char *doing) {
    return !sim->borrows ||
           pop_sim_fail(sim, POP_EMODEL, "release every borrowed lane before %s", doing);
}

static bool reach_row(pop_sim *sim, pop_lane lane, uint32_t row, bool for_writing) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    if (!pop_table_expect_row(sim, table, row))
        return false;
    pop_table_reach_row(sim, table, 1u << lane.index, row, for_writing);
    return true;
}

bool pop__prepare_get(pop_sim *sim, pop_lane lane, uint32_t row, bool as_real) {
    return reach_row(sim, lane, row, false) &&
           (as_real == (lane.type == POP_F32) || refuse_accessor(sim, lane, "get"));
}

bool pop__prepare_set(pop_sim *sim, pop_lane lane, uint32_t row, double value, bool as_real) {
    int64_t bits;
    return reach_row(sim, lane, row, true) && pop_lane_expect_allowed(sim, lane) &&
           (as_real == (lane.type == POP_F32) || refuse_accessor(sim, lane, "set")) &&
           (lane.type == POP_I64 || pop_lane_expect_value(sim, lane, value, &bits));
}

void pop_fill(pop_sim *sim, pop_lane lane, double value) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    int64_t bits;
    if (pop_lane_expect_value(sim, lane, value, &bits) && pop_lane_expect_writable(sim, lane)) {
        pop_table_fill(table, lane.index, 0, table->view->rows, bits);
        pop_table_stamp_all(sim, table, lane.index);
        pop_sim_keep_given(sim);
    }
}

uint32_t pop_lane_match_block(const pop_sim *sim, pop_lane lane, int64_t value, uint32_t block,
                              uint64_t *bits) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    uint32_t count = pop_table_block_rows(table, block);
    _Alignas(64) uint8_t flags[POP_BLOCK_ROWS];
    sim->loops->match(pop_table_at(table, lane.index, (size_t)block * POP_BLOCK_ROWS),
                      pop_type_size(lane.type), value, count, flags);
    return sim->loops->pack(flags, pop_table_block_alive(table, block), count, bits);
}

uint32_t pop_table_living_bits(const pop_sim *sim, const pop_table *table, uint32_t block,
                               uint64_t *bits) {
    _Alignas(64) uint8_t flags[POP_BLOCK_ROWS];
    memset(flags, 1, sizeof flags);
    return sim->loops->pack(flags, pop_table_block_alive(table, block),
                            pop_table_block_rows(table, block), bits);
}

void pop_lane_replace_block(const pop_sim *sim, pop_lane lane, uint32_t block, const void *values) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    void *kept = pop_table_at(table, lane.index, (size_t)block * POP_BLOCK_ROWS);
    size_t bytes = (size_t)pop_table_block_rows(table, block) * table->lanes[lane.index].width;
    if (memcmp(kept, values, bytes) != 0) {
        memcpy(kept, values, bytes);
        pop_table_stamps(table, block)[lane.index] = sim->head.clock;
    }
}

pop_borrowed pop_borrow(pop_sim *sim, pop_lane lane, bool for_writing) {
    pop_table *table = pop_sim_table(sim, lane.part);
    uint32_t bit = 1u << lane.index;
    pop_lane_bring_home(sim, lane);
    if (table->borrowed & bit)
        pop_sim_fail(sim, POP_EMODEL, "%s_%s is already borrowed", POP_LANE_NAME(sim, lane));
    if (pop_failed(sim) || (for_writing && !pop_lane_expect_writable(sim, lane)))
        return (pop_borrowed){0};
    table->borrowed |= bit;
    table->view->ready = 0;
    table->borrowed_for_writing |= for_writing ? bit : 0;
    sim->borrows++;
    return (pop_borrowed){table->view->lanes[lane.index], table->view->rows};
}

/* Other lanes can hold anything that their C type can. */
bool pop_lane_find_unfit(pop_lane lane, const void *values, uint32_t rows, double *unfit) {
    const float *reals = values;
    const uint8_t *states = values;
    uint8_t highest = 0;
    uint32_t not_numbers = 0;
    if (lane.type == POP_F32)
        for (uint32_t row = 0; row < rows; row++)
            not_numbers |= reals[row] != reals[row];
    if (lane.state_count)
        for (uint32_t row = 0; row < rows; row++)
            highest = states[row] > highest ? states[row] : highest;
    *unfit = not_numbers ? (double)NAN : highest;
    return not_numbers || (lane.state_count && highest >= lane.state_count);
}

/* Rows start at place 0, even while there is none. */
bool pop_lane_find_astray(const pop_sim *sim, pop_lane lane, const void *values, uint32_t rows,
                          double *astray) {
    if (!lane.place)
        return false;
    const uint32_t *places = values;
    uint32_t end = 0;
    for (uint32_t row = 0; row < rows; row++)
        end = places[row] + 1 > end ? places[row] + 1 : end;
    *astray = end - 1;
    return end > 1 && end > sim->head.views[lane.place - 1].rows;
}

void pop_release(pop_sim *sim, pop_lane lane) {
    pop_table *table = pop_sim_table(sim, lane.part);
    uint32_t bit = 1u << lane.index;
    if (!(table->borrowed & bit)) {
        pop_sim_fail(sim, POP_EMODEL, "%s_%s is not borrowed", POP_LANE_NAME(sim, lane));
        return;
    }
    if (table->borrowed_for_writing & bit) {
        pop_table_stamp_all(sim, table, lane.index);
        double unfit;
        const void *values = table->view->lanes[lane.index];
        if (pop_lane_find_unfit(lane, values, table->view->rows, &unfit) ||
            pop_lane_find_astray(sim, lane, values, table->view->rows, &unfit))
            pop_lane_refuse_value(sim, lane, unfit);
    }
    table->borrowed &= ~bit;
    table->borrowed_for_writing &= ~bit;
    sim->borrows--;
}

void pop_sim_release_all(pop_sim *sim) {
    for (uint32_t part = 0; sim->borrows && part < sim->part_count; part++)
        for (uint32_t rest = pop_sim_table(sim, part)->borrowed; rest; rest &= rest - 1)
            pop_release(sim, pop_lane_handle(sim->def, part, (uint32_t)__builtin_ctz(rest)));
}

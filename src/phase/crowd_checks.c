#include "phase/crowd.h"
#include "store/memo.h"

bool pop_crowds_expect(pop_sim *sim, const char *call, const pop_crowd *crowds, uint32_t count) {
    for (const pop_crowd *crowd = crowds; crowd < crowds + count; crowd++) {
        if (!pop_sim_lane_def(sim, crowd->place)->place)
            return pop_sim_fail(sim, POP_EMODEL,
                                "%s needs to know which places %s_%s holds; declare it as "
                                "PLACE(a grid or a population, ...)",
                                call, POP_LANE_NAME(sim, crowd->place));
        if (pop_place_part(sim, crowd->place) != pop_place_part(sim, crowds->place))
            return pop_sim_fail(sim, POP_EMODEL, "%s: %s_%s and %s_%s hold different places", call,
                                POP_LANE_NAME(sim, crowds->place),
                                POP_LANE_NAME(sim, crowd->place));
        if (crowd->lane.part != crowd->place.part)
            return pop_sim_fail(sim, POP_EMODEL, "%s: %s_%s and %s_%s must be lanes of one table",
                                call, POP_LANE_NAME(sim, crowd->place),
                                POP_LANE_NAME(sim, crowd->lane));
        if (!crowd->everywhere && crowd->ground.part != pop_place_part(sim, crowd->place))
            return pop_sim_fail(sim, POP_EMODEL, "%s: %s_%s is no lane of the places in %s_%s",
                                call, POP_LANE_NAME(sim, crowd->ground),
                                POP_LANE_NAME(sim, crowd->place));
        if (!pop_lane_expect_matchable(sim, crowd->lane, crowd->value) ||
            !pop_lane_expect_matchable(sim, crowd->ground, crowd->ground_value))
            return false;
    }
    return pop_sim_expect_no_borrows(sim, call);
}

bool pop_crowds_expect_result(pop_sim *sim, const char *call, const pop_crowd *crowds,
                              uint32_t count, pop_lane result, uint32_t part, uint32_t types) {
    if (result.part != part || !(types >> result.type & 1) || result.state_count == 1)
        return pop_sim_fail(sim, POP_EMODEL, "%s writes to a %s lane of %s, and %s_%s is not one",
                            call,
                            types == 1 << POP_U8    ? "u8"
                            : types == 1 << POP_U32 ? "u32"
                                                    : "u8 or u32",
                            pop_sim_part(sim, part)->id, POP_LANE_NAME(sim, result));
    for (const pop_crowd *crowd = crowds; crowd < crowds + count; crowd++)
        if (pop_lane_key(result) == pop_lane_key(crowd->place) ||
            pop_lane_key(result) == pop_lane_key(crowd->lane) ||
            pop_lane_key(result) == pop_lane_key(crowd->ground))
            return pop_sim_fail(sim, POP_EMODEL,
                                "%s reads %s_%s, so it needs another lane to write to", call,
                                POP_LANE_NAME(sim, result));
    return pop_lane_expect_allowed(sim, result);
}

void pop_crowd_refuse_place(pop_sim *sim, pop_lane place, uint32_t slot) {
    pop_sim_fail(sim, POP_EMODEL, "%s_%s of slot %u is no row of %s; use POP_NONE for nowhere",
                 POP_LANE_NAME(sim, place), slot,
                 pop_sim_part(sim, pop_place_part(sim, place))->id);
}

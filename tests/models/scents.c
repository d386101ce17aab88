/* Every primitive on fields, with crowds, amounts of both signs and of every size, and both zeroes.
 */
#include <populace/model.h>

// clang-format off
POP_MODEL(scents, "Scents", "Walkers mark fields that fade and spread.",
    AGENTS(walker, 1237),
    WORLD(40, 30),
    INT(shape, "Neighbourhood", 0, 0, 1),
    INT(stray, "A walker that leaves the grid", -1, -1, 10000),
    CHANCE(kept, "Share kept", 0.5),
    REAL(scale, "Scale of the amounts", 1, 0, 3e38));
// clang-format on

POP_GRID(box, POP_BOUNDED, PLAIN(f32, peak), PLAIN(f32, pit), PLAIN(f32, heap), PLAIN(f32, gas),
         PLAIN(i8, wall));
POP_GRID(torus, POP_TORUS, PLAIN(f32, gas));
POP_GRID(comb, POP_HEXAGONS | POP_TORUS, PLAIN(f32, gas));
POP_GRID(tube, POP_HEXAGONS | POP_WRAP_X, PLAIN(f32, gas));
POP_POPULATION(walker, PLACE(box, cell), PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, amount),
               PLAIN(i16, team));

POP_KERNEL(wander, walker, DRAWS(crowd, cell, x, y, amount, size, team)) {
    uint32_t cells = (uint32_t)(pop_width() * pop_height());
    me.cell = pop_below(draw.cell, pop_chance(draw.crowd, 0.5f) && cells > 3 ? 3 : cells);
    me.cell = (int32_t)slot == p->stray && tick == 2 ? POP_NONE : me.cell;
    me.x = pop_uniform(draw.x) * p->world_width;
    me.y = pop_uniform(draw.y) * p->world_height;
    uint32_t size = pop_below(draw.size, 40);
    me.amount = (pop_uniform(draw.amount) - 0.4f) * p->scale *
                (size < 30   ? 1.0f / (float)(1u << size)
                 : size < 33 ? 1e-40f
                             : 0.0f);
    me.team = -(int32_t)pop_below(draw.team, 3);
}

POP_KERNEL(dig, box, DRAWS(wall, depth)) {
    me.wall = pop_chance(draw.wall, 0.2f) ? -1 : 0;
    me.pit = pop_chance(draw.depth, 0.5f) ? -1.0f : -0.0f;
    me.peak += slot % 999 == 0 ? 1.0f : 0.0f;
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, dig);
}

POP_STEP {
    pop_neighborhood shape = p->shape ? POP_VON_NEUMANN : POP_MOORE;
    pop_depositors here = pop_at_cell(walker_cell), under = pop_at_position(walker_x, walker_y);
    pop_run(sim, wander);
    pop_deposit_max(sim, box_peak, walker_amount, here);
    pop_deposit_max(sim, box_pit, walker_amount, pop_only(walker_team, -1, under));
    pop_deposit_sum(sim, box_heap, walker_amount, pop_only(walker_team, -2, here));
    pop_deposit_sum(sim, box_gas, walker_amount, under);
    pop_deposit_sum(sim, torus_gas, walker_amount, under);
    pop_deposit_max(sim, comb_gas, walker_amount, here);
    pop_deposit_max(sim, tube_gas, walker_amount, here);
    pop_decay(sim, box_peak, p->kept, 1e-5f);
    pop_decay(sim, box_heap, p->kept, 1e-5f);
    pop_diffuse_between(sim, box_gas, 0.7f, shape, box_wall, -1);
    pop_diffuse(sim, torus_gas, 1, shape);
    pop_diffuse(sim, torus_gas, 0.3f, shape);
    pop_diffuse(sim, comb_gas, 1, shape);
    pop_decay(sim, comb_gas, p->kept, 1e-5f);
    pop_diffuse(sim, tube_gas, 0.4f, shape);
}

POP_ACTION(edit, "Edit on the host") {
    pop_retire(sim, walker, 1);
    for (uint32_t cell = 0; cell < (uint32_t)(p->world_width * p->world_height); cell += 1500)
        pop_set_real(sim, box_heap, cell, -3);
}

POP_ACTION(rain, "Edit with a kernel") {
    pop_run(sim, dig);
}

POP_ACTION(flood, "Make a cell infinite") {
    pop_set_real(sim, tube_gas, 5, POP_INFINITY);
}

POP_STATS(SCALAR(gas, "Gas")) {
    out->gas = pop_sum(sim, box_gas);
}
#endif

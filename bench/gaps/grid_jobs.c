#include <populace/model.h>

// clang-format off
POP_MODEL(grid_jobs, "Grid Jobs", "Each step is one job on a grid, or on the agents that walk it.",
    AGENTS(walker, 1000),
    GRID(32, 32),
    INT(cells_used, "The cells that agents start in (0: all)", 0, 0, POP_MAX_ROWS, .reload = true),
    CHOICE(job, "Job", 0, ("per_place", "mates", "pick_mates", "winners", "claim", "sort",
                           "vacancies", "deposit", "turns", "gini", "summaries", "picks", "cull",
                           "record", "generations", "one_by_one", "diffuse", "neighbors",
                           "far_neighbors")));
// clang-format on

POP_GRID(land, POP_TORUS, PLAIN(u32, visitors), PLAIN(f32, scent), PLAIN(u8, marked),
         PLAIN(u8, around));
POP_POPULATION(walker, PLACE(land, cell), PLAIN(f32, wealth), PLAIN(u8, side), PLAIN(u8, won),
               PLAIN(u8, lost), PLAIN(u32, found));

POP_KERNEL(place, walker, DRAWS(cell)) {
    int32_t cells = p->cells_used ? p->cells_used : pop_width() * pop_height();
    me.cell = pop_below(draw.cell, (uint32_t)cells);
}

POP_KERNEL(stir, walker, DRAWS(wealth, side)) {
    me.wealth = pop_uniform(draw.wealth);
    me.side = pop_chance(draw.side, 0.5f);
    me.won = 1;
}

POP_KERNEL(mark, land, DRAWS(mark)) {
    me.marked = pop_chance(draw.mark, 0.5f);
    me.scent = (float)me.marked;
}

#ifdef POP_HOST
enum { PER_PLACE, MATES, PICK_MATES, WINNERS, CLAIM, SORT, VACANCIES, DEPOSIT, TURNS };
enum { GINI = TURNS + 1, SUMMARIES, PICKS, CULL, RECORD, GENERATIONS, ONE_BY_ONE };
enum { DIFFUSE = ONE_BY_ONE + 1, NEIGHBORS, FAR_NEIGHBORS };

POP_INIT {
    if (p->job == VACANCIES)
        pop_place_apart(sim, walker_cell, pop_stream_named(sim, "homes"));
    else
        pop_run(sim, place);
}

static void meet(pop_sim *sim, int32_t job, pop_stream *stream) {
    const pop_crowd ones = pop_those_at(walker_cell, walker_side, 1);
    const pop_crowd others = pop_those_at(walker_cell, walker_side, 0);
    if (job == PER_PLACE)
        pop_count_per_place(sim, ones, land_visitors);
    else if (job == MATES)
        pop_count_mates(sim, ones, walker_cell, walker_found);
    else if (job == PICK_MATES)
        pop_pick_mates(sim, ones, others, walker_found, stream);
    else if (job == WINNERS)
        pop_mark_winners(sim, ones, walker_won, stream);
    else if (job == CLAIM)
        pop_claim(sim, ones, others, walker_won, walker_lost, stream);
    else if (job == SORT)
        pop_sort_by_place(sim, ones);
    else if (job == VACANCIES)
        pop_move_to_empty(sim, walker_cell, walker_side, 1, NULL, 0, stream);
    else if (job == DEPOSIT)
        pop_deposit_sum(sim, land_scent, walker_wealth, pop_at_cell(walker_cell));
    else
        POP_FOR_TURNS (sim, walker, who) {
            pop_add(sim, walker_found, who, 1);
        }
}

static void halve_and_double(pop_sim *sim) {
    pop_retire_where(sim, walker_side, 1);
    pop_spawn_where(sim, walker_won, walker, POP_LIKE_PARENT);
}

static void look_or_breed(pop_sim *sim, int32_t job, pop_stream *stream) {
    if (job == GINI) {
        pop_set_real(sim, land_scent, 0, (float)pop_gini(sim, walker_wealth));
    } else if (job == SUMMARIES) {
        pop_set(sim, land_visitors, 0, pop_count(sim, walker_side, 1));
        pop_set_real(sim, land_scent, 0, (float)pop_mean(sim, walker_wealth));
        pop_set(sim, land_visitors, 1, pop_pick_best(sim, walker_wealth, POP_GREATEST, stream));
    } else if (job == PICKS) {
        for (uint32_t left = pop_size(sim, walker) / 100; left; left--)
            pop_set(sim, walker_side, pop_pick_where(sim, walker_side, 1, stream), 0);
    } else if (job == CULL) {
        for (uint32_t spared = pop_count(sim, walker_side, 1) - pop_size(sim, walker) / 100;
             pop_count(sim, walker_side, 1) > spared;)
            pop_retire(sim, walker, pop_pick_where(sim, walker_side, 1, stream));
    } else if (job == ONE_BY_ONE) {
        for (uint32_t left = pop_size(sim, walker) / 2; left; left--) {
            pop_retire(sim, walker, pop_pick(sim, walker, stream));
            pop_spawn_child(sim, walker, pop_pick(sim, walker, stream));
        }
    } else {
        halve_and_double(sim);
        if (job == RECORD)
            pop_record(sim, walker_wealth, 1);
    }
}

POP_STEP {
    pop_stream *stream = pop_stream_named(sim, "job");
    pop_run(sim, p->job >= DIFFUSE ? mark : stir);
    if (p->job <= TURNS)
        meet(sim, p->job, stream);
    else if (p->job <= ONE_BY_ONE)
        look_or_breed(sim, p->job, stream);
    else if (p->job == DIFFUSE)
        pop_diffuse(sim, land_scent, 0.5f, POP_MOORE);
    else
        pop_grid_count_neighbors(sim, land_marked, 1, POP_MOORE, p->job == NEIGHBORS ? 1 : 5,
                                 land_around);
}
#endif

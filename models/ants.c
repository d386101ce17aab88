#include <populace/model.h>

// clang-format off
POP_MODEL(ants, "Ant Foraging",
    "Ants lay and follow two fading trails, one to the food and one back to the nest.",
    AGENTS(ant, 2000),
    WORLD(200, 200),
    REAL(update_cutdown, "Update cutdown", 0.9, 0.5, 1, .step = 0.01),
    REAL(reward, "Reward", 1, 0.1, 10, .step = 0.1),
    REAL(momentum, "Momentum", 0.8, 0, 1, .step = 0.01),
    REAL(random_action, "Random action", 0.1, 0, 1, .step = 0.01),
    REAL(evaporation, "Evaporation", 0.999, 0.9, 1, .step = 0.001),
    GLOBAL(u32, nest), GLOBAL(u32, food));

POP_STATES(task, (SEARCHING, "#E8E8F0"), (CARRYING, "#3DD58C"));
POP_STATES(look, (BARE, "#0E0E12"), (OBSTACLE, "#5A5A62"), (FOOD, "#3DD58C"), (NEST, "#F2E45C"),
    (HOME_1, "#101C30"), (HOME_2, "#122A4C"), (HOME_3, "#143C6E"), (HOME_4, "#165296"),
    (HOME_5, "#1A6BC0"), (HOME_6, "#2E8BE8"), (FOOD_1, "#301E10"), (FOOD_2, "#4A2C12"),
    (FOOD_3, "#6C3E14"), (FOOD_4, "#945416"), (FOOD_5, "#BE6E1A"), (FOOD_6, "#E88C2E"));
// clang-format on
POP_GRID(land, POP_BOUNDED, PLAIN(f32, to_food), PLAIN(f32, to_home), PLAIN(u8, blocked),
         VIEW(look, look));
/* Before its first move an ant's dx is UNMOVED. It leaves `mark` on the cell that it came from. */
enum { UNMOVED = 2 };
POP_POPULATION(ant, PLAIN(task, task), PLACE(land, cell), PLAIN(f32, reward), PLAIN(i8, dx),
               PLAIN(i8, dy), PLAIN(f32, mark), PLACE(land, came_from), PLAIN(u8, was_carrying),
               PLAIN(u32, deliveries));

POP_KERNEL(go_home, ant) {
    me.task = SEARCHING;
    me.cell = g->nest;
    me.reward = p->reward;
    me.dx = me.dy = UNMOVED;
}

#define is_open(dx, dy) (!pop_around(land_blocked, dx, dy, true))

POP_KERNEL(forage, ant, DRAWS(tie, persist, wander, way),
           AROUND(land, me.cell, land_to_food, land_to_home, land_blocked)) {
    const bool carrying = me.task == CARRYING;
    const float cutdown = p->update_cutdown, diagonal_cutdown = pop_pow(cutdown, 1.41421356f);
    const float here =
        carrying ? pop_around(land_to_food, 0, 0, 0) : pop_around(land_to_home, 0, 0, 0);
    float strongest = cutdown * here, best = -1;
    int32_t dx = 0, dy = 0, rivals = 2;
    pop_lots ties = pop_lots_from(draw.tie);
    POP_FOR_AROUND (x, y) {
        float to_food = pop_around(land_to_food, x, y, 0);
        float to_home = pop_around(land_to_home, x, y, 0);
        float laid = (carrying ? to_food : to_home) * (x && y ? diagonal_cutdown : cutdown);
        strongest = laid > strongest ? laid : strongest;
        float scent = carrying ? to_home : to_food;
        if (!is_open(x, y))
            continue;
        if (scent > best)
            best = scent, rivals = 2, dx = x, dy = y;
        else if (scent == best && pop_one_in(&ties, rivals))
            dx = x, dy = y;
        rivals++; /* even for a weaker scent, so ties favour the first */
    }
    const int32_t way = (int32_t)pop_below(draw.way, 9), x = way % 3 - 1, y = way / 3 - 1;
    if (best == 0 && me.dx != UNMOVED) {
        if (pop_chance(draw.persist, p->momentum) && is_open(me.dx, me.dy))
            dx = me.dx, dy = me.dy;
    } else if (pop_chance(draw.wander, p->random_action) && (x || y) && is_open(x, y)) {
        dx = x, dy = y;
    }
    me.mark = strongest + me.reward;
    me.came_from = me.cell;
    me.was_carrying = carrying;
    me.cell += (uint32_t)(dy * pop_width() + dx);
    me.dx = dx, me.dy = dy;

    const bool arrived = me.cell == (carrying ? g->nest : g->food);
    me.task = carrying != arrived ? CARRYING : SEARCHING;
    me.reward = arrived ? p->reward : 0;
    me.deliveries += carrying && arrived;
}

POP_KERNEL(paint, land) {
    float strength = pop_max(me.to_home, me.to_food);
    float level = 1 + pop_log(pop_max(strength, 1e-14f)) / pop_log(1000);
    int32_t faintest = me.to_home >= me.to_food ? HOME_1 : FOOD_1;
    int32_t trail = level > 0 ? faintest + (int32_t)pop_clamp(6 * level, 1, 6) - 1 : BARE;
    me.look = slot == g->nest ? NEST : slot == g->food ? FOOD : me.blocked ? OBSTACLE : trail;
}

#ifdef POP_HOST
static bool in_obstacle(double dx, double dy, double scale) {
    double a = (dx + dy) * scale, b = (dx - dy) * scale;
    return a * a / 36 + b * b / 1024 <= 1;
}

POP_INIT {
    uint32_t width = (uint32_t)p->world_width, height = (uint32_t)p->world_height;
    g->food = height / 8 * width + width / 8;
    g->nest = 7 * height / 8 * width + 7 * width / 8;
    /* Where the two coincide there is only the nest. */
    g->food = g->food == g->nest ? POP_NONE : g->food;
    double scale = 0.407 * (200.0 / width);
    for (uint32_t y = 0, cell = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++, cell++)
            if ((in_obstacle(x - 0.5 * width, y - 0.725 * height, scale) ||
                 in_obstacle(x - 0.45 * width, y - 0.275 * height, scale)) &&
                cell != g->food && cell != g->nest)
                pop_set(sim, land_blocked, cell, true);
    pop_run(sim, go_home);
}

POP_STEP {
    pop_run(sim, forage);
    pop_depositors left = pop_at_cell(ant_came_from);
    pop_deposit_max(sim, land_to_food, ant_mark, pop_only(ant_was_carrying, true, left));
    pop_deposit_max(sim, land_to_home, ant_mark, pop_only(ant_was_carrying, false, left));
    pop_decay(sim, land_to_food, p->evaporation, 1e-14f);
    pop_decay(sim, land_to_home, p->evaporation, 1e-14f);
}

POP_ACTION(reset_colony, "Reset colony") {
    pop_fill(sim, land_to_food, 0);
    pop_fill(sim, land_to_home, 0);
    pop_run(sim, go_home);
}

POP_PREPARE_VIEW {
    pop_run(sim, paint);
}

POP_STATS(SCALAR(carrying_food, "Carrying Food"), SCALAR(deliveries, "Deliveries"),
          SCALAR(total_pheromone, "Total Pheromone")) {
    out->carrying_food = pop_count(sim, ant_task, CARRYING);
    out->deliveries = pop_sum(sim, ant_deliveries);
    out->total_pheromone = pop_sum(sim, land_to_food) + pop_sum(sim, land_to_home);
}
#endif

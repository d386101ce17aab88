/* Two populations on a plane whose edges the including file gives. Each sum depends on the order
 * of meetings, and a frog's trail on who was met. */

// clang-format off
POP_MODEL(pond, "Pond", "Frogs and flies meet in every way.",
    AGENTS(frog, 700),
    WORLD(90, 60),
    INT(flies, "Flies", 1101, 0, 100000),
    REAL(reach, "Reach", 12, 0, 1e6),
    REAL(spread, "Share of each side that is settled", 1, 0, 1),
    REAL(corner, "Share of each side before that", 0, 0, 1),
    REAL(speed, "Speed", 5, 0, 1000),
    INT(stray_at, "Tick at which frogs 41 and on leave", -1, -1, 100));
// clang-format on

POP_PLANE(POND_EDGES);
POP_POPULATION(frog, PLAIN(u32, trail), PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, pull));
POP_POPULATION(fly, PLAIN(f32, y), PLAIN(i8, mood), PLAIN(f32, x), PLAIN(u16, size),
               PLAIN(i64, worth), PLAIN(i16, age));

#define SETTLE(side, draw) ((side) * (p->corner + p->spread * pop_uniform(draw)))

POP_KERNEL(settle, frog, DRAWS(x, y)) {
    pop_move(SETTLE(p->world_width, draw.x), SETTLE(p->world_height, draw.y));
}

POP_KERNEL(hatch, fly, DRAWS(x, y)) {
    pop_move(SETTLE(p->world_width, draw.x), SETTLE(p->world_height, draw.y));
    me.mood = (int32_t)(slot % 200) - 100;
    me.size = (int32_t)(slot * 997 % 65536);
    me.worth = -((int64_t)slot << 33);
    me.age = (int32_t)(slot % 999) * -30;
}

POP_PAIR_KERNEL(croak, frog, frog, p->reach, SUMS(x, y), DRAWS(luck), WHERE(me.trail % 7 != 3)) {
    me.trail = 31 * me.trail + other_slot + (pop_uniform(draw.luck) < 0.5f);
    sum->x += dx / (1 + squared);
    sum->y += dy / (1 + squared);
}
POP_AFTER_PAIRS(croak) {
    pop_move(p->speed * pop_clamp(sum->x, -1, 1), p->speed * pop_clamp(sum->y, -1, 1));
}

POP_PAIR_KERNEL(hunt, frog, fly, p->reach / 3, AMONG(other.mood > -50)) {
    me.trail = 33 * me.trail + (uint32_t)(other.mood + other.size + other.age) +
               (uint32_t)(other.worth >> 31);
    me.pull += dx - dy;
}

POP_KERNEL(stray, frog) {
    me.y = (int64_t)tick == p->stray_at && slot >= 41 ? -1000.25f : me.y;
}

#ifdef POP_HOST
POP_INIT {
    for (int64_t i = 0; i < p->flies; i++)
        pop_spawn(sim, fly);
    pop_run(sim, settle);
    pop_run(sim, hatch);
}

POP_STEP {
    pop_run(sim, stray);
    pop_run(sim, croak);
    pop_run(sim, hunt);
}
#endif

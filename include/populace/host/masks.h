/* Masks, and births and deaths in bulk (docs/phases.md).
 *
 * A mask is a lane of whole numbers or states that a kernel, or pop_mark, has set. To do something
 * where it holds, give a kernel a WHERE. */
#ifndef POPULACE_HOST_MASKS_H
#define POPULACE_HOST_MASKS_H

#include <populace/host/lanes.h>

/** Sets `mask`, a u8 lane, to 1 with the given chance and otherwise to 0, independently in each
 *  living row. It takes two draws from the stream, and keys each row's own draw by its agent. */
POP_API void pop_mark(pop_sim *sim, pop_lane mask, float chance, pop_stream *stream);

/** The same with each row's chance in an f32 lane. */
POP_API void pop_mark_each(pop_sim *sim, pop_lane mask, pop_lane chances, pop_stream *stream);

/** Retires the agents whose `lane` holds `value`, and returns how many. It frees their slots as
 *  pop_retire would from the highest down, so the next newborn takes the lowest of them. */
POP_API uint32_t pop_retire_where(pop_sim *sim, pop_lane lane, int64_t value);

/** The lanes in which newborns differ from their parents. */
typedef struct {
    const struct pop_trait {
        pop_lane lane;
        double value;
    } * traits;
    uint32_t count;
} pop_traits;

/** POP_BORN_WITH({insect_stage, EGG}, {insect_age, 0}) */
#define POP_BORN_WITH(...)                                 \
    ((pop_traits){(const struct pop_trait[]){__VA_ARGS__}, \
                  sizeof((const struct pop_trait[]){__VA_ARGS__}) / sizeof(struct pop_trait)})
#define POP_LIKE_PARENT ((pop_traits){NULL, 0})

/** Gives each agent as many children as its `litter` says, a u8, u16 or u32 lane, which is then 0
 *  in parents and children alike. Returns how many were born.
 *
 *  The children join `into`. Each lane of theirs takes its value from `traits`, or else from the
 *  parent's lane of the same name, whose type must match, or else is initial. Slots, ids and draws
 * are those that pop_spawn_child would give, from the lowest parent up. */
POP_API uint32_t pop_spawn_where(pop_sim *sim, pop_lane litter, pop_population into,
                                 pop_traits traits);

#endif

/* Births, deaths and identity; and lists, the growable arrays that a model keeps for itself.
 *
 * An agent keeps its slot for life, and the slot then passes to a newborn. Its id is never reused.
 */
#ifndef POPULACE_HOST_POPULATION_H
#define POPULACE_HOST_POPULATION_H

#include <populace/host/serial.h>

POP_INLINE const pop__view *pop__view_of(const pop_sim *sim, uint32_t part) {
    return &((const pop__head *)sim)->views[part];
}

POP_INLINE bool pop__holds(const pop__view *view, uint32_t row) {
    return row < view->rows && (!view->alive || ((const uint8_t *)view->alive)[row]);
}

/* The same, where anything else is a mistake. */
POP_INLINE bool pop__surely_holds(const pop__view *view, uint32_t row) {
    return POP__USUALLY(row < view->rows) &&
           (!view->alive || POP__USUALLY(((const uint8_t *)view->alive)[row]));
}

/** The number of living agents. */
POP_INLINE uint32_t pop_size(const pop_sim *sim, pop_population population) {
    return pop_failed(sim) ? 0 : pop__view_of(sim, population.part)->live;
}

/** The number of slots, retired ones included. */
POP_INLINE uint32_t pop_slots(const pop_sim *sim, pop_population population) {
    return pop_failed(sim) ? 0 : pop__view_of(sim, population.part)->rows;
}

POP_API void pop__recall_rows(const pop_sim *sim, pop_population population);

/** Whether the slot holds a living agent. */
POP_INLINE bool pop_alive(const pop_sim *sim, pop_population population, uint32_t slot) {
    if (__builtin_expect(pop__view_of(sim, population.part)->rows_away, 0))
        pop__recall_rows(sim, population);
    return pop__holds(pop__view_of(sim, population.part), slot);
}

/** Ids count up from 0 in order of birth. */
POP_API uint64_t pop_id(pop_sim *sim, pop_population population, uint32_t slot);

/** The slot of the living agent that outputs show as `number`: by its id in the user's files, if it
 *  came from any. POP_NONE if there is none. O(agents). */
POP_API uint32_t pop_find_agent(pop_sim *sim, pop_population population, int64_t number);

/** Adds an agent with its lanes' initial values and no edges, in the slot freed most recently or
 *  else in a new one. */
POP_API uint32_t pop_spawn(pop_sim *sim, pop_population population);

/** The same, but the newborn's draws derive from its parent's, whatever others do. */
POP_API uint32_t pop_spawn_child(pop_sim *sim, pop_population population, uint32_t parent);

/** Removes an agent and its edges in every graph. O(degree). */
POP_API void pop_retire(pop_sim *sim, pop_population population, uint32_t slot);

/** A uniformly chosen living agent, or POP_NONE if there is none. O(1). */
POP_API uint32_t pop_pick(pop_sim *sim, pop_population population, pop_stream *stream);

/** The same among those not in `except`, a short list of distinct living agents. */
POP_API uint32_t pop_pick_other(pop_sim *sim, pop_population population, const uint32_t *except,
                                uint32_t except_count, pop_stream *stream);

POP_API void pop__prefetch(pop_sim *sim, pop_population population, uint32_t slot);

/** A hint for serial code that works through a list: this agent and its edges will be wanted about
 *  POP_PREFETCH_LEAD calls from now. It changes no result. Any slot is allowed, and POP_NONE is no
 * call. */
enum { POP_PREFETCH_LEAD = 16 };
POP_INLINE void pop_prefetch(pop_sim *sim, pop_population population, uint32_t slot) {
    if (pop__view_of(sim, population.part)->rows > 8 * POP_BLOCK_ROWS && slot != POP_NONE)
        pop__prefetch(sim, population, slot);
}

/** The number of rows in a list. */
POP_INLINE uint32_t pop_list_length(const pop_sim *sim, pop_list list) {
    return pop_failed(sim) ? 0 : pop__view_of(sim, list.part)->rows;
}

POP_API bool pop__prepare_push(pop_sim *sim, pop_list list);

/** Appends a row of initial values and returns its index. */
POP_INLINE uint32_t pop_list_push(pop_sim *sim, pop_list list) {
    pop__view *view = &((pop__head *)sim)->views[list.part];
    if (!POP__USUALLY(view->rows < view->ready) && !pop__prepare_push(sim, list))
        return POP_NONE;
    const uint32_t row = view->rows;
    view->rows = view->live = row + 1;
    ((uint64_t *)view->stamps)[(size_t)(row / POP_BLOCK_ROWS + 1) * view->stamps_per_block - 1] =
        ((const pop__head *)sim)->clock;
    return row;
}

/** Removes `count` rows from `first` on, and moves the later ones down. */
POP_API void pop_list_remove(pop_sim *sim, pop_list list, uint32_t first, uint32_t count);

#endif

/* Many small allocations that end together. */
#ifndef POP_BASE_ARENA_H
#define POP_BASE_ARENA_H

#include <populace/error.h>

#include <stddef.h>

/** A zeroed one is empty. */
typedef struct {
    struct pop_arena_piece *newest;
} pop_arena;

/** Zeroed room for `count` items. This and the next give NULL only when memory runs out. */
void *pop_arena_take(pop_arena *arena, size_t count, size_t size);
char *pop_arena_print(pop_arena *arena, const char *format, ...) POP_PRINTF(2);
void pop_arena_free(pop_arena *arena);

#endif

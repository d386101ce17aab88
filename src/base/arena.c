#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct pop_arena_piece {
    struct pop_arena_piece *older;
    max_align_t room[];
};

void *pop_arena_take(pop_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        __builtin_add_overflow(bytes, sizeof(struct pop_arena_piece), &bytes))
        return NULL;
    struct pop_arena_piece *piece = calloc(1, bytes);
    if (!piece)
        return NULL;
    piece->older = arena->newest;
    arena->newest = piece;
    return piece->room;
}

char *pop_arena_print(pop_arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *text = length < 0 ? NULL : pop_arena_take(arena, (size_t)length + 1, 1);
    if (!text)
        return NULL;
    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    return text;
}

void pop_arena_free(pop_arena *arena) {
    while (arena->newest) {
        struct pop_arena_piece *piece = arena->newest;
        arena->newest = piece->older;
        free(piece);
    }
}

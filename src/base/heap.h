/* The memory of one simulation, counted, so that too much is refused before it is touched. */
#ifndef POP_BASE_HEAP_H
#define POP_BASE_HEAP_H

#include <populace/error.h>

#include <stdbool.h>
#include <stddef.h>

/* Large buffers are mapped: they arrive zeroed, grow without a copy and can take huge pages. A
 * smaller one would waste more than a quarter of its huge page. */
#define POP_MAPPED_FROM ((size_t)3 << 19)

typedef struct {
    size_t used;
    size_t limit;         /**< 0 until it is needed, since reading it costs more than a small run */
    struct pop_pin *pins; /**< a list */
} pop_heap;

/** Aligned to 64 bytes. A zeroed one is empty. */
typedef struct {
    void *data;
    size_t bytes;
} pop_buffer;

/** Whether `more` bytes would fit. `error` says by how much they would not. */
pop_status pop_heap_admit(pop_heap *heap, size_t more, pop_error *error);

/** Grows to at least `bytes`, keeping the contents and zeroing what is new. */
pop_status pop_buffer_reserve(pop_heap *heap, pop_buffer *buffer, size_t bytes, pop_error *error);
void pop_buffer_free(pop_heap *heap, pop_buffer *buffer);

/** Keeps a buffer's present memory valid until pop_buffer_unpin: if the buffer grows or is freed
 *  meanwhile, it leaves that memory behind, no longer counted. NULL if memory is short. */
struct pop_pin *pop_buffer_pin(pop_heap *heap, const pop_buffer *buffer);

/** If anyone still holds a pin on the buffer, moves it to a copy, and leaves them the original. */
pop_status pop_buffer_unshare(pop_heap *heap, pop_buffer *buffer, pop_error *error);

/** Any thread may call it, also after the heap has gone. */
void pop_buffer_unpin(struct pop_pin *pin);

#endif

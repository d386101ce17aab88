#include "base/heap.h"

#include "base/error.h"

#include <populace/machine.h>

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LAZY_FROM ((size_t)128 << 10)
#define HUGE_PAGE ((size_t)2 << 20)
#define ALWAYS_FITS ((size_t)16 << 20)

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

pop_status pop_heap_admit(pop_heap *heap, size_t more, pop_error *error) {
    size_t total = more > SIZE_MAX / 2 ? SIZE_MAX : heap->used + more;
    if (!heap->limit) {
        if (total <= ALWAYS_FITS)
            return POP_OK;
        heap->limit = heap->used + pop_memory_available();
    }
    if (total <= heap->limit)
        return POP_OK;
    return pop_error_set(error, POP_ENOMEM,
                         "this needs at least %.3g GiB of memory and %.3g GiB is available; "
                         "choose a smaller size",
                         (double)total / (1 << 30), (double)heap->limit / (1 << 30));
}

struct pop_pin {
    pop_buffer memory;
    atomic_size_t holders; /* the heap is one, for as long as the pin is in its list */
    struct pop_pin *next;
};

static struct pop_pin **link_to_pin(pop_heap *heap, const pop_buffer *buffer) {
    struct pop_pin **link = &heap->pins;
    while (*link && (*link)->memory.data != buffer->data)
        link = &(*link)->next;
    return link;
}

/* calloc leaves fresh pages untouched, so what is never written takes no memory. It does not align,
 * so the byte before the data says how far back the allocation starts. */
static void *allocate_lazily(size_t bytes) {
    uint8_t *start = calloc(1, bytes + 64);
    if (!start)
        return NULL;
    uint8_t skipped = 64 - (uintptr_t)start % 64;
    start[skipped - 1] = skipped;
    return start + skipped;
}

static void release(const pop_buffer *memory) {
    uint8_t *data = memory->data;
    if (memory->bytes >= POP_MAPPED_FROM)
        munmap(data, memory->bytes);
    else if (data && memory->bytes >= LAZY_FROM)
        free(data - data[-1]);
    else
        free(data);
}

struct pop_pin *pop_buffer_pin(pop_heap *heap, const pop_buffer *buffer) {
    struct pop_pin **link = link_to_pin(heap, buffer);
    if (!*link) {
        if (!(*link = malloc(sizeof **link)))
            return NULL;
        **link = (struct pop_pin){.memory = *buffer, .holders = 1};
    }
    (*link)->holders++;
    return *link;
}

void pop_buffer_unpin(struct pop_pin *pin) {
    if (--pin->holders)
        return;
    release(&pin->memory);
    free(pin);
}

static void let_go(pop_heap *heap, const pop_buffer *buffer) {
    struct pop_pin **link = link_to_pin(heap, buffer), *pin = *link;
    if (pin) {
        *link = pin->next;
        pop_buffer_unpin(pin);
    } else {
        release(buffer);
    }
}

static void *grow(pop_heap *heap, const pop_buffer *buffer, size_t bytes) {
    void *data;
    if (buffer->bytes >= POP_MAPPED_FROM && !*link_to_pin(heap, buffer)) {
        data = mremap(buffer->data, buffer->bytes, bytes, MREMAP_MAYMOVE);
        return data == MAP_FAILED ? NULL : data;
    }
    if (bytes >= POP_MAPPED_FROM) {
        data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (data == MAP_FAILED)
            return NULL;
        madvise(data, bytes, MADV_HUGEPAGE);
    } else if (bytes >= LAZY_FROM) {
        if (!(data = allocate_lazily(bytes)))
            return NULL;
    } else {
        data = aligned_alloc(64, bytes);
        if (!data)
            return NULL;
        memset((char *)data + buffer->bytes, 0, bytes - buffer->bytes);
    }
    if (buffer->data)
        memcpy(data, buffer->data, buffer->bytes);
    let_go(heap, buffer);
    return data;
}

pop_status pop_buffer_reserve(pop_heap *heap, pop_buffer *buffer, size_t bytes, pop_error *error) {
    if (bytes <= buffer->bytes)
        return POP_OK;
    if (bytes <= SIZE_MAX / 2)
        bytes = round_up(bytes, bytes >= POP_MAPPED_FROM ? HUGE_PAGE : 64);
    pop_status status = pop_heap_admit(heap, bytes - buffer->bytes, error);
    if (status)
        return status;
    void *data = grow(heap, buffer, bytes);
    if (!data)
        return pop_error_no_memory(error);
    heap->used += bytes - buffer->bytes;
    *buffer = (pop_buffer){data, bytes};
    return POP_OK;
}

pop_status pop_buffer_unshare(pop_heap *heap, pop_buffer *buffer, pop_error *error) {
    const struct pop_pin *pin = *link_to_pin(heap, buffer);
    void *data = pin && pin->holders > 1 ? grow(heap, buffer, buffer->bytes) : buffer->data;
    if (pin && !data)
        return pop_error_no_memory(error);
    buffer->data = data;
    return POP_OK;
}

void pop_buffer_free(pop_heap *heap, pop_buffer *buffer) {
    let_go(heap, buffer);
    heap->used -= buffer->bytes;
    *buffer = (pop_buffer){0};
}

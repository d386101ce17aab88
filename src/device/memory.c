/* The device's heap. Regions are handed out in a row and never reused before a reset; since each
 * grows by half at least, what they leave behind is at most twice what is in use. */
#include "device/session.h"
#include "store/memo.h"

#include <string.h>

#define GIB(bytes) ((double)(bytes) / (1 << 30))

static bool grow_heap(pop_sim *sim, uint64_t needed) {
    pop_device *device = sim->device;
    const pop_opencl *cl = &device->cl;
    uint64_t limit = device->found.largest_buffer;

    if (needed > limit)
        return pop_sim_fail(
            sim, POP_ENOMEM,
            "this needs at least %.3g GiB on \"%s\", which gives a run at most %.3g "
            "GiB; choose a smaller size, or --device cpu",
            GIB(needed), device->found.info.name, GIB(limit));
    uint64_t capacity = 2 * needed + (1 << 20) < limit ? 2 * needed + (1 << 20) : limit;
    int32_t result;
    pop_cl_object heap =
        cl->CreateBuffer(device->context, POP_CL_MEM_READ_WRITE, capacity, NULL, &result);
    if (!pop_device_check(sim, result, "making room"))
        return false;
    if (device->used)
        result = cl->EnqueueCopyBuffer(device->queue, device->heap, heap, 0, 0, device->used,
                                       POP_CL_NO_EVENTS);
    if (device->heap)
        cl->ReleaseMemObject(device->heap);
    device->heap = heap;
    device->capacity = capacity;
    return pop_device_check(sim, result, "making room");
}

uint64_t pop_device_reserve(pop_sim *sim, pop_region *region, size_t bytes) {
    pop_device *device = sim->device;
    if ((region->address && bytes <= region->bytes) || pop_failed(sim))
        return region->address;
    uint64_t roomy = region->bytes + region->bytes / 2;
    pop_region grown = {device->used ? device->used : POP_FIRST_ADDRESS,
                        ((bytes > roomy ? bytes : roomy) / 256 + 1) * 256};
    uint64_t end = grown.address + grown.bytes;
    if (end > device->capacity && !grow_heap(sim, end))
        return region->address;
    pop_device_fill(sim, device->used, 0, 8, (end - device->used) / 8);
    pop_device_copy(sim, grown.address, region->address, region->bytes);
    device->used = end;
    *region = grown;
    return region->address;
}

void pop_device_upload(pop_sim *sim, uint64_t address, const void *from, size_t bytes) {
    pop_device *device = sim->device;
    if (!bytes || pop_failed(sim))
        return;
    device->usage.bytes_to_device += bytes;
    pop_device_check(sim,
                     device->cl.EnqueueWriteBuffer(device->queue, device->heap, true, address,
                                                   bytes, from, POP_CL_NO_EVENTS),
                     "taking in data");
}

void pop_device_download(pop_sim *sim, void *to, uint64_t address, size_t bytes) {
    sim->device->usage.bytes_from_device += bytes;
    pop_device_wait(sim, to, address, bytes);
}

void pop_device_copy(pop_sim *sim, uint64_t to, uint64_t from, size_t bytes) {
    pop_device *device = sim->device;
    if (bytes && !pop_failed(sim))
        pop_device_check(sim,
                         device->cl.EnqueueCopyBuffer(device->queue, device->heap, device->heap,
                                                      from, to, bytes, POP_CL_NO_EVENTS),
                         "copying");
}

void pop_device_fill(pop_sim *sim, uint64_t address, uint64_t bits, uint32_t size, size_t count) {
    pop_device *device = sim->device;
    if (count && !pop_failed(sim))
        pop_device_check(sim,
                         device->cl.EnqueueFillBuffer(device->queue, device->heap, &bits, size,
                                                      address, count * size, POP_CL_NO_EVENTS),
                         "filling");
}

typedef struct {
    pop_buffer sent;
    pop_region region;
} posted;

uint64_t pop_device_post(pop_sim *sim, const void *key, const void *from, size_t bytes) {
    static const pop_memo_kind kind = POP_MEMO_KIND(posted, region);
    posted *copy = pop_sim_memo(sim, &kind, (uintptr_t)key);
    if (!copy || !pop_sim_reserve(sim, &copy->sent, bytes + 1))
        return 0;
    pop_device_reserve(sim, &copy->region, bytes);
    if (memcmp(copy->sent.data, from, bytes) != 0) {
        memcpy(copy->sent.data, from, bytes);
        pop_device_upload(sim, copy->region.address, from, bytes);
    }
    return copy->region.address;
}

/* Opening a device, waiting for it, and hearing of its faults. */
#include "device/session.h"

#include <stdlib.h>

_Static_assert(POP_FAULT_RECORD + sizeof(pop_fault_record) <= POP_FIRST_ADDRESS, "it must fit");

bool pop_device_check(pop_sim *sim, int32_t result, const char *doing) {
    const char *name = sim->device->found.info.name;
    if (pop_opencl_lacks_memory(result))
        return pop_sim_fail(
            sim, POP_ENOMEM,
            "\"%s\" ran out of memory while %s (OpenCL error %d); choose a smaller size", name,
            doing, result);
    return result == 0 || pop_sim_fail(sim, POP_EIO, "\"%s\" failed while %s (OpenCL error %d)",
                                       name, doing, result);
}

bool pop_device_open(pop_sim *sim, const char *source, const char *file, const char *folder) {
    pop_device *device = sim->device = calloc(1, sizeof *device);
    if (!device)
        return pop_sim_fail(sim, POP_ENOMEM, "out of memory");
    pop_error error;
    if (pop_opencl_choose(&device->cl, sim->options.device, sim->options.device_number,
                          &device->found, &error))
        return pop_sim_fail(sim, error.status, "%s", error.message);
    device->source = source;
    device->file = file;
    device->folder = folder;
    int32_t result;
    const intptr_t properties[] = {POP_CL_CONTEXT_PLATFORM, (intptr_t)device->found.platform, 0};
    device->context =
        device->cl.CreateContext(properties, 1, &device->found.id, NULL, NULL, &result);
    if (!result)
        device->queue =
            device->cl.CreateCommandQueue(device->context, device->found.id, 0, &result);
    return pop_device_check(sim, result, "starting");
}

void pop_device_close(pop_sim *sim) {
    pop_device *device = sim->device;
    if (!device)
        return;
    if (device->queue) {
        device->cl.Finish(device->queue);
        device->cl.ReleaseCommandQueue(device->queue);
    }
    pop_device_release_programs(sim);
    if (device->heap)
        device->cl.ReleaseMemObject(device->heap);
    if (device->context)
        device->cl.ReleaseContext(device->context);
    free(device);
    sim->device = NULL;
}

void pop_device_forget(pop_sim *sim) {
    sim->device->used = sim->device->ticket_count = 0;
}

bool pop_device_has_doubles(const pop_sim *sim) {
    return sim->device->found.has_doubles;
}

const pop_device_info *pop_sim_device(const pop_sim *sim) {
    return sim->device ? &sim->device->found.info : NULL;
}

static void report_fault(pop_sim *sim, const pop_fault_record *record) {
    const pop_ticket *ticket = &sim->device->tickets[~record->first_ticket];
    uint32_t fault = 0;
    for (uint32_t i = 1; i < POP_FAULT_KINDS; i++)
        fault = record->first_rows[i] > record->first_rows[fault] ? i : fault;
    uint32_t hook = sim->hook;
    bool building = sim->building;
    sim->head.tick = ticket->tick;
    sim->hook = ticket->hook;
    sim->building = ticket->building;
    ticket->report(sim, ticket->subject, fault, ~record->first_rows[fault]);
    sim->hook = hook;
    sim->building = building;
}

void pop_device_wait(pop_sim *sim, void *to, uint64_t address, size_t bytes) {
    pop_device *device = sim->device;
    const pop_opencl *cl = &device->cl;
    if (pop_failed(sim) || !device->heap)
        return;
    pop_fault_record record = {0};
    int32_t result = 0;
    if (device->ticket_count)
        result = cl->EnqueueReadBuffer(device->queue, device->heap, !bytes, POP_FAULT_RECORD,
                                       sizeof record, &record, POP_CL_NO_EVENTS);
    if (!result && bytes)
        result = cl->EnqueueReadBuffer(device->queue, device->heap, true, address, bytes, to,
                                       POP_CL_NO_EVENTS);
    int32_t finished = cl->Finish(device->queue);
    device->usage.waits++;
    device->busy = false;
    device->ticket_count = 0;
    if (pop_device_check(sim, result ? result : finished, "running the model") &&
        record.first_ticket)
        report_fault(sim, &record);
}

void pop_device_finish(pop_sim *sim) {
    if (sim->device->busy)
        pop_device_wait(sim, NULL, 0, 0);
}

uint32_t pop_device_ticket(pop_sim *sim, pop_fault_reporter *report, uint64_t subject) {
    pop_device *device = sim->device;
    if (device->ticket_count == POP_MOST_TICKETS)
        pop_device_finish(sim);
    if (pop_failed(sim))
        return 0;
    device->busy = true;
    device->tickets[device->ticket_count] =
        (pop_ticket){report, subject, sim->head.tick, sim->hook, sim->building};
    return device->ticket_count++;
}

/* Starting kernels, which are built when first needed, and counting what they cost. */
#include "base/parallel.h"
#include "device/session.h"

#include <stdlib.h>
#include <string.h>

/* A driver holds memory for each command in its queue, and may set no limit to their number. */
enum { MOST_QUEUED = 4096 };

typedef struct pop_program {
    pop_cl_object built;
    char *file, *defines;
    struct pop_program *next;
} pop_program;

typedef struct pop_entry {
    const pop_program *program;
    pop_cl_object kernel;
    size_t group; /**< work items */
    pop_phase_time time;
    struct pop_entry *next;
    char name[];
} pop_entry;

static const pop_program *find_program(pop_sim *sim, const char *file, const char *defines) {
    pop_program *program = sim->device->programs;
    while (program && (strcmp(program->file, file) != 0 || strcmp(program->defines, defines) != 0))
        program = program->next;
    if (program)
        return program;
    pop_program made = {pop_device_build(sim, file, defines), strdup(file), strdup(defines),
                        sim->device->programs};
    if (made.built && made.file && made.defines && (program = malloc(sizeof made))) {
        *program = made;
        return sim->device->programs = program;
    }
    if (made.built)
        sim->device->cl.ReleaseProgram(made.built);
    free(made.file);
    free(made.defines);
    pop_sim_fail(sim, POP_ENOMEM, "out of memory");
    return NULL;
}

/* The engine's kernels require whole groups. A model's share nothing, and one that needs many
 * registers may be allowed only a smaller group. */
static int32_t choose_group(const pop_device *device, pop_entry *entry) {
    size_t most = POP_GROUP;
    int32_t result = *entry->program->file
                         ? 0
                         : device->cl.GetKernelWorkGroupInfo(entry->kernel, device->found.id,
                                                             POP_CL_KERNEL_WORK_GROUP_SIZE,
                                                             sizeof most, &most, NULL);
    for (entry->group = POP_GROUP; entry->group > 1 && entry->group > most;)
        entry->group /= 2;
    return result;
}

static pop_entry *add_entry(pop_sim *sim, const pop_program *program, const char *name) {
    pop_device *device = sim->device;
    pop_entry *entry = malloc(sizeof *entry + strlen(name) + 1);
    if (!entry) {
        pop_sim_fail(sim, POP_ENOMEM, "out of memory");
        return NULL;
    }
    int32_t result;
    *entry = (pop_entry){program, device->cl.CreateKernel(program->built, name, &result),
                         .next = device->entries};
    memcpy(entry->name, name, strlen(name) + 1);
    if (entry->kernel) {
        device->entries = entry;
        result = choose_group(device, entry);
    } else {
        free(entry);
        if (!*program->file && !pop_opencl_lacks_memory(result))
            pop_sim_fail(sim, POP_EINPUT,
                         "the device cannot see %s; declare kernels outside #ifdef POP_HOST", name);
    }
    return pop_device_check(sim, result, "finding a kernel") ? device->entries : NULL;
}

static pop_entry *find_entry(pop_sim *sim, const pop_launch *launch) {
    const pop_program *program =
        find_program(sim, launch->file ? launch->file : "", launch->defines ? launch->defines : "");
    pop_entry *entry = sim->device->entries;
    while (entry && (entry->program != program || strcmp(entry->name, launch->name) != 0))
        entry = entry->next;
    return entry || !program ? entry : add_entry(sim, program, launch->name);
}

static int32_t enqueue(const pop_device *device, const pop_entry *entry, const pop_launch *launch) {
    const pop_opencl *cl = &device->cl;
    pop_cl_object kernel = entry->kernel;
    uint32_t index = 0;
    int32_t result =
        cl->SetKernelArg(kernel, index++, sizeof(pop_cl_object), (const void *)&device->heap);
    if (!result && launch->blob)
        result = cl->SetKernelArg(kernel, index++, launch->blob_size, launch->blob);
    for (size_t i = 0; !result && i < launch->number_count; i++)
        result = cl->SetKernelArg(kernel, index++, sizeof(uint64_t), &launch->numbers[i]);
    size_t group = entry->group, items = (launch->items + group - 1) / group * group;
    return result ? result
                  : cl->EnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &items, &group,
                                             POP_CL_NO_EVENTS);
}

void pop_device_launch(pop_sim *sim, const pop_launch *launch) {
    pop_device *device = sim->device;
    pop_entry *entry = launch->items && !pop_failed(sim) ? find_entry(sim, launch) : NULL;
    if (!entry)
        return;
    entry->time.launches++;
    device->busy = true;
    if (++device->launches % MOST_QUEUED == 0 || sim->options.time_phases)
        pop_device_check(sim, device->cl.Finish(device->queue), "running the model");
    if (!sim->options.time_phases) {
        pop_device_check(sim, enqueue(device, entry, launch), launch->name);
        return;
    }
    double start = pop_seconds();
    if (pop_device_check(sim, enqueue(device, entry, launch), launch->name))
        pop_device_check(sim, device->cl.Finish(device->queue), launch->name);
    entry->time.seconds += pop_seconds() - start;
}

pop_device_usage pop_sim_take_device_usage(pop_sim *sim) {
    pop_device *device = sim->device;
    if (!device)
        return (pop_device_usage){0};
    pop_device_usage usage = device->usage;
    device->usage = (pop_device_usage){0};
    for (pop_entry *entry = device->entries; entry; entry = entry->next) {
        if (entry->time.launches &&
            pop_sim_reserve(sim, &device->phases,
                            (usage.phase_count + 1) * sizeof(pop_phase_time))) {
            entry->time.name =
                entry->name + (entry->program->file[0] ? 0 : strlen(POP_ENTRY_PREFIX));
            ((pop_phase_time *)device->phases.data)[usage.phase_count++] = entry->time;
        }
        entry->time = (pop_phase_time){0};
    }
    /* The entries are newest first. */
    pop_phase_time *phases = device->phases.data;
    for (uint32_t i = 0, j = usage.phase_count; i + 1 < j--; i++) {
        pop_phase_time later = phases[i];
        phases[i] = phases[j];
        phases[j] = later;
    }
    usage.phases = phases;
    usage.device_bytes = device->used;
    return usage;
}

void pop_device_release_programs(pop_sim *sim) {
    pop_device *device = sim->device;
    for (pop_entry *entry; (entry = device->entries); free(entry)) {
        device->entries = entry->next;
        device->cl.ReleaseKernel(entry->kernel);
    }
    for (pop_program *program; (program = device->programs); free(program)) {
        device->programs = program->next;
        device->cl.ReleaseProgram(program->built);
        free(program->file);
        free(program->defines);
    }
    pop_buffer_free(&sim->heap, &device->phases);
}

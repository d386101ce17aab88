/* Building a program, and keeping what was built for the next run. */
#include "base/cache.h"
#include "device/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <utime.h>
#include <xxhash.h>

#define BUILD_OPTIONS "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -w"

/* A kept binary ends with its own hash, since a driver may crash on a damaged one. */
static pop_cl_object load_binary(const pop_device *device, const char *path) {
    struct stat facts;
    FILE *file = fopen(path, "rbe");
    bool has_bytes = file && fstat(fileno(file), &facts) == 0 && facts.st_size > 8;
    size_t size = has_bytes ? (size_t)facts.st_size - 8 : 0;
    unsigned char *bytes = has_bytes ? malloc(size) : NULL;
    uint64_t hash;
    pop_cl_object program = NULL;
    if (bytes && fread(bytes, size, 1, file) == 1 && fread(&hash, 8, 1, file) == 1 &&
        hash == XXH3_64bits(bytes, size))
        program = device->cl.CreateProgramWithBinary(device->context, 1, &device->found.id, &size,
                                                     (const unsigned char **)&bytes, NULL, NULL);
    if (program &&
        device->cl.BuildProgram(program, 1, &device->found.id, BUILD_OPTIONS, NULL, NULL)) {
        device->cl.ReleaseProgram(program);
        program = NULL;
    }
    free(bytes);
    if (file) {
        fclose(file);
        utime(path, NULL);
    }
    return program;
}

static void keep_binary(const pop_device *device, pop_cl_object program, const pop_folder *cache,
                        const char *name) {
    size_t size = 0;
    device->cl.GetProgramInfo(program, POP_CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *bytes = size ? malloc(size) : NULL;
    pop_folder scratch;
    if (bytes &&
        !device->cl.GetProgramInfo(program, POP_CL_PROGRAM_BINARIES, sizeof bytes, (void *)&bytes,
                                   NULL) &&
        !pop_scratch_make(cache, &scratch, NULL)) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", scratch.path, name);
        uint64_t hash = XXH3_64bits(bytes, size);
        FILE *file = fopen(path, "wbe");
        bool whole = file && fwrite(bytes, size, 1, file) == 1 && fwrite(&hash, 8, 1, file) == 1;
        if (file && fclose(file) == 0 && whole)
            pop_cache_adopt(cache, name, &scratch, name);
        pop_scratch_remove(scratch.path);
        pop_cache_trim(cache);
    }
    free(bytes);
}

static void report_build(pop_sim *sim, pop_cl_object program, bool is_model) {
    const pop_device *device = sim->device;
    size_t size = 0;
    device->cl.GetProgramBuildInfo(program, device->found.id, POP_CL_PROGRAM_BUILD_LOG, 0, NULL,
                                   &size);
    char *log = calloc(size + 1, 1);
    if (log)
        device->cl.GetProgramBuildInfo(program, device->found.id, POP_CL_PROGRAM_BUILD_LOG, size,
                                       log, NULL);
    for (size_t end = log ? strlen(log) : 0; end && log[end - 1] == '\n'; end--)
        log[end - 1] = '\0';
    if (is_model)
        pop_sim_fail(
            sim, POP_EINPUT,
            "the model does not build for \"%s\". What stands outside #ifdef POP_HOST must "
            "be in the part of C that OpenCL C 1.2 shares.\n%s",
            device->found.info.name, log ? log : "");
    else
        pop_sim_fail(sim, POP_EIO, "the engine's own code does not build for \"%s\":\n%s",
                     device->found.info.name, log ? log : "");
    free(log);
}

static pop_cl_object compile(pop_sim *sim, const char *text, bool is_model) {
    const pop_device *device = sim->device;
    int32_t result;
    pop_cl_object program =
        device->cl.CreateProgramWithSource(device->context, 1, &text, NULL, &result);
    if (!pop_device_check(sim, result, "reading a program"))
        return NULL;
    result = device->cl.BuildProgram(program, 1, &device->found.id, BUILD_OPTIONS, NULL, NULL);
    if (!result)
        return program;
    if (pop_opencl_lacks_memory(result))
        pop_device_check(sim, result, "building a program");
    else
        report_build(sim, program, is_model);
    device->cl.ReleaseProgram(program);
    return NULL;
}

pop_cl_object pop_device_build(pop_sim *sim, const char *file, const char *defines) {
    const pop_device *device = sim->device;
    if (!*file && !device->source) {
        pop_sim_fail(sim, POP_EINPUT,
                     "a model without its source cannot run its kernels on a device");
        return NULL;
    }
    char *text = pop_device_source(sim, file, defines);
    if (!text) {
        pop_sim_fail(sim, POP_ENOMEM, "out of memory");
        return NULL;
    }
    pop_folder cache;
    bool is_kept = pop_cache_find(&cache);
    char name[32], path[PATH_MAX];
    uint64_t maker = XXH3_64bits(&device->found.info, offsetof(pop_device_info, is_gpu));
    snprintf(name, sizeof name, "%016" PRIx64 ".device",
             (uint64_t)XXH3_64bits_withSeed(text, strlen(text), maker));
    snprintf(path, sizeof path, "%s/%s", is_kept ? cache.path : "", name);
    pop_cl_object program = is_kept ? load_binary(device, path) : NULL;
    if (!program && (program = compile(sim, text, !*file)) && is_kept)
        keep_binary(device, program, &cache, name);
    free(text);
    return program;
}

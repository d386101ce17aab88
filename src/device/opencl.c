/* Finding OpenCL and its devices. */
#include "device/opencl.h"

#include "base/error.h"
#include "device/group_shared.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

/* Drivers start threads that outlive their contexts, so the library is never unloaded. */
static pop_status load(pop_opencl *cl, pop_error *error) {
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return pop_error_set(
            error, POP_EIO,
            "OpenCL is not installed (libOpenCL.so.1 is missing); install your GPU's "
            "driver and ocl-icd-libopencl1");
    bool whole = true;
#define LOAD(result, name, ...) whole &= (*(void **)&cl->name = dlsym(library, "cl" #name)) != NULL;
    POP_CL_FUNCTIONS(LOAD)
    dlclose(library);
    return whole ? POP_OK
                 : pop_error_set(error, POP_EIO, "libOpenCL.so.1 is older than OpenCL 1.2");
}

static uint64_t ask_number(const pop_opencl *cl, pop_cl_object device, uint32_t what) {
    uint64_t value = 0;
    cl->GetDeviceInfo(device, what, sizeof value, &value, NULL);
    return value;
}

#define ASK_TEXT(ask, object, what, field)                \
    do {                                                  \
        char whole[1024] = "";                            \
        ask(object, what, sizeof whole - 1, whole, NULL); \
        memcpy(field, whole, sizeof(field) - 1);          \
    } while (0)

static const char *unfitness(const pop_opencl *cl, pop_cl_object device) {
    uint64_t floats = ask_number(cl, device, POP_CL_DEVICE_SINGLE_FP_CONFIG);
    uint64_t basics = POP_CL_FP_ROUND_TO_NEAREST | POP_CL_FP_INF_NAN;
    if ((floats & basics) != basics || !(floats & POP_CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
        return "it cannot round divisions and square roots correctly";
    if (!(floats & POP_CL_FP_DENORM))
        return "it rounds the smallest floats to zero";
    if (!ask_number(cl, device, POP_CL_DEVICE_ENDIAN_LITTLE))
        return "it is big-endian";
    if (ask_number(cl, device, POP_CL_DEVICE_MAX_WORK_GROUP_SIZE) < POP_GROUP)
        return "its work groups are too small";
    return NULL;
}

static pop_found_device describe(const pop_opencl *cl, pop_cl_object platform, pop_cl_object id) {
    pop_found_device found = {
        .info = {.is_gpu = ask_number(cl, id, POP_CL_DEVICE_TYPE) & POP_CL_DEVICE_TYPE_GPU,
                 .memory_bytes = ask_number(cl, id, POP_CL_DEVICE_GLOBAL_MEM_SIZE),
                 .unfit = unfitness(cl, id)},
        .platform = platform,
        .id = id,
        .largest_buffer = ask_number(cl, id, POP_CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .has_doubles = ask_number(cl, id, POP_CL_DEVICE_DOUBLE_FP_CONFIG) != 0};
    ASK_TEXT(cl->GetDeviceInfo, id, POP_CL_DEVICE_NAME, found.info.name);
    ASK_TEXT(cl->GetDeviceInfo, id, POP_CL_DRIVER_VERSION, found.info.driver);
    ASK_TEXT(cl->GetPlatformInfo, platform, POP_CL_PLATFORM_NAME, found.info.platform);
    return found;
}

static uint32_t find_all(pop_opencl *cl, pop_found_device *found, pop_error *error) {
    pop_cl_object platforms[MOST_PLATFORMS], ids[MOST_DEVICES];
    uint32_t platform_count = 0, count = 0;
    if (load(cl, error))
        return 0;
    cl->GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count);
    for (uint32_t i = 0; i < platform_count && i < MOST_PLATFORMS; i++) {
        uint32_t id_count = 0;
        cl->GetDeviceIDs(platforms[i], UINT32_MAX, MOST_DEVICES, ids, &id_count);
        for (uint32_t j = 0; j < id_count && count < MOST_DEVICES; j++)
            found[count++] = describe(cl, platforms[i], ids[j]);
    }
    if (!count)
        pop_error_set(error, POP_EIO,
                      "OpenCL finds no device; install your GPU's OpenCL driver. In a container, "
                      "NVIDIA's may need OCL_ICD_FILENAMES=libnvidia-opencl.so.1");
    return count;
}

uint32_t pop_devices_list(pop_device_info *devices, uint32_t capacity, pop_error *why) {
    pop_opencl cl;
    pop_found_device found[MOST_DEVICES];
    uint32_t count = find_all(&cl, found, why);
    count = count < capacity ? count : capacity;
    for (uint32_t i = 0; i < count; i++)
        devices[i] = found[i].info;
    return count;
}

static int merit(const pop_found_device *device, pop_device_kind kind) {
    int is_gpu = device->info.is_gpu, is_fit = !device->info.unfit;
    return kind == POP_DEVICE_GPU ? 2 * is_gpu + is_fit : 2 * is_fit + is_gpu;
}

pop_status pop_opencl_choose(pop_opencl *cl, pop_device_kind kind, uint32_t number,
                             pop_found_device *device, pop_error *error) {
    pop_found_device found[MOST_DEVICES];
    uint32_t count = find_all(cl, found, error);
    if (!count)
        return POP_EIO;
    if (number > count)
        return pop_error_set(error, POP_EINPUT,
                             "there is no device %u; \"populace info\" lists the %u there are",
                             number, count);
    *device = found[number ? number - 1 : 0];
    for (uint32_t i = 1; !number && i < count; i++)
        if (merit(&found[i], kind) > merit(device, kind))
            *device = found[i];
    if (kind == POP_DEVICE_GPU && !device->info.is_gpu)
        return pop_error_set(error, POP_EIO, "%s\"%s\" is not a GPU; --device opencl would take it",
                             number ? "" : "OpenCL finds no GPU: ", device->info.name);
    if (device->info.unfit)
        return pop_error_set(error, POP_EIO, "\"%s\" cannot give the CPU's results: %s",
                             device->info.name, device->info.unfit);
    return POP_OK;
}

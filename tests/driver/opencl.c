/* Stands in for libOpenCL.so.1, since a real driver crashes when it is refused memory. Each call
 * that may run out of memory allocates, and each object is a block that must be released.
 *
 * It runs no kernel. It does hold the host to rules and limits of OpenCL 1.2 that PoCL is too
 * generous to show. */
#include "driver/opencl.h"

#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ARGUMENT_BYTES = 1024,
    WIDEST_GROUP = 256,
    WIDEST_MODEL_GROUP = 96,
    MOST_QUEUED = 5000
};

#pragma GCC diagnostic ignored "-Wunused-parameter"

struct _cl_mem {
    size_t size;
    char bytes[];
};

struct _cl_kernel {
    bool of_model;
    size_t argument_bytes;
};

long driver_launches;
static long finished_launches;

/* The linker sends the engine's calls here, and it then finds OpenCL in the program itself. */
void *__real_dlopen(const char *name, int flags);
void *__wrap_dlopen(const char *name, int flags) {
    return __real_dlopen(name && strcmp(name, "libOpenCL.so.1") != 0 ? name : NULL, flags);
}

static void *make(size_t size, cl_int *result) {
    void *volatile object = malloc(size);
    if (result)
        *result = object ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    return object;
}

static cl_int work(void) {
    cl_int result;
    free(make(1, &result));
    return result;
}

static cl_int answer(const void *value, size_t size, size_t room, void *to) {
    if (size > room)
        return CL_INVALID_VALUE;
    memcpy(to, value, size);
    return CL_SUCCESS;
}

#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, to)

/* ---- The one device ---- */

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    *ids = (cl_platform_id)&driver_launches;
    *count = 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count) {
    *ids = (cl_device_id)platform;
    *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_uint what, size_t room, void *to, size_t *size) {
    return answer("Strict", sizeof "Strict", room, to);
}

cl_int clGetDeviceInfo(cl_device_id id, cl_uint what, size_t room, void *to, size_t *size) {
    switch (what) {
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_ENDIAN_LITTLE:
        return ANSWER(cl_bool, CL_TRUE);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, WIDEST_GROUP);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, 4ul * DRIVER_LARGEST_BUFFER);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, DRIVER_LARGEST_BUFFER);
    case CL_DEVICE_SINGLE_FP_CONFIG:
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, UINT8_MAX);
    default:
        return clGetPlatformInfo(NULL, what, room, to, size);
    }
}

/* Without a platform, the choice of one is the implementation's. */
cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *),
                           void *context, cl_int *result) {
    *result = CL_INVALID_PLATFORM;
    return properties && *properties == CL_CONTEXT_PLATFORM ? make(1, result) : NULL;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id,
                                      cl_command_queue_properties properties, cl_int *result) {
    return make(1, result);
}

cl_int clFinish(cl_command_queue queue) {
    finished_launches = driver_launches;
    return work();
}

/* ---- Memory ---- */

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *from,
                      cl_int *result) {
    bool allowed = size && size <= DRIVER_LARGEST_BUFFER;
    cl_mem buffer = allowed ? malloc(sizeof *buffer + size) : NULL;
    *result = buffer    ? CL_SUCCESS
              : allowed ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                        : CL_INVALID_BUFFER_SIZE;
    if (buffer)
        buffer->size = size;
    return buffer;
}

static cl_int reach(cl_mem buffer, size_t at, size_t size) {
    return buffer && size && at + size <= buffer->size ? work() : CL_INVALID_VALUE;
}

#define EVENTS cl_uint event_count, const cl_event *events, cl_event *event

/* One word is a total that a kernel would have made, and 1 gives the host a birth or a death. */
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, size_t at,
                           size_t size, void *to, EVENTS) {
    cl_int result = reach(buffer, at, size);
    if (!result)
        memcpy(to, size == sizeof(cl_uint) ? (char *)&(cl_uint){1} : buffer->bytes + at, size);
    return result;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, size_t at,
                            size_t size, const void *from, EVENTS) {
    cl_int result = reach(buffer, at, size);
    if (!result)
        memcpy(buffer->bytes + at, from, size);
    return result;
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_at,
                           size_t to_at, size_t size, EVENTS) {
    if (from == to && from_at < to_at + size && to_at < from_at + size)
        return CL_MEM_COPY_OVERLAP;
    if (!from || from_at + size > from->size)
        return CL_INVALID_VALUE;
    return clEnqueueWriteBuffer(queue, to, false, to_at, size, from->bytes + from_at, 0, NULL,
                                NULL);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t width,
                           size_t at, size_t size, EVENTS) {
    cl_int result = at % width || size % width ? CL_INVALID_VALUE : reach(buffer, at, size);
    for (size_t done = 0, more = width; !result && done < size; done += more) {
        more = !done ? width : done < size - done ? done : size - done;
        memcpy(buffer->bytes + at + done, done ? buffer->bytes + at : pattern, more);
    }
    return result;
}

/* ---- Programs ---- */

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *result) {
    return make(1, result);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *ids,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *results, cl_int *result) {
    return make(1, result);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                      const char *options, void (*notify)(cl_program, void *), void *context) {
    return work();
}

cl_int clGetProgramInfo(cl_program program, cl_uint what, size_t room, void *to, size_t *size) {
    return what == CL_PROGRAM_BINARY_SIZES ? ANSWER(size_t, 1) : answer("", 1, 1, *(char **)to);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id id, cl_uint what, size_t room,
                             void *to, size_t *size) {
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *result) {
    cl_kernel kernel = make(sizeof *kernel, result);
    if (kernel)
        kernel->of_model = strstr(name, "pop_kernel_") == name;
    return kernel;
}

/* A model's kernel asks for no size of group, and one that needs many registers gets a small one.
 */
cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_uint what, size_t room,
                                void *to, size_t *size) {
    cl_int result = work();
    return result ? result : ANSWER(size_t, kernel->of_model ? WIDEST_MODEL_GROUP : WIDEST_GROUP);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    kernel->argument_bytes = (index ? kernel->argument_bytes : 0) + size;
    return kernel->argument_bytes <= MOST_ARGUMENT_BYTES ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              EVENTS) {
    if (!*items || *items % *group ||
        (kernel->of_model ? *group > WIDEST_MODEL_GROUP : *group != WIDEST_GROUP))
        return CL_INVALID_WORK_GROUP_SIZE;
    return ++driver_launches - finished_launches > MOST_QUEUED || work() ? CL_OUT_OF_RESOURCES
                                                                         : CL_SUCCESS;
}

#define RELEASE(name, type)               \
    cl_int clRelease##name(type object) { \
        free(object);                     \
        return CL_SUCCESS;                \
    }
RELEASE(Context, cl_context)
RELEASE(CommandQueue, cl_command_queue)
RELEASE(MemObject, cl_mem)
RELEASE(Program, cl_program)
RELEASE(Kernel, cl_kernel)

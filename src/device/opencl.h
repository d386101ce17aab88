/* The part of OpenCL 1.2 that the engine uses. It is declared here and loaded at run time, so that
 * the engine builds and starts on a machine without OpenCL. A test compares it with the real
 * header. */
#ifndef POP_DEVICE_OPENCL_H
#define POP_DEVICE_OPENCL_H

#include <populace/device.h>

#define POP_CL_CONSTANTS(X)                     \
    X(CL_DEVICE_TYPE_GPU, 4)                    \
    X(CL_MEM_READ_WRITE, 1)                     \
    X(CL_FP_DENORM, 1)                          \
    X(CL_FP_INF_NAN, 2)                         \
    X(CL_FP_ROUND_TO_NEAREST, 4)                \
    X(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128) \
    X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)     \
    X(CL_OUT_OF_RESOURCES, -5)                  \
    X(CL_OUT_OF_HOST_MEMORY, -6)                \
    X(CL_INVALID_BUFFER_SIZE, -61)              \
    X(CL_PLATFORM_NAME, 0x902)                  \
    X(CL_DEVICE_TYPE, 0x1000)                   \
    X(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)    \
    X(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)     \
    X(CL_DEVICE_SINGLE_FP_CONFIG, 0x101B)       \
    X(CL_DEVICE_GLOBAL_MEM_SIZE, 0x101F)        \
    X(CL_DEVICE_ENDIAN_LITTLE, 0x1026)          \
    X(CL_DEVICE_NAME, 0x102B)                   \
    X(CL_DRIVER_VERSION, 0x102D)                \
    X(CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)       \
    X(CL_CONTEXT_PLATFORM, 0x1084)              \
    X(CL_PROGRAM_BINARY_SIZES, 0x1165)          \
    X(CL_PROGRAM_BINARIES, 0x1166)              \
    X(CL_PROGRAM_BUILD_LOG, 0x1183)             \
    X(CL_KERNEL_WORK_GROUP_SIZE, 0x11B0)

#define POP_CL_CONSTANT(name, value) POP_##name = (value),
enum { POP_CL_CONSTANTS(POP_CL_CONSTANT) };

/** A platform, device, context, queue, buffer, program or kernel. */
typedef void *pop_cl_object;

/* The last three parameters of a command, which are for events. */
#define POP_CL_EVENTS uint32_t, const pop_cl_object *, pop_cl_object *
#define POP_CL_NO_EVENTS 0, NULL, NULL

// clang-format off
#define POP_CL_FUNCTIONS(X) \
    X(int32_t, GetPlatformIDs, uint32_t, pop_cl_object *, uint32_t *) \
    X(int32_t, GetPlatformInfo, pop_cl_object, uint32_t, size_t, void *, size_t *) \
    X(int32_t, GetDeviceIDs, pop_cl_object, uint64_t, uint32_t, pop_cl_object *, uint32_t *) \
    X(int32_t, GetDeviceInfo, pop_cl_object, uint32_t, size_t, void *, size_t *) \
    X(pop_cl_object, CreateContext, const intptr_t *, uint32_t, const pop_cl_object *, void *, \
      void *, int32_t *) \
    X(pop_cl_object, CreateCommandQueue, pop_cl_object, pop_cl_object, uint64_t, int32_t *) \
    X(pop_cl_object, CreateBuffer, pop_cl_object, uint64_t, size_t, void *, int32_t *) \
    X(pop_cl_object, CreateProgramWithSource, pop_cl_object, uint32_t, const char **, \
      const size_t *, int32_t *) \
    X(pop_cl_object, CreateProgramWithBinary, pop_cl_object, uint32_t, const pop_cl_object *, \
      const size_t *, const unsigned char **, int32_t *, int32_t *) \
    X(int32_t, BuildProgram, pop_cl_object, uint32_t, const pop_cl_object *, const char *, void *, \
      void *) \
    X(int32_t, GetProgramInfo, pop_cl_object, uint32_t, size_t, void *, size_t *) \
    X(int32_t, GetProgramBuildInfo, pop_cl_object, pop_cl_object, uint32_t, size_t, void *, \
      size_t *) \
    X(pop_cl_object, CreateKernel, pop_cl_object, const char *, int32_t *) \
    X(int32_t, GetKernelWorkGroupInfo, pop_cl_object, pop_cl_object, uint32_t, size_t, void *, \
      size_t *) \
    X(int32_t, SetKernelArg, pop_cl_object, uint32_t, size_t, const void *) \
    X(int32_t, EnqueueNDRangeKernel, pop_cl_object, pop_cl_object, uint32_t, const size_t *, \
      const size_t *, const size_t *, POP_CL_EVENTS) \
    X(int32_t, EnqueueReadBuffer, pop_cl_object, pop_cl_object, uint32_t, size_t, size_t, void *, \
      POP_CL_EVENTS) \
    X(int32_t, EnqueueWriteBuffer, pop_cl_object, pop_cl_object, uint32_t, size_t, size_t, \
      const void *, POP_CL_EVENTS) \
    X(int32_t, EnqueueCopyBuffer, pop_cl_object, pop_cl_object, pop_cl_object, size_t, size_t, \
      size_t, POP_CL_EVENTS) \
    X(int32_t, EnqueueFillBuffer, pop_cl_object, pop_cl_object, const void *, size_t, size_t, \
      size_t, POP_CL_EVENTS) \
    X(int32_t, Finish, pop_cl_object) \
    X(int32_t, ReleaseKernel, pop_cl_object) \
    X(int32_t, ReleaseProgram, pop_cl_object) \
    X(int32_t, ReleaseMemObject, pop_cl_object) \
    X(int32_t, ReleaseCommandQueue, pop_cl_object) \
    X(int32_t, ReleaseContext, pop_cl_object)
// clang-format on

#define POP_CL_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
typedef struct {
    POP_CL_FUNCTIONS(POP_CL_MEMBER)
} pop_opencl;

typedef struct {
    pop_device_info info;
    pop_cl_object platform, id;
    uint64_t largest_buffer;
    bool has_doubles;
} pop_found_device;

static inline bool pop_opencl_lacks_memory(int32_t result) {
    return result == POP_CL_MEM_OBJECT_ALLOCATION_FAILURE || result == POP_CL_OUT_OF_RESOURCES ||
           result == POP_CL_OUT_OF_HOST_MEMORY || result == POP_CL_INVALID_BUFFER_SIZE;
}

/** Loads OpenCL into `cl`, and finds the device that the two options ask for. */
pop_status pop_opencl_choose(pop_opencl *cl, pop_device_kind kind, uint32_t number,
                             pop_found_device *device, pop_error *error);

#endif

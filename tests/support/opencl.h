/* Runs OpenCL C on the first device. Any failure, no device included, fails the test. */
#ifndef POP_TESTS_OPENCL_H
#define POP_TESTS_OPENCL_H

#include <CL/cl.h>

typedef struct {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
} opencl;

/** Builds `source` as OpenCL C 1.2 with exact division and square roots. It can include the public
 *  headers, and any file by its path from the repository's root. */
opencl opencl_build(const char *source);
void opencl_free(opencl *device);

/** A buffer that starts as a copy of `data`. Free it with clReleaseMemObject. */
cl_mem opencl_buffer(const opencl *device, const void *data, size_t bytes);
void opencl_read(const opencl *device, cl_mem buffer, void *data, size_t bytes);

typedef struct {
    const void *value;
    size_t bytes;
} opencl_argument;

/** Passes a variable, which is a cl_mem or a value, to a kernel. */
#define OPENCL_ARGUMENT(variable) ((opencl_argument){&(variable), sizeof(variable)})

/** Runs the kernel `name` once for each of `items` ids, and waits for it. */
void opencl_run(const opencl *device, const char *name, size_t items,
                const opencl_argument *arguments, size_t argument_count);

#endif

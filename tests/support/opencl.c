#include "support/opencl.h"

#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static const char build_options[] = "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt"
                                    " -I " POP_SOURCE_DIR "/include -I " POP_SOURCE_DIR;

static void expect_success(cl_int status, const char *action) {
    if (status != CL_SUCCESS)
        fail_msg("OpenCL error %d while %s", (int)status, action);
}

static cl_device_id first_device(void) {
    enum { MOST_PLATFORMS = 16 };
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_device_id id = NULL;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) == CL_SUCCESS)
        for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
            if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &id, NULL) == CL_SUCCESS)
                return id;
    fail_msg("no OpenCL device; install pocl-opencl-icd");
    return NULL;
}

static void print_build_log(cl_program program, cl_device_id id) {
    size_t bytes = 0;
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    assert_non_null(log);
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    fputs(log, stderr);
    free(log);
}

opencl opencl_build(const char *source) {
    cl_device_id id = first_device();
    cl_int status;
    opencl device;
    device.context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    expect_success(status, "making a context");
    device.queue = clCreateCommandQueue(device.context, id, 0, &status);
    expect_success(status, "making a queue");
    device.program = clCreateProgramWithSource(device.context, 1, &source, NULL, &status);
    expect_success(status, "reading the source");
    status = clBuildProgram(device.program, 1, &id, build_options, NULL, NULL);
    if (status != CL_SUCCESS)
        print_build_log(device.program, id);
    expect_success(status, "building");
    return device;
}

void opencl_free(opencl *device) {
    clReleaseProgram(device->program);
    clReleaseCommandQueue(device->queue);
    clReleaseContext(device->context);
}

cl_mem opencl_buffer(const opencl *device, const void *data, size_t bytes) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes,
                                   (void *)data, &status);
    expect_success(status, "making a buffer");
    return buffer;
}

void opencl_read(const opencl *device, cl_mem buffer, void *data, size_t bytes) {
    expect_success(
        clEnqueueReadBuffer(device->queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL),
        "reading a buffer");
}

void opencl_run(const opencl *device, const char *name, size_t items,
                const opencl_argument *arguments, size_t argument_count) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(device->program, name, &status);
    expect_success(status, "finding the kernel");
    for (cl_uint i = 0; i < argument_count; i++)
        expect_success(clSetKernelArg(kernel, i, arguments[i].bytes, arguments[i].value),
                       "passing an argument");
    expect_success(
        clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL),
        "starting the kernel");
    expect_success(clFinish(device->queue), "running the kernel");
    clReleaseKernel(kernel);
}

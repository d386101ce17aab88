/* What a test can learn of the stand-in for OpenCL. */
#ifndef POP_TESTS_DRIVER_OPENCL_H
#define POP_TESTS_DRIVER_OPENCL_H

enum { DRIVER_LARGEST_BUFFER = 4 << 20 };

extern long driver_launches;

#endif

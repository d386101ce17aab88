#include "support/awkward_floats.h"
#include "support/every_function.h"
#include "support/opencl.h"
#include "support/testing.h"

enum { CASES = 65536 };

static const char source[] =
    "#include <tests/support/every_function.h>\n"
    "__kernel void call(__global const float *x, __global const float *y, __global uint *out) {\n"
    "    uint i = get_global_id(0);\n"
    "    call_every_function(i, x[i], y[i], out + i * RESULT_WORDS);\n"
    "}\n";

#define NAME_WORDS(call) #call, "the fault of " #call,
static const char *const names[] = {EVERY_FUNCTION(NAME_WORDS, NAME_WORDS)};

static float x[CASES], y[CASES];
static uint32_t on_device[CASES][RESULT_WORDS];

TEST(the_device_gives_the_bits_of_the_cpu) {
    for (uint32_t i = 0; i < CASES; i++)
        awkward_pair(i, &x[i], &y[i]);
    opencl device = opencl_build(source);
    cl_mem xs = opencl_buffer(&device, x, sizeof x), ys = opencl_buffer(&device, y, sizeof y);
    cl_mem results = opencl_buffer(&device, on_device, sizeof on_device);
    opencl_argument arguments[] = {OPENCL_ARGUMENT(xs), OPENCL_ARGUMENT(ys),
                                   OPENCL_ARGUMENT(results)};
    opencl_run(&device, "call", CASES, arguments, 3);
    opencl_read(&device, results, on_device, sizeof on_device);
    clReleaseMemObject(xs);
    clReleaseMemObject(ys);
    clReleaseMemObject(results);
    opencl_free(&device);

    for (uint32_t i = 0; i < CASES; i++) {
        uint32_t on_cpu[RESULT_WORDS];
        call_every_function(i, x[i], y[i], on_cpu);
        for (size_t word = 0; word < RESULT_WORDS; word++)
            if (on_cpu[word] != on_device[i][word])
                fail_msg("%s at x = %a, y = %a: %08x on the CPU, %08x on the device", names[word],
                         x[i], y[i], on_cpu[word], on_device[i][word]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_device_gives_the_bits_of_the_cpu)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

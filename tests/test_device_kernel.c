/* The shared half of each shipped model as OpenCL C, and its kernels' bits on a device. */
#include "support/opencl.h"
#include "support/sims.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static opencl build_shared_half(const pop_model *model) {
    const pop_model_def *def = pop_model_describe(model);
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    assert_non_null(text);
    for (uint32_t part = 0; part < def->part_count; part++)
        if (def->parts[part]->lanes)
            fprintf(text, "#define POP_PART_%s %u\n", def->parts[part]->id, part);
    fputs(pop_model_source(model), text);
    fclose(text);
    opencl device = opencl_build(source);
    free(source);
    return device;
}

TEST(every_shipped_model_builds_with_all_its_kernels) {
    for (size_t i = 0; pop_shipped_id(i); i++) {
        pop_model *model = model_shipped(pop_shipped_id(i), POP_ISA_BEST);
        opencl device = build_shared_half(model);
        size_t kernels;
        clGetProgramInfo(device.program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
        assert_int_equal(pop_model_part(model, POP_KERNEL_PART, (uint32_t)kernels), POP_NONE);
        assert_true(!kernels ||
                    pop_model_part(model, POP_KERNEL_PART, (uint32_t)kernels - 1) != POP_NONE);
        opencl_free(&device);
        pop_model_close(model);
    }
}

/* One kernel is replaced by a spy, which copies what a pass begins with into one heap. */
static struct {
    const pop_model_def *def;
    const pop_part *kernel;
    pop_frame frame;
    pop__view view;
    size_t used;
    _Alignas(64) uint8_t heap[1 << 20];
} pass;

static pop_address put(const void *data, size_t bytes) {
    if (!data)
        return NULL;
    size_t offset = pass.used;
    pass.used += (bytes + 63) / 64 * 64;
    assert_true(pass.used <= sizeof pass.heap);
    memcpy(pass.heap + offset, data, bytes);
    return (pop_address)offset; // NOLINT(performance-no-int-to-ptr): on a device it is an offset
}

static void lay_out(const pop_frame *frame) {
    uint32_t table = pass.kernel->kernel.table;
    const pop_part *part = pass.def->parts[table];
    const pop__view *from = (const pop__view *)frame->views + table;
    pop__view views[POP_MAX_PARTS] = {{.rows = 0}};
    pass.used = 64; /* address 0 means none */
    pass.view = (pop__view){.rows = from->rows, .live = from->live};
    pass.view.alive = put(from->alive, from->rows);
    pass.view.keys = put(from->keys, from->rows * sizeof(uint64_t));
    for (uint32_t lane = 0; lane < part->lane_count; lane++)
        pass.view.lanes[lane] =
            put(from->lanes[lane], (size_t)from->rows * pop_type_size(part->lanes[lane].type));
    views[table] = pass.view;
    pass.frame = *frame;
    pass.frame.views = put(views, sizeof views);
    pass.frame.params = put(frame->params, pass.def->params_size);
    pass.frame.globals = put(frame->globals, pass.def->globals_size);
}

static pop_outcome spy(const pop_frame *frame, const pop_block *block, const uint32_t *offsets,
                       uint32_t count) {
    if (!pass.used)
        lay_out(frame);
    return pass.kernel->kernel.run_rows(frame, block, offsets, count);
}

static void run_on_device(const opencl *device) {
    char name[64];
    uint32_t first_fault = POP_NONE;
    assert_true(pass.used);
    snprintf(name, sizeof name, "pop_kernel_%s", pass.kernel->id);
    cl_mem heap = opencl_buffer(device, pass.heap, pass.used);
    cl_mem frame = opencl_buffer(device, &pass.frame, sizeof pass.frame);
    cl_mem fault = opencl_buffer(device, &first_fault, sizeof first_fault);
    opencl_argument arguments[] = {
        {&heap, sizeof(cl_mem)}, {&frame, sizeof(cl_mem)}, {&fault, sizeof(cl_mem)}};
    opencl_run(device, name, ((size_t)pass.view.rows + 1023) / 1024 * 1024, arguments, 3);
    opencl_read(device, heap, pass.heap, pass.used);
    opencl_read(device, fault, &first_fault, sizeof first_fault);
    assert_int_equal(first_fault, POP_NONE);
    clReleaseMemObject(heap);
    clReleaseMemObject(frame);
    clReleaseMemObject(fault);
    pass.used = 0;
}

static void expect_lane(pop_sim *sim, const char *id) {
    pop_lane lane = model_lane(pop_sim_model(sim), "node", id);
    pop_borrowed on_cpu = pop_borrow(sim, lane, false);
    assert_memory_equal(pass.heap + (size_t)pass.view.lanes[lane.index], on_cpu.values,
                        (size_t)on_cpu.count * pop_type_size(lane.type));
    pop_release(sim, lane);
}

/* The spy watches a plain run, and the device is compared with a run on the fast path. */
static void expect_same_bits(const char *kernel, uint32_t ticks) {
    static const char settings[] = "num_agents=20001 initial_outbreak_size=2000 "
                                   "virus_spread_chance=0.1 virus_check_frequency=3 "
                                   "recovery_chance=0.4 gain_resistance_chance=0.3";
    pop_model *model = model_shipped("virus_network", POP_ISA_BEST);
    opencl device = build_shared_half(model);
    pop_model_def def = *(pass.def = pop_model_describe(model));
    const pop_part *parts[POP_MAX_PARTS];
    uint32_t index;
    assert_int_equal(pop_model_find_part(model, POP_KERNEL_PART, kernel, &index, NULL), POP_OK);
    pop_part spying = *(pass.kernel = def.parts[index]);
    spying.kernel.run_rows = spy;
    for (uint32_t part = 0; part < def.part_count; part++)
        parts[part] = part == index ? &spying : def.parts[part];
    def.parts = parts;

    pop_sim *sims[] = {sim_open(&def, (pop_options){.plain = true}, settings),
                       sim_build(model, (pop_options){0}, settings)};
    if (!ticks) {
        run_on_device(&device);
        expect_lane(sims[1], "x");
        expect_lane(sims[1], "y");
        expect_lane(sims[1], "timer");
    }
    for (uint32_t tick = 0; tick < ticks; tick++) {
        for (uint32_t i = 0; i < 2; i++) {
            pop_population node = {spying.kernel.table};
            pop_graph contacts = {pop_model_part(model, POP_GRAPH_PART, 0)};
            /* From here on, keys are stored and some rows are retired. */
            for (uint32_t slot = 0; tick == ticks / 2 && slot < 3000; slot += 3) {
                pop_graph_add_edge(sims[i], contacts, slot + 1, pop_spawn(sims[i], node));
                pop_retire(sims[i], node, slot * 2 + 3);
            }
            sim_step(sims[i], 1);
        }
        run_on_device(&device);
        expect_lane(sims[1], "state");
    }
    opencl_free(&device);
    sim_close(sims[0]);
    sim_close(sims[1]);
}

TEST(place_gives_the_bits_of_the_cpu) {
    expect_same_bits("place", 0);
}

TEST(progress_gives_the_bits_of_the_cpu) {
    expect_same_bits("progress", 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shipped_model_builds_with_all_its_kernels),
        cmocka_unit_test(place_gives_the_bits_of_the_cpu),
        cmocka_unit_test(progress_gives_the_bits_of_the_cpu)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

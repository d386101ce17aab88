/* A lane of two states as bit planes on the device, where they stay from tick to tick. */
#include "phase/automaton.h"
#include "phase/on_device.h"
#include "store/memo.h"

#include <stdio.h>

#define PROGRAM "phase/automaton_bits.cl"

enum { SPANS_PER_COUNTER = 8 };

typedef struct {
    pop_digest digest;
    pop_region planes[2];
    uint32_t now;
    int64_t counted;
} bit_planes;

/* Only a rule's first table gets a program of its own, or every live edit would wait for a build.
 */
typedef struct {
    uint32_t truths, neighbors;
    char defines[64];
} own_program;

static size_t spans_in_row(const pop_sim *sim) {
    return (sim->head.extent.width - 1) / POP_SPAN + 1;
}

static void convert(pop_sim *sim, const char *kernel, const bit_planes *bits, uint64_t states) {
    pop_extent extent = sim->head.extent;
    POP_LAUNCH(sim, PROGRAM, kernel, spans_in_row(sim) * extent.height * (POP_SPAN / POP_RUN),
               states, bits->planes[bits->now].address, extent.width, extent.height,
               (uint64_t)bits->counted);
}

static void restore(pop_sim *sim, pop_digest *digest, uint64_t address) {
    convert(sim, "unpack_cells", (const bit_planes *)digest, address);
}

static void count(pop_sim *sim, pop_digest *digest, int64_t value, uint64_t total) {
    const bit_planes *bits = (const bit_planes *)digest;
    pop_extent extent = sim->head.extent;
    size_t spans = spans_in_row(sim) * extent.height;
    bool set = value == bits->counted;
    POP_LAUNCH(sim, PROGRAM, "count_bits", spans / SPANS_PER_COUNTER + 1,
               bits->planes[bits->now].address, spans,
               set ? 0 : (uint64_t)extent.width * extent.height, set ? 1 : UINT64_MAX, total);
}

static bit_planes *packed(pop_sim *sim, pop_lane lane, int64_t counted) {
    static const pop_memo_kind kind = {sizeof(bit_planes), 0};
    bit_planes *bits = pop_sim_memo(sim, &kind, pop_lane_key(lane));
    if (!bits || (pop_device_digest(sim, lane) == &bits->digest && bits->counted == counted))
        return bits;
    uint64_t states = pop_device_lane(sim, lane, POP_READS);
    for (int i = 0; i < 2; i++)
        pop_device_reserve(sim, &bits->planes[i],
                           spans_in_row(sim) * (sim->head.extent.height + 1) * (POP_SPAN / 8));
    bits->digest = (pop_digest){.restore = restore, .count = count};
    bits->counted = counted;
    convert(sim, "pack_cells", bits, states);
    return bits;
}

/* As next_cells takes it. */
static uint32_t truths_of(const pop_rule_table *table, int64_t counted) {
    uint32_t truths = 0;
    for (uint32_t state = 0; state < 2; state++)
        for (uint32_t near = 0; near < table->counts; near++)
            truths |= (uint32_t)(table->fates[state * table->counts + near].then == counted)
                      << (2 * near + (state == counted));
    return truths;
}

static const char *defines_for(const pop_automaton *self, uint32_t truths, uint32_t neighbors) {
    static const pop_memo_kind kind = {sizeof(own_program), 0};
    own_program *own = pop_sim_memo(self->sim, &kind, (uintptr_t)self);
    if (own && !own->neighbors) {
        *own = (own_program){truths, neighbors, ""};
        snprintf(own->defines, sizeof own->defines, "#define RULE %uu\n#define NEIGHBORS %uu",
                 truths, neighbors);
    }
    return own && own->truths == truths && own->neighbors == neighbors ? own->defines : NULL;
}

void pop_automaton_run_bits_on_device(const pop_automaton *self) {
    pop_sim *sim = self->sim;
    pop_lane lane = self->request.lane;
    bit_planes *bits = packed(sim, lane, self->request.value);
    if (!bits)
        return;
    pop_lattice grid = pop_lattice_of(sim, lane.part, self->request.shape);
    uint32_t truths = truths_of(&self->table, bits->counted), neighbors = self->table.counts - 1;
    pop_device_launch(
        sim,
        &(pop_launch){.file = PROGRAM,
                      .defines = defines_for(self, truths, neighbors),
                      .name = "step_bits",
                      .items = spans_in_row(sim) * ((grid.extent.height - 1) / POP_BAND_ROWS + 1),
                      .blob = &grid,
                      .blob_size = sizeof grid,
                      POP_NUMBERS(bits->planes[bits->now].address, bits->planes[!bits->now].address,
                                  truths, neighbors, bits->now)});
    bits->now = !bits->now;
    bits->digest.ahead = true;
    pop_device_set_digest(sim, lane, &bits->digest);
}

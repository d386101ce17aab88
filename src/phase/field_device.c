#include "phase/field.h"
#include "phase/on_device.h"
#include "store/memo.h"

#define PROGRAM "phase/field.cl"
#define DEPOSITS "phase/field_deposit.cl"

_Static_assert(4 * POP_GROUP == POP_BLOCK_ROWS, "a group decays a block");

/* Which blocks may hold something. Deposits keep that up, and decay finds it out. */
typedef struct {
    pop_digest digest;
    pop_region filled;
} survey;

typedef struct {
    uint64_t values, filled;
    pop_digest *digest;
    bool trusted;
} open_field;

static open_field open_to_write(pop_sim *sim, pop_lane field) {
    static const pop_memo_kind kind = {sizeof(survey), 0};
    survey *memo = pop_sim_memo(sim, &kind, pop_lane_key(field));
    if (!memo)
        return (open_field){0};
    bool trusted = pop_device_digest(sim, field) == &memo->digest && !sim->options.plain;
    size_t blocks = pop_table_blocks(pop_sim_table(sim, field.part));
    return (open_field){pop_device_lane(sim, field, POP_WRITES),
                        pop_device_reserve(sim, &memo->filled, blocks * sizeof(uint32_t)),
                        &memo->digest, trusted};
}

void pop_decay_on_device(pop_sim *sim, pop_lane field, float kept, float least) {
    open_field own = open_to_write(sim, field);
    POP_LAUNCH(sim, PROGRAM, "decay_cells", (sim->head.views[field.part].rows + (size_t)3) / 4,
               own.values, own.filled, own.trusted, pop_float_to_bits(kept),
               pop_float_to_bits(least));
    pop_device_set_digest(sim, field, own.digest);
}

void pop_diffuse_on_device(pop_sim *sim, pop_lane field, const pop_diffusion *rule,
                           const pop_lane *walls, pop_fault_reporter *report) {
    pop_lattice grid = pop_lattice_of(sim, field.part, rule->shape);
    uint64_t wall_values = walls ? pop_device_lane(sim, *walls, POP_READS) : 0;
    pop_lane_flip values = pop_device_flip(sim, field);
    POP_LAUNCH_WITH(sim, PROGRAM, "diffuse_cells", sim->head.views[field.part].rows, grid,
                    values.from, values.to, pop_float_to_bits(rule->part), wall_values, rule->wall,
                    pop_device_ticket(sim, report, pop_lane_key(field)));
}

static pop_deposit_call describe(pop_sim *sim, pop_lane amount, pop_depositors who) {
    pop_deposit_call call = {.value = (uint64_t)who.value,
                             .extent = sim->head.extent,
                             .world_width = sim->world_width,
                             .world_height = sim->world_height,
                             .rows = sim->head.views[amount.part].rows,
                             .filter_size = pop_type_size(who.filter.type),
                             .spare_bits =
                                 pop_deposit_spare_bits(sim->head.views[amount.part].live)};
    call.amounts = pop_device_lane(sim, amount, POP_READS);
    call.place = pop_device_lane(sim, who.place, POP_READS);
    call.y = who.by_position ? pop_device_lane(sim, who.y, POP_READS) : 0;
    call.filter = who.filtered ? pop_device_lane(sim, who.filter, POP_READS) : 0;
    call.alive = pop_device_alive(sim, amount.part);
    return call;
}

static void sweep(pop_sim *sim, const char *kernel, const pop_deposit_call *call) {
    pop_device_launch(sim, &(pop_launch){.file = DEPOSITS,
                                         .name = kernel,
                                         .items = call->rows,
                                         .blob = call,
                                         .blob_size = sizeof *call});
}

static void add_up(pop_sim *sim, pop_lane field, pop_deposit_call *call) {
    static const pop_memo_kind kind = {sizeof(pop_region), 0};
    pop_region *book = pop_sim_memo(sim, &kind, 0);
    if (!book)
        return;
    call->accounts =
        pop_device_reserve(sim, book, sim->head.views[field.part].rows * sizeof(pop_split_account));
    sweep(sim, "find_exponents", call);
    sweep(sim, "add_units", call);
}

void pop_deposit_on_device(pop_sim *sim, pop_lane field, pop_lane amount, pop_depositors who,
                           bool adding, pop_fault_reporter *report, uint64_t subject) {
    pop_deposit_call call = describe(sim, amount, who);
    open_field own = open_to_write(sim, field);
    call.field = own.values;
    call.filled = own.filled;
    call.ticket = pop_device_ticket(sim, report, subject);
    if (adding) {
        add_up(sim, field, &call);
        call.ticket = pop_device_ticket(sim, report, subject);
    }
    sweep(sim, adding ? "settle_cells" : "raise_cells", &call);
    if (own.trusted)
        pop_device_set_digest(sim, field, own.digest);
}

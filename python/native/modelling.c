#include "modelling.h"

#include "base/error.h"
#include "cli/program.h"
#include "store/state.h"

void python_fail(pop_sim *sim, const char *exception, const char *traceback) {
    pop_fail(sim, "%s", exception);
    if (*traceback)
        pop_error_append(&sim->error, "\n%s", traceback);
}

int python_command(int argc, char **argv, const char *const *sweep_worker,
                   const char *const *app_worker, const char *model_text,
                   const char *const *c_sweep_worker) {
    return cli_main(
        argc, argv,
        &(cli_interpreter){python_load, sweep_worker, app_worker, model_text, c_sweep_worker});
}

void python_list_occupants(const pop_occupancy *occupancy, const int64_t *places, size_t count,
                           int64_t *starts, int64_t *slots) {
    starts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        pop_occupants here = pop_occupants_at(occupancy, (uint32_t)places[i]);
        for (uint32_t nth = 0; nth < here.count; nth++)
            *slots++ = here.slots[nth];
        starts[i + 1] = starts[i] + here.count;
    }
}

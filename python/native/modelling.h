/* For models that are written in Python (populace/modelling). */
#ifndef POP_PYTHON_MODELLING_H
#define POP_PYTHON_MODELLING_H

#include <populace/kernel/plane.h> /* for the plane's forms */
#include <populace/populace.h>

/** Every hook of such a model. Its context says which. (_hooks.py) */
extern pop_status python_hook(pop_sim *sim, const pop_call *call);

/** Fails the simulation for an exception, unless the engine raised it, and says where it arose. */
void python_fail(pop_sim *sim, const char *exception, const char *traceback);

/** As `load` in cli/program.h. (_command.py) */
extern const pop_model_def *python_load(const char *path, pop_error *error);

/** Runs the command line in this process, and returns its exit status. */
int python_command(int argc, char **argv, const char *const *sweep_worker,
                   const char *const *app_worker, const char *model_text,
                   const char *const *c_sweep_worker);

/** Copies the occupants of each of `count` places to `slots`, one place after another. `starts`
 *  gets where each place's begin, and then their total. */
void python_list_occupants(const pop_occupancy *occupancy, const int64_t *places, size_t count,
                           int64_t *starts, int64_t *slots);

#endif

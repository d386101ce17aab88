/* The checks themselves. Each returns with its finding filled in. check.c lists them. */
#ifndef POP_CHECK_CHECKS_H
#define POP_CHECK_CHECKS_H

#include "check/trial.h"

typedef void pop_check_function(const pop_trial *trial, pop_finding *finding);

/* contracts.c */
pop_check_function pop_check_definition, pop_check_run, pop_check_actions, pop_check_statistics,
    pop_check_scenario;

/* edits.c */
pop_check_function pop_check_edits;

/* sameness.c */
pop_check_function pop_check_repeat, pop_check_reset, pop_check_copy, pop_check_resume,
    pop_check_sampling, pop_check_views, pop_check_skipping, pop_check_device;

/* threads.c, seeds.c */
pop_check_function pop_check_threads, pop_check_seeds;

/* rebuilds.c */
pop_check_function pop_check_isas, pop_check_compilers, pop_check_sanitizers;

/* libm.c, vectors.c */
pop_check_function pop_check_libm, pop_check_vectors;

#endif

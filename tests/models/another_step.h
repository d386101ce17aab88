/* Includes the shipped model SHIPPED without its step, so that a test can give it another. */
#include <populace/model.h>

#pragma push_macro("POP_STEP")
#undef POP_STEP
#define POP_STEP POP_UNUSED static void shipped_step(pop_sim *sim, POP_UNUSED const pop_params *p)
#include SHIPPED // NOLINT(bugprone-suspicious-include)
#pragma pop_macro("POP_STEP")

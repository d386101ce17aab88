/* What serial code calls: a model's hooks, or a program between two ticks.
 *
 * None of these returns a status. A call that fails marks the simulation failed, and later calls
 * change nothing and return 0 or POP_NONE, so a model carries no error plumbing. */
#ifndef POPULACE_HOST_H
#define POPULACE_HOST_H

#include <populace/host/generators.h>
#include <populace/host/graph.h>
#include <populace/host/grid.h>
#include <populace/host/lanes.h>
#include <populace/host/population.h>
#include <populace/host/serial.h>

#endif

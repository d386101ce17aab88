/* What serial code calls: a model's hooks, or a program between two ticks.
 *
 * None of these returns a status. A call that fails marks the simulation failed, and later calls
 * change nothing, so a model carries no error plumbing. They return 0 or POP_NONE, except that
 * plain reads such as pop_get and pop_alive still give what was there. */
#ifndef POPULACE_HOST_H
#define POPULACE_HOST_H

#include <populace/host/choices.h>
#include <populace/host/cohorts.h>
#include <populace/host/crowds.h>
#include <populace/host/exposure.h>
#include <populace/host/fields.h>
#include <populace/host/generators.h>
#include <populace/host/graph.h>
#include <populace/host/grid.h>
#include <populace/host/history.h>
#include <populace/host/lanes.h>
#include <populace/host/map.h>
#include <populace/host/masks.h>
#include <populace/host/plane.h>
#include <populace/host/population.h>
#include <populace/host/serial.h>
#include <populace/host/transmission.h>
#include <populace/host/turns.h>
#include <populace/host/vacancies.h>

#endif

/* Random values from named laws. Each function spends its draw once. An argument outside its
 * domain, NaN included, fails the simulation with POP_FAULT_ARGUMENT. */
#ifndef POPULACE_KERNEL_DISTRIBUTIONS_H
#define POPULACE_KERNEL_DISTRIBUTIONS_H

#include <populace/kernel/continuous.h>
#include <populace/kernel/discrete.h>
#include <populace/kernel/lots.h>

#endif

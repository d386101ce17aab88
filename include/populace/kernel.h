/* The half of a model that the host and a device share: parameters, lanes, helpers and kernels.
 * It builds as C17 and as OpenCL C 1.2, and gives the same bits on both. */
#ifndef POPULACE_KERNEL_H
#define POPULACE_KERNEL_H

#include <populace/kernel/access.h>
#include <populace/kernel/best_cell.h>
#include <populace/kernel/declare_kernel.h>
#include <populace/kernel/declare_model.h>
#include <populace/kernel/declare_pairs.h>
#include <populace/kernel/declare_rule.h>
#include <populace/kernel/declare_tables.h>
#include <populace/kernel/distributions.h>
#include <populace/kernel/fields.h>
#include <populace/kernel/maths.h>
#include <populace/kernel/references.h>

#endif

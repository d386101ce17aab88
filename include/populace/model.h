/* The one header of a model's file. */
#ifndef POPULACE_MODEL_H
#define POPULACE_MODEL_H

#include <populace/kernel.h>

#ifdef POP_HOST
#include <populace/host.h>
#include <populace/host/declare_hooks.h>
#endif

#endif

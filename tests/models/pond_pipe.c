#include <populace/model.h>

#define POND_EDGES (POP_REFLECT_X | POP_WRAP_Y)
#include "pond.h"

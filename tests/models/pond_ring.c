#include <populace/model.h>

#define POND_EDGES POP_WRAP_X
#include "pond.h"

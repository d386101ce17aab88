#include <populace/model.h>

POP_MODEL(bad, "Bad", "A default lies outside its range.", INT(days, "Days", 12, 1, 9));

POP_STEP {}

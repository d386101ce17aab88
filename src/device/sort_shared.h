#ifndef POP_DEVICE_SORT_SHARED_H
#define POP_DEVICE_SORT_SHARED_H

#include "device/group_shared.h"

enum {
    POP_SUM_TILE = 4 * POP_GROUP,  /**< numbers that a group adds up at once */
    POP_SORT_TILE = 8 * POP_GROUP, /**< keys for each group */
    POP_MOST_DIGIT_BITS = 8        /**< so that each member of a group looks after one digit */
};

#endif

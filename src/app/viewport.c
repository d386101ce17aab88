#include "app/viewport.h"

#include "app/channel.h"
#include "base/error.h"

#include <math.h>
#include <string.h>

pop_status pop_viewport_read(json_t *command, pop_viewport *viewport, pop_error *error) {
    enum { MOST_SIDE = 16384, USUAL_POINTS = 100000, MOST_POINTS = 500000 };
    const double most_pixels = 2e6, farthest = 1e30;
    const char *agents = pop_json_text_at(command, "agents");
    json_t *rect = json_object_get(command, "rect");
    double width = json_number_value(json_object_get(command, "width"));
    double height = json_number_value(json_object_get(command, "height")), at[4] = {0, 0, 1, 1};
    bool sound = width >= 1 && width <= MOST_SIDE && height >= 1 && height <= MOST_SIDE &&
                 (!rect || json_unpack(rect, "[FFFF!]", at, at + 1, at + 2, at + 3) == 0);
    for (int i = 0; i < 2 && sound; i++)
        sound = -farthest < at[i] && at[i] <= at[i + 2] && at[i + 2] < farthest;
    if (!sound)
        return pop_error_set(error, POP_EINPUT,
                             "a frame's sides are from 1 to %d, and its rect is four numbers with "
                             "the least x and y first",
                             MOST_SIDE);
    double scale = fmin(1, sqrt(most_pixels / (width * height)));
    *viewport = (pop_viewport){.width = width * scale,
                               .height = height * scale,
                               .has_rect = rect != NULL,
                               .rect = {(float)at[0], (float)at[1], (float)at[2], (float)at[3]},
                               .most_points = strcmp(agents, "density") == 0  ? 0
                                              : strcmp(agents, "points") == 0 ? MOST_POINTS
                                                                              : USUAL_POINTS,
                               .edges = !json_is_false(json_object_get(command, "edges"))};
    return POP_OK;
}

#include <populace/host/generators.h>

#include <math.h>

/* The chance that two uniform points of the rectangle lie within `radius`, up to its shorter side.
 */
static double chance_within(double width, double height, double radius) {
    double across = radius / width, up = radius / height;
    return across * up * (M_PI - 4.0 / 3 * (across + up) + across * up / 2);
}

double pop_geometric_radius(double width, double height, uint32_t node_count, double mean_degree) {
    if (!(isfinite(width) && isfinite(height) && width >= 0 && height >= 0 && mean_degree >= 0))
        return NAN;
    double low = 0, high = width < height ? width : height;
    if (mean_degree == 0 || high == 0)
        return 0;
    if (node_count < 2)
        return high;
    double wanted = mean_degree / (node_count - 1);
    for (double middle; (middle = low + (high - low) / 2) > low && middle < high;)
        if (chance_within(width, height, middle) < wanted)
            low = middle;
        else
            high = middle;
    return high;
}

/* The distance from a run to an observed series. */
#include "study/plan.h"

#include <math.h>

const char *const pop_distance_names[] = {"rmse", "mae", "sqrt-rmse", "scaled-rmse", NULL};

static double signed_root(double value) {
    return copysign(sqrt(fabs(value)), value);
}

double pop_observed_gap(const pop_observed *observed, size_t row, const double *columns,
                        size_t *count) {
    double sum = 0;
    for (uint32_t i = 0; i < observed->column_count; i++) {
        double seen = observed->values[i * observed->row_count + row];
        double made = columns[observed->columns[i]], gap = made - seen;
        if (isnan(seen))
            continue;
        if (observed->distance == POP_SQRT_RMSE)
            gap = signed_root(made) - signed_root(seen);
        if (observed->distance == POP_SCALED_RMSE)
            gap /= observed->scales[i];
        sum += observed->distance == POP_MAE ? fabs(gap) : gap * gap;
        ++*count;
    }
    return sum;
}

double pop_observed_distance(const pop_observed *observed, double gaps, size_t count) {
    double mean = count ? gaps / (double)count : NAN;
    return observed->distance == POP_MAE ? mean : sqrt(mean);
}

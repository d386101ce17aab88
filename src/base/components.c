#include "base/components.h"

/* Rem's union with splicing: climb from both ends at once, always moving the one with the larger
 * parent. A parent is never larger than its child, so a root is the smallest node of its tree. */
static void unite(uint32_t *parents, uint32_t a, uint32_t b) {
    while (parents[a] != parents[b]) {
        uint32_t high = parents[a] > parents[b] ? a : b, low = a ^ b ^ high;
        uint32_t above = parents[high];
        parents[high] = parents[low];
        if (above == high)
            return;
        a = above;
        b = low;
    }
}

uint32_t pop_components_label(uint32_t node_count, const uint32_t *sources, const uint32_t *targets,
                              size_t edge_count, uint32_t *labels) {
    enum { AHEAD = 16 };
    for (uint32_t node = 0; node < node_count; node++)
        labels[node] = node;
    for (size_t e = 0; e < edge_count; e++) {
        if (e + AHEAD < edge_count) {
            __builtin_prefetch(&labels[sources[e + AHEAD]]);
            __builtin_prefetch(&labels[targets[e + AHEAD]]);
        }
        unite(labels, sources[e], targets[e]);
    }
    uint32_t count = 0;
    for (uint32_t node = 0; node < node_count; node++) {
        count += labels[node] == node;
        labels[node] = labels[labels[node]];
    }
    return count;
}

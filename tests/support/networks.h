/* Reading networks in tests. */
#ifndef POP_TESTS_NETWORKS_H
#define POP_TESTS_NETWORKS_H

#include <populace/network.h>

/** A refusal fails the test. */
pop_network *network_read(const char *path, pop_network_options options);
void network_expect_refused(const char *path, pop_network_options options, const char *message);

/** Such as "a>b b=c", where = marks a mutual edge. Both hold until the next call. */
const char *network_edges_text(const pop_network *network);
/** "directed NODES | EDGES | ATTRIBUTE: VALUES | ...", with - for a missing value. */
const char *network_text(const pop_network *network);

#endif

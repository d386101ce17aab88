/* Preloaded into the app, this refuses one allocation: of the server, or of its workers, who count
 * together. The file "refusals" holds the numbers below. */
#include "support/failing_allocator.h"

#include <fcntl.h>
#include <stdatomic.h>

static struct {
    atomic_long asked;
    long refused, in_workers;
} * trial;

static bool refuses(void) {
    return ++trial->asked == trial->refused;
}

__attribute__((constructor)) static void join_trial(int argc, char **argv) {
    int file = open("refusals", O_RDWR);
    trial = mmap(NULL, sizeof *trial, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    bool is_worker = strstr(argv[argc - 1], "worker");
    if (trial->in_workers == is_worker)
        allocator.refuses = refuses;
}

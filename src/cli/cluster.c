/* Joining the ranks, and passing letters. */
#include "cli/cluster_link.h"

#include "base/error.h"
#include "store/random.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MODULE "populace-mpi.so"
#define WAYS_OUT "; or split the study with --shard I/N and --no-mpi"

/* How many ranks the launcher says there are. PMIx does not say, which gives -1. */
static long ranks_launched(void) {
    const char *size = getenv("PMI_SIZE");
    size = size ? size : getenv("OMPI_COMM_WORLD_SIZE");
    return size ? strtol(size, NULL, 10) : getenv("PMIX_RANK") ? -1 : 1;
}

/* It is beside the program in a build, and among the libraries once installed. */
static pop_status load_link(cli_cluster *cluster, pop_error *error) {
    char program[PATH_MAX], path[2 * PATH_MAX];
    const char *folder = realpath("/proc/self/exe", program) ? dirname(program) : "/";
    snprintf(path, sizeof path, "%s/" MODULE, folder);
    if (access(path, F_OK) != 0)
        snprintf(path, sizeof path, "%s/" POP_MODULE_FOLDER "/" MODULE, folder);
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (module && (cluster->link = dlsym(module, POP_MPI_LINK)))
        return POP_OK;
    return pop_error_set(error, POP_EIO,
                         "this Populace cannot use MPI (%s); build it where the MPI library's "
                         "headers are installed" WAYS_OUT,
                         dlerror());
}

pop_status cli_cluster_join(cli_cluster *cluster, int argc, char **argv, pop_error *error) {
    long ranks = ranks_launched();
    if (ranks == 1)
        return POP_OK;
    if (load_link(cluster, error))
        return POP_EIO;
    uint64_t command = 0;
    for (int i = 0; i < argc; i++)
        command = pop_hash_name(argv[i], command);
    cluster->place = cluster->link->join(command);
    if (!cluster->place.agreed)
        return pop_error_set(error, POP_EINPUT,
                             "the ranks have different commands; to have each run a study or a "
                             "shard of its own, add --no-mpi");
    if (ranks < 0 || cluster->place.size == ranks)
        return POP_OK;
    return pop_error_set(error, POP_EIO,
                         "%ld ranks were started but MPI sees %d, so Populace was built with "
                         "another MPI library than the launcher's; build it again with that "
                         "one" WAYS_OUT,
                         ranks, cluster->place.size);
}

void cli_cluster_share(const cli_cluster *cluster, pop_crew_options *options) {
    if (!cluster->link)
        return;
    uint32_t cores = pop_cores_available() / (uint32_t)cluster->place.on_cores;
    if (!options->cores)
        options->cores = cores ? cores : 1;
    if (!options->memory)
        options->memory = pop_memory_available() / (size_t)cluster->place.on_node;
}

/* A rank that can neither read nor answer would leave the others waiting for ever. */
static void *make_room(cli_cluster *cluster, pop_bytes *bytes, size_t size) {
    bytes->size = 0;
    void *room = pop_bytes_extend(bytes, size);
    if (room)
        return room;
    fputs("populace: out of memory\n", stderr);
    cluster->link->abort();
    _exit(1);
}

void cli_cluster_read(cli_cluster *cluster, pop_mpi_letter letter) {
    cluster->link->receive(letter, make_room(cluster, &cluster->in, letter.size));
}

void cli_cluster_draft(cli_cluster *cluster, const void *data, size_t size) {
    memcpy(make_room(cluster, &cluster->out, size), data, size);
}

pop_mpi_letter cli_cluster_await(const cli_cluster *cluster, int rank) {
    enum { LONGEST_NAP = 5000 };
    pop_mpi_letter letter;
    for (useconds_t nap = 20; !cluster->link->peek(rank, &letter);
         nap += nap < LONGEST_NAP ? nap / 4 : 0)
        usleep(nap);
    return letter;
}

void cli_cluster_begin(cli_cluster *cluster, const char *plan) {
    cluster->begun = true;
    for (int rank = 1; rank < cluster->place.size; rank++)
        cluster->link->send((pop_mpi_letter){rank, CLI_LETTER_PLAN, plan ? strlen(plan) + 1 : 0},
                            plan);
}

void cli_cluster_leave(cli_cluster *cluster) {
    if (!cluster->link)
        return;
    if (cluster->place.rank == 0 && !cluster->begun)
        cli_cluster_begin(cluster, NULL);
    cluster->link->leave();
    free(cluster->in.data);
    free(cluster->out.data);
    *cluster = (cli_cluster){0};
}

/* A study under mpirun. Rank 0 alone touches the folder. Every rank has a crew, so a model that
 * crashes ends no rank. The others speak first and rank 0 answers, so no two sends can wait for
 * each other. */
#ifndef POP_CLI_CLUSTER_H
#define POP_CLI_CLUSTER_H

#include "base/bytes.h"
#include "mpi/link.h"

#include <populace/sweep.h>

/** A zeroed one is a process on its own. */
typedef struct {
    const pop_mpi_link *link;
    pop_mpi_place place;
    bool begun; /**< whether rank 0 has sent the plan */
    pop_bytes in, out;
} cli_cluster;

/** Does nothing unless a launcher started several ranks. */
pop_status cli_cluster_join(cli_cluster *cluster, int argc, char **argv, pop_error *error);

/** Gives this rank its share of the machine, wherever the options leave that open. */
void cli_cluster_share(const cli_cluster *cluster, pop_crew_options *options);

/** For rank 0: pop_sweep_run with the help of the other ranks, if there are any. */
pop_status cli_cluster_lead(cli_cluster *cluster, pop_sweep *sweep, pop_crew *crew,
                            pop_error *error);

/** For the others. Rank 0 reports their failures. */
void cli_cluster_follow(cli_cluster *cluster, const pop_crew_options *options);

void cli_cluster_leave(cli_cluster *cluster);

#endif

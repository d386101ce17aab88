/* What the ranks say to each other. */
#ifndef POP_CLI_CLUSTER_LINK_H
#define POP_CLI_CLUSTER_LINK_H

#include "cli/cluster.h"
#include "study/crew.h"

enum {
    CLI_LETTER_PLAN,    /**< JSON with its terminator, or nothing if there is no study */
    CLI_LETTER_REQUEST, /**< cli_request, then records */
    CLI_LETTER_ANSWER,  /**< pop_outlook, then jobs */
    CLI_LETTER_FAREWELL /**< a pop_error */
};

typedef struct {
    uint64_t stamp;
    uint64_t most_jobs;
} cli_request;

/** Reads a letter that has come into cluster->in. */
void cli_cluster_read(cli_cluster *cluster, pop_mpi_letter letter);

/** Sleeps until one comes from `rank`. */
pop_mpi_letter cli_cluster_await(const cli_cluster *cluster, int rank);

/** Starts cluster->out afresh with these bytes. */
void cli_cluster_draft(cli_cluster *cluster, const void *data, size_t size);

/** Sends the plan to every other rank. */
void cli_cluster_begin(cli_cluster *cluster, const char *plan);

#endif

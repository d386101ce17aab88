/* The little of MPI that a study needs. It is a module of its own, which the program loads only
 * under mpirun, so that the program needs no MPI library. MPI ends the job if a call fails. */
#ifndef POP_MPI_LINK_H
#define POP_MPI_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { POP_ANY_RANK = -1 };

typedef struct {
    int rank, size;
    int on_node;  /**< the ranks on this machine, with this one */
    int on_cores; /**< those of them that may use any of this one's cores */
    bool agreed;  /**< whether all joined with the same token */
} pop_mpi_place;

typedef struct {
    int rank, kind;
    size_t size;
} pop_mpi_letter;

typedef struct {
    pop_mpi_place (*join)(uint64_t token);
    void (*send)(pop_mpi_letter letter, const void *data);
    /** Whether a letter from `rank` is waiting. It does not wait, since MPI would spin. */
    bool (*peek)(int rank, pop_mpi_letter *letter);
    void (*receive)(pop_mpi_letter letter, void *data);
    void (*leave)(void);
    void (*abort)(void);
} pop_mpi_link;

/** The name of the module's one symbol. */
#define POP_MPI_LINK "pop_mpi_link_1"

#endif

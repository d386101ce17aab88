#include "mpi/link.h"

#include <populace/error.h>

#include <mpi.h>
#include <sched.h>

/* How many ranks may use the most crowded of this one's cores. */
static int count_on_cores(MPI_Comm node) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    int own[CPU_SETSIZE], all[CPU_SETSIZE], most = 1;
    for (int core = 0; core < CPU_SETSIZE; core++)
        own[core] = CPU_ISSET(core, &allowed);
    MPI_Allreduce(own, all, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    for (int core = 0; core < CPU_SETSIZE; core++)
        most = own[core] && all[core] > most ? all[core] : most;
    return most;
}

static pop_mpi_place join(uint64_t token) {
    pop_mpi_place place;
    MPI_Comm node;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place.size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &place.on_node);
    place.on_cores = count_on_cores(node);
    MPI_Comm_free(&node);
    uint64_t own[] = {token, ~token}, all[2];
    MPI_Allreduce(own, all, 2, MPI_UINT64_T, MPI_BAND, MPI_COMM_WORLD);
    place.agreed = all[0] == ~all[1];
    return place;
}

static void send(pop_mpi_letter letter, const void *data) {
    MPI_Send(data, (int)letter.size, MPI_BYTE, letter.rank, letter.kind, MPI_COMM_WORLD);
}

static bool peek(int rank, pop_mpi_letter *letter) {
    MPI_Status status;
    int found, size;
    MPI_Iprobe(rank == POP_ANY_RANK ? MPI_ANY_SOURCE : rank, MPI_ANY_TAG, MPI_COMM_WORLD, &found,
               &status);
    if (!found)
        return false;
    MPI_Get_count(&status, MPI_BYTE, &size);
    *letter = (pop_mpi_letter){status.MPI_SOURCE, status.MPI_TAG, (size_t)size};
    return true;
}

static void receive(pop_mpi_letter letter, void *data) {
    MPI_Status status;
    MPI_Recv(data, (int)letter.size, MPI_BYTE, letter.rank, letter.kind, MPI_COMM_WORLD, &status);
}

static void leave(void) {
    MPI_Finalize();
}

static void abort_job(void) {
    MPI_Abort(MPI_COMM_WORLD, 1);
}

POP_API const pop_mpi_link pop_mpi_link_1 = {join, send, peek, receive, leave, abort_job};

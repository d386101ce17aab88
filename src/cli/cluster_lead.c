/* Rank 0: it answers the other ranks between the rounds of its own crew. */
#include "cli/cluster_link.h"

#include "base/error.h"
#include "study/sweep.h"

#include <string.h>

typedef struct {
    cli_cluster *cluster;
    pop_sweep *sweep;
    pop_feed source;
    int followers; /**< that have not said farewell */
    bool closing;
} leader;

static pop_status look_for_one(leader *self, pop_outlook *outlook, pop_error *error) {
    uint64_t ranks = (uint64_t)self->cluster->place.size;
    pop_status status = self->source.look(self->source.context, outlook, error);
    outlook->ready = (outlook->ready + ranks - 1) / ranks;
    return status;
}

static pop_status grant(leader *self, int rank, pop_outlook *outlook, pop_error *error) {
    cli_cluster *cluster = self->cluster;
    const cli_request *request = (const cli_request *)cluster->in.data;
    if (request->stamp != self->sweep->header.study)
        return pop_error_set(error, POP_EINPUT,
                             "rank %d has another model, input or version than rank 0", rank);
    void *sweep = self->source.context;
    pop_status status = cluster->in.size == sizeof *request
                            ? POP_OK
                            : self->source.give(sweep, (const char *)(request + 1),
                                                cluster->in.size - sizeof *request, error);
    if (!status)
        status = self->source.take(sweep, (uint32_t)request->most_jobs, &cluster->out, error);
    return status ? status : look_for_one(self, outlook, error);
}

static pop_status answer(leader *self, pop_mpi_letter letter, pop_error *error) {
    cli_cluster *cluster = self->cluster;
    cli_cluster_read(cluster, letter);
    if (letter.kind == CLI_LETTER_FAREWELL) {
        const pop_error *how = (const pop_error *)cluster->in.data;
        self->followers--;
        return how->status
                   ? pop_error_set(error, how->status, "rank %d: %s", letter.rank, how->message)
                   : POP_OK;
    }
    pop_outlook outlook = {0};
    cli_cluster_draft(cluster, &outlook, sizeof outlook);
    pop_status status = self->closing ? POP_OK : grant(self, letter.rank, &outlook, error);
    if (status || self->closing) {
        outlook = (pop_outlook){.finished = true};
        cluster->out.size = sizeof outlook;
    }
    memcpy(cluster->out.data, &outlook, sizeof outlook);
    cluster->link->send((pop_mpi_letter){letter.rank, CLI_LETTER_ANSWER, cluster->out.size},
                        cluster->out.data);
    return status;
}

static pop_status look(void *context, pop_outlook *outlook, pop_error *error) {
    leader *self = context;
    pop_status status = POP_OK;
    pop_mpi_letter letter;
    for (int turn = 0; !status && turn < self->cluster->place.size &&
                       self->cluster->link->peek(POP_ANY_RANK, &letter);
         turn++)
        status = answer(self, letter, error);
    return status ? status : look_for_one(self, outlook, error);
}

static pop_status take(void *context, uint32_t most, pop_bytes *jobs, pop_error *error) {
    const pop_feed *source = &((leader *)context)->source;
    return source->take(source->context, most, jobs, error);
}

static pop_status give(void *context, const char *records, size_t size, pop_error *error) {
    const pop_feed *source = &((leader *)context)->source;
    return source->give(source->context, records, size, error);
}

pop_status cli_cluster_lead(cli_cluster *cluster, pop_sweep *sweep, pop_crew *crew,
                            pop_error *error) {
    if (!cluster->link || !sweep->missing)
        return pop_sweep_run(sweep, crew, error);
    leader self = {cluster, sweep, pop_sweep_feed(sweep), cluster->place.size - 1, false};
    cli_cluster_begin(cluster, pop_study_json(sweep->study));
    pop_status status =
        pop_sweep_run_through(sweep, crew, &(pop_feed){look, take, give, &self, 1}, error);
    for (self.closing = true; self.followers;)
        answer(&self, cli_cluster_await(cluster, POP_ANY_RANK), NULL);
    return status;
}

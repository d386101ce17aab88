/* The other ranks: each feeds its crew by asking rank 0. */
#include "cli/cluster_link.h"

#include "base/error.h"
#include "base/parallel.h"
#include "cli/models.h"

#include <math.h>
#include <string.h>

#define LONGEST_SILENCE 0.25

enum { PATIENCE_MS = 2 };

/* The records that rank 0 has yet to get wait in cluster->out, after the request. */
typedef struct {
    cli_cluster *cluster;
    cli_request request;
    pop_outlook outlook;
    double asked_at, active_at;
} follower;

static void ask(follower *self, uint32_t most_jobs) {
    cli_cluster *cluster = self->cluster;
    self->request.most_jobs = most_jobs;
    memcpy(cluster->out.data, &self->request, sizeof self->request);
    cluster->link->send((pop_mpi_letter){0, CLI_LETTER_REQUEST, cluster->out.size},
                        cluster->out.data);
    cluster->out.size = sizeof self->request;
    cli_cluster_read(cluster, cli_cluster_await(cluster, 0));
    memcpy(&self->outlook, cluster->in.data, sizeof self->outlook);
    self->asked_at = pop_seconds();
}

/* With nothing to take, it asks less and less often, or a thousand idle ranks would swamp rank 0.
 */
static pop_status look(void *context, pop_outlook *outlook, POP_UNUSED pop_error *error) {
    follower *self = context;
    double now = pop_seconds();
    double silence =
        self->outlook.ready ? LONGEST_SILENCE : fmin(LONGEST_SILENCE, (now - self->active_at) / 8);
    if (!self->outlook.finished && now - self->asked_at >= silence)
        ask(self, 0);
    *outlook = self->outlook;
    return POP_OK;
}

static pop_status take(void *context, uint32_t most, pop_bytes *jobs, pop_error *error) {
    follower *self = context;
    const pop_bytes *answer = &self->cluster->in;
    ask(self, most);
    return pop_bytes_append(jobs, answer->data + sizeof self->outlook,
                            answer->size - sizeof self->outlook)
               ? POP_OK
               : pop_error_no_memory(error);
}

static pop_status give(void *context, const char *records, size_t size, pop_error *error) {
    follower *self = context;
    self->active_at = pop_seconds();
    return pop_bytes_append(&self->cluster->out, records, size) ? POP_OK
                                                                : pop_error_no_memory(error);
}

static pop_status work(cli_cluster *cluster, pop_crew *crew, pop_error *error) {
    follower self = {.cluster = cluster, .request = {crew->stamp, 0}, .active_at = pop_seconds()};
    cli_cluster_draft(cluster, &self.request, sizeof self.request);
    return pop_crew_work(crew, &(pop_feed){look, take, give, &self, PATIENCE_MS}, error);
}

void cli_cluster_follow(cli_cluster *cluster, const pop_crew_options *options) {
    cli_cluster_read(cluster, cli_cluster_await(cluster, 0));
    if (!cluster->in.size)
        return;
    pop_spec *spec = NULL;
    pop_model *model = NULL;
    pop_study *study = NULL;
    pop_crew *crew = NULL;
    pop_error how = {0};
    if (!pop_spec_parse(cluster->in.data, &spec, &how) &&
        !cli_model_open(pop_spec_model(spec), NULL, &model, &how) &&
        !pop_study_create(spec, model, &study, &how) &&
        !pop_crew_create(study, options, &crew, &how))
        how.status = work(cluster, crew, &how);
    cluster->link->send((pop_mpi_letter){0, CLI_LETTER_FAREWELL, sizeof how}, &how);
    pop_crew_free(crew);
    pop_study_free(study);
    pop_model_close(model);
    pop_spec_free(spec);
}

/* A worker's side of a crew. */
#include "base/error.h"
#include "base/parallel.h"
#include "base/worker.h"
#include "io/files/json.h"
#include "study/fingerprint.h"
#include "study/hand.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int channel;
    pop_message request;
    pop_bytes reply;
    pop_model *opened;
    pop_study *study;
    pop_hand hand;
    double spoke_at;
} worker;

static bool show_life(void *context) {
    worker *self = context;
    if (pop_seconds() - self->spoke_at < self->hand.terms.beat_seconds)
        return true;
    self->spoke_at = pop_seconds();
    return pop_message_send(self->channel, POP_CREW_ALIVE, NULL, 0);
}

/* What is resident and not shared with the other workers. */
static uint64_t private_bytes(void) {
    char line[200] = "", *at = line;
    FILE *file = fopen("/proc/self/statm", "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    uint64_t pages[3];
    for (int i = 0; i < 3; i++)
        pages[i] = strtoull(at, &at, 10);
    return (pages[1] - pages[2]) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static pop_status make_study(worker *self, const pop_model *model, const char *plan,
                             pop_error *error) {
    pop_spec *spec = NULL;
    pop_status status = pop_spec_parse(plan, &spec, error);
    if (!status && !model && !pop_spec_model(spec))
        status = pop_error_set(error, POP_EINPUT, "the plan names no model for a worker to open");
    if (!status && !model)
        status = pop_model_open(pop_spec_model(spec), NULL, &self->opened, error);
    if (!status)
        status = pop_study_create(spec, model ? model : self->opened, &self->study, error);
    pop_spec_free(spec);
    return status;
}

/* After the reading, so that a file which changed at any time before is noticed. */
static pop_status check_sameness(const worker *self, const char *model_text, const json_t *wanted,
                                 pop_error *error) {
    json_t *own;
    pop_status status = pop_fingerprint_take(self->study, model_text, &own, error);
    if (!status && (status = pop_fingerprint_compare(wanted, own, error)))
        pop_error_append(error, " since the study began; undo that and run it again");
    json_decref(own);
    return status;
}

static pop_status set_up(worker *self, const pop_model *model, const char *model_text,
                         pop_error *error) {
    json_t *setup;
    const uint64_t *threads = (const uint64_t *)self->request.data;
    const char *json = self->request.size > sizeof *threads ? (const char *)(threads + 1) : "";
    if (pop_json_parse(json, &setup, NULL) == POP_ENOMEM)
        return pop_error_no_memory(error);
    const char *plan = json_string_value(json_object_get(setup, "plan"));
    pop_status status = plan ? make_study(self, model, plan, error)
                             : pop_error_set(error, POP_EINPUT, "this worker was not sent a study");
    pop_scenario *scenario = status ? NULL : pop_study_describe(self->study)->scenario;
    if (!status)
        pop_scenario_use_threads(scenario, (uint32_t)*threads);
    if (!status && !(status = pop_scenario_read(scenario, error)))
        status = check_sameness(self, model_text, json_object_get(setup, "fingerprint"), error);
    self->hand = (pop_hand){
        .study = self->study,
        .device = (pop_device_kind)json_integer_value(json_object_get(setup, "device")),
        .device_number = (uint32_t)json_integer_value(json_object_get(setup, "device_number")),
        .beat = show_life,
        .context = self};
    json_decref(setup);
    if (status)
        return status;
    const char *report = pop_scenario_report(scenario);
    return pop_bytes_append(&self->reply, &(uint64_t){private_bytes()}, sizeof(uint64_t)) &&
                   pop_bytes_append(&self->reply, report, strlen(report))
               ? POP_OK
               : pop_error_no_memory(error);
}

/* False also if the crew has gone, which is no failure. */
static bool hear(worker *self, pop_status *status, pop_error *error) {
    bool heard = pop_message_receive(self->channel, &self->request);
    *status = !heard && errno == ENOMEM ? pop_error_no_memory(error) : POP_OK;
    return heard;
}

static pop_status converse(worker *self, const pop_model *model, const char *model_text,
                           pop_error *error) {
    pop_status status;
    if (!hear(self, &status, error))
        return status;
    status = set_up(self, model, model_text, error);
    uint64_t kind = POP_CREW_READY;
    while (!status && pop_message_send(self->channel, kind, self->reply.data, self->reply.size) &&
           hear(self, &status, error)) {
        const pop_terms *terms = (const pop_terms *)self->request.data;
        bool crowded;
        self->spoke_at = pop_seconds();
        status = pop_hand_work(&self->hand, *terms, (const char *)(terms + 1),
                               self->request.size - sizeof *terms, &self->reply, &crowded, error);
        kind = crowded ? POP_CREW_CROWDED : POP_CREW_DONE;
    }
    return status;
}

pop_status pop_crew_serve(const pop_model *model, const char *model_text, pop_error *error) {
    worker self = {0};
    pop_status status = pop_worker_attach(&self.channel, error);
    if (status)
        return status;
    pop_error refusal = {0};
    if ((refusal.status = converse(&self, model, model_text, &refusal)))
        pop_message_send(self.channel, POP_CREW_REFUSAL, &refusal, sizeof refusal);
    pop_runner_free(self.hand.runner);
    pop_study_free(self.study);
    pop_model_close(self.opened);
    free(self.request.data);
    free(self.reply.data);
    return POP_OK;
}

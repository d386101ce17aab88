/* The outputs of `run` that are drawn. */
#include "cli/run.h"

#include <populace/chart.h>
#include <populace/film.h>

pop_status cli_write_picture(cli_job *job, cli_output *output, pop_error *error) {
    return pop_sim_write_png(job->sim, output->output.file, &job->request->picture, error);
}

pop_status cli_prepare_chart(cli_job *job, cli_output *output, pop_error *error) {
    pop_chart *chart;
    pop_status status = pop_chart_create(job->request->scenario.model, &chart, error);
    output->kept = chart;
    return status;
}

pop_status cli_sample_chart(cli_job *job, cli_output *output, const double *columns,
                            POP_UNUSED pop_error *error) {
    pop_chart_add(output->kept, pop_tick(job->sim), columns);
    return POP_OK;
}

pop_status cli_write_chart(POP_UNUSED cli_job *job, cli_output *output,
                           POP_UNUSED pop_error *error) {
    pop_chart_write_svg(output->kept, output->output.file);
    return POP_OK;
}

void cli_release_chart(void *kept) {
    pop_chart_free(kept);
}

/* A resumed film goes on from the number that the first part would have come to. */
pop_status cli_start_film(cli_job *job, cli_output *output, pop_error *error) {
    const cli_request *request = job->request;
    output->every += !output->every;
    output->continued = job->first_tick;
    pop_film_options options = {request->picture,
                                (job->first_tick + output->every - 1) / output->every,
                                request->colors[0], request->colors[1]};
    pop_film *film;
    pop_status status = pop_film_create(job->sim, output->path, &options, &film, error);
    output->kept = film;
    return status;
}

pop_status cli_write_frame(POP_UNUSED cli_job *job, cli_output *output, pop_error *error) {
    return pop_film_add_frame(output->kept, error);
}

void cli_release_film(void *kept) {
    pop_film_free(kept);
}

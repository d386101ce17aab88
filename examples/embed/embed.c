/* Runs a model through the installed library, and prints its statistics and its state hash.
 *
 *     cc embed.c $(pkg-config --cflags --libs populace) -o embed && ./embed [MODEL] */
#include <populace/populace.h>

#include <inttypes.h>
#include <stdio.h>

static pop_status print_row(void *model, uint64_t tick, const double *columns, pop_error *error) {
    (void)error;
    printf("tick %" PRIu64, tick);
    for (uint32_t column = 0; column < pop_model_column_count(model); column++)
        printf(", %s %g", pop_model_column_name(model, column), columns[column]);
    printf("\n");
    return POP_OK;
}

int main(int argc, char **argv) {
    const pop_setting settings[] = {{"num_agents", "5000"}};
    pop_options options = pop_options_default();
    options.seed = 42;
    options.settings = settings;
    options.setting_count = sizeof settings / sizeof *settings;

    pop_model *model = NULL;
    pop_sim *sim = NULL;
    pop_error error;
    uint64_t hash = 0;
    pop_status status = pop_model_open(argc > 1 ? argv[1] : "virus_network", NULL, &model, &error);
    if (!status)
        status = pop_sim_create(model, &options, &sim, &error);
    if (!status) {
        pop_plan plan = {.until = 100, .every = 25, .sample = print_row, .context = model};
        status = pop_sim_run(sim, &plan, NULL, &error);
    }
    if (!status)
        status = pop_sim_hash(sim, &hash, &error);

    if (status)
        fprintf(stderr, "embed: %s\n", error.message);
    else
        printf("%016" PRIx64 "\n", hash);
    pop_sim_free(sim);
    pop_model_close(model);
    return status ? 1 : 0;
}

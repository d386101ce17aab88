#include "cli/device_usage.h"

#include "cli/format.h"

#include <inttypes.h>

json_t *cli_json_phases(const pop_phase_time *phases, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        list = pop_json_append(list, json_pack("{ss sI sf}", "name", phases[i].name, "launches",
                                               (json_int_t)phases[i].launches, "seconds",
                                               cli_round_seconds(phases[i].seconds)));
    return list;
}

void cli_print_phases(const pop_phase_time *phases, uint32_t count, const char *calls,
                      uint64_t ticks) {
    printf("  %-24s %10s %10s\n", "phase", calls, "a tick");
    for (uint32_t i = 0; i < count; i++)
        printf("  %-24s %10" PRIu64 " %10s\n", phases[i].name, phases[i].launches,
               cli_format_seconds(phases[i].seconds / (double)ticks).text);
}

json_t *cli_json_device_usage(const pop_sim *sim, const pop_device_usage *usage) {

    // clang-format off
    return json_pack("{ss sI sI sI sI so}",
        "name", pop_sim_device(sim)->name,
        "bytes", (json_int_t)usage->device_bytes,
        "bytes_to_device", (json_int_t)usage->bytes_to_device,
        "bytes_from_device", (json_int_t)usage->bytes_from_device,
        "waits", (json_int_t)usage->waits,
        "phases", cli_json_phases(usage->phases, usage->phase_count));
    // clang-format on
}

void cli_print_device_usage(const pop_sim *sim, const pop_device_usage *usage, uint64_t ticks) {
    if (!pop_sim_device(sim))
        return;
    printf("On %s: %s in use, %s copied to it and %s back, %s\n", pop_sim_device(sim)->name,
           pop_bytes_format((double)usage->device_bytes).text,
           pop_bytes_format((double)usage->bytes_to_device).text,
           pop_bytes_format((double)usage->bytes_from_device).text,
           pop_count_format(usage->waits, "wait").text);
    cli_print_phases(usage->phases, usage->phase_count, "launches", ticks);
}

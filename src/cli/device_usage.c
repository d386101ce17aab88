#include "cli/device_usage.h"

#include "cli/format.h"

#include <inttypes.h>

json_t *cli_json_device_usage(const pop_sim *sim, const pop_device_usage *usage) {
    if (!pop_sim_device(sim))
        return NULL;
    json_t *phases = json_array();
    for (uint32_t i = usage->phase_count; i--;)
        json_array_append_new(phases,
                              json_pack("{ss sI sf}", "name", usage->phases[i].name, "launches",
                                        (json_int_t)usage->phases[i].launches, "seconds",
                                        cli_round_seconds(usage->phases[i].seconds)));
    // clang-format off
    return json_pack("{ss sI sI sI sI so}",
        "name", pop_sim_device(sim)->name,
        "bytes", (json_int_t)usage->device_bytes,
        "bytes_to_device", (json_int_t)usage->bytes_to_device,
        "bytes_from_device", (json_int_t)usage->bytes_from_device,
        "waits", (json_int_t)usage->waits,
        "phases", phases);
    // clang-format on
}

void cli_print_device_usage(const pop_sim *sim, const pop_device_usage *usage, uint64_t ticks) {
    if (!pop_sim_device(sim))
        return;
    printf("On %s: %s in use, %s copied to it and %s back, %s\n  %-24s %10s %10s\n",
           pop_sim_device(sim)->name, cli_format_bytes((double)usage->device_bytes).text,
           cli_format_bytes((double)usage->bytes_to_device).text,
           cli_format_bytes((double)usage->bytes_from_device).text,
           pop_count_format(usage->waits, "wait").text, "phase", "launches", "a tick");
    for (uint32_t i = usage->phase_count; i--;)
        printf("  %-24s %10" PRIu64 " %10s\n", usage->phases[i].name, usage->phases[i].launches,
               cli_format_seconds(usage->phases[i].seconds / (double)ticks).text);
}

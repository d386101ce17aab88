#include "cli/format.h"
#include "cli/json.h"
#include "cli/options.h"

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

enum { MOST_DEVICES = 64 };

static json_t *devices_as_json(const pop_device_info *devices, uint32_t count) {
    json_t *list = json_array();
    for (const pop_device_info *device = devices; device < devices + count; device++)
        list = pop_json_append(list,
                               json_pack("{ss ss ss sb sI ss?}", "name", device->name, "platform",
                                         device->platform, "driver", device->driver, "gpu",
                                         device->is_gpu, "memory_bytes",
                                         (json_int_t)device->memory_bytes, "unfit", device->unfit));
    return list;
}

static void print_devices(const pop_device_info *devices, uint32_t count, const pop_error *why) {
    if (!count)
        printf("devices          none: %s\n", why->message);
    for (uint32_t i = 0; i < count; i++)
        printf("device %-9u %s (%s, %s, %s)%s%s\n", i + 1, devices[i].name,
               devices[i].is_gpu ? "a GPU" : "not a GPU",
               pop_bytes_format((double)devices[i].memory_bytes).text, devices[i].platform,
               devices[i].unfit ? "; unusable, since " : "",
               devices[i].unfit ? devices[i].unfit : "");
}

static pop_status show_info(const cli_command *command, int argc, char **argv, pop_error *error) {
    bool json = false;
    const cli_option options[] = {CLI_FLAG("--json", "print a JSON object", &json), {0}};
    pop_status status = cli_parse(command, argc, argv, options, NULL, NULL, error);
    if (status)
        return status;
    const char *isa = pop_isa_name(pop_isa_best());
    pop_device_info devices[MOST_DEVICES];
    pop_error why;
    uint32_t device_count = pop_devices_list(devices, MOST_DEVICES, &why);
    if (json)
        return cli_json_print(json_pack("{ss ss sI ss sI so}", "version", pop_version(), "compiler",
                                        COMPILER, "cores", (json_int_t)pop_cores_available(), "isa",
                                        isa, "memory_bytes", (json_int_t)pop_memory_available(),
                                        "devices", devices_as_json(devices, device_count)),
                              error);
    printf("version          %s\n"
           "compiler         %s\n"
           "cores            %u\n"
           "instruction set  %s\n"
           "memory           %s available\n",
           pop_version(), COMPILER, pop_cores_available(), isa,
           pop_bytes_format((double)pop_memory_available()).text);
    print_devices(devices, device_count, &why);
    return POP_OK;
}

const cli_command cli_info = {
    .name = "info",
    .summary = "Show this build, and what this machine offers it",
    .examples = "  populace info\n"
                "  populace info --json\n",
    .run = show_info,
};

#include <populace/machine.h>

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

const char *pop_version(void) {
    return POP_VERSION;
}

/* Copies what follows `key` on the first line of a file that starts with it. */
static int read_line(const char *folder, const char *name, const char *key, char *rest) {
    char path[PATH_MAX + 64], line[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    int found = 0;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    if (found)
        snprintf(rest, PATH_MAX, "%.*s", (int)strcspn(line + strlen(key), "\n"),
                 line + strlen(key));
    if (file)
        fclose(file);
    return found;
}

/* The `nth` number after `key`, or `otherwise`, as when the file says "max". */
static double read_number(const char *folder, const char *name, const char *key, int nth,
                          double otherwise) {
    char rest[PATH_MAX], *at = rest, *end = rest;
    if (!read_line(folder, name, key, rest))
        return otherwise;
    long long value = 0;
    for (int i = 0; i <= nth; i++) {
        at = end;
        value = strtoll(at, &end, 10);
    }
    return end == at || value < 0 ? otherwise : (double)value;
}

/* The least that `measure` gives for this process's cgroup (version 2) and those above it. */
static double cgroup_least(double (*measure)(const char *folder)) {
    static const char root[] = "/sys/fs/cgroup";
    char own[PATH_MAX] = "", folder[sizeof root + PATH_MAX];
    read_line("/proc/self", "cgroup", "0::", own);
    snprintf(folder, sizeof folder, "%s%s", root, own);
    double least = measure(folder);
    for (char *slash; (slash = strrchr(folder + strlen(root), '/'));) {
        *slash = '\0';
        least = fmin(least, measure(folder));
    }
    return least;
}

static double cpu_quota(const char *folder) {
    return read_number(folder, "cpu.max", "", 0, INFINITY) /
           read_number(folder, "cpu.max", "", 1, 1);
}

static double memory_left(const char *folder) {
    double reclaimable = read_number(folder, "memory.stat", "file ", 0, 0);
    return read_number(folder, "memory.max", "", 0, INFINITY) + reclaimable -
           read_number(folder, "memory.current", "", 0, 0);
}

uint32_t pop_cores_available(void) {
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)fmax(1, fmin(cores, ceil(cgroup_least(cpu_quota))));
}

size_t pop_memory_available(void) {
    double bytes = 1024 * read_number("/proc", "meminfo", "MemAvailable:", 0, 0x1p50);
    bytes = fmin(bytes, cgroup_least(memory_left));
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur -
                                1024 * read_number("/proc/self", "status", "VmSize:", 0, 0));
    return (size_t)fmax(bytes, 1);
}

/* getrusage would count the peak of the program that started this one. */
size_t pop_memory_peak(void) {
    return (size_t)(1024 * read_number("/proc/self", "status", "VmHWM:", 0, 0));
}

pop_isa pop_isa_best(void) {
#ifdef __x86_64__
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
          __builtin_cpu_supports("fma")))
        return POP_ISA_BASELINE;
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
                   __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")
               ? POP_ISA_AVX512
               : POP_ISA_AVX2;
#else
    return POP_ISA_BASELINE;
#endif
}

const char *pop_isa_name(pop_isa isa) {
    static const char *const names[] = {"best", "baseline", "avx2", "avx512"};
    return (unsigned)isa <= POP_ISA_AVX512 ? names[isa] : "unknown";
}

#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The number in a file, or the ratio of its two. Infinite if it is absent, "max" or negative. */
static double read_limit(const char *folder, const char *name)
{
    char path[PATH_MAX];
    char text[64] = "";
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return INFINITY;
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    bool read = fgets(text, sizeof text, file) != NULL;
    (void)fclose(file);
    char *rest;
    double limit = (double)strtoll(text, &rest, 10);
    double period = (double)strtoll(rest, NULL, 10);
    if (!read || limit <= 0)
        return INFINITY;
    return period > 0 ? limit / period : limit;
}

/* The least limit in the file `name` of `group` and of each group above it. */
static double least_on_path(const char *hierarchy, const char *group, const char *name)
{
    char folder[PATH_MAX];
    int root_length = snprintf(folder, sizeof folder, "/sys/fs/cgroup%s", hierarchy);
    (void)snprintf(folder + root_length, sizeof folder - (size_t)root_length, "%s", group);
    double least = INFINITY;
    for (;;) {
        double limit = read_limit(folder, name);
        least = limit < least ? limit : least;
        char *slash = strrchr(folder + root_length, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

/* `least`, or a lower limit from the unified hierarchy or the older one for memory. */
static double apply_groups(double least, const char *unified_name, const char *memory_name)
{
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return least;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        const char *memory = strstr(line, ":memory:");
        double limit = INFINITY;
        if (strncmp(line, "0::", 3) == 0)
            limit = least_on_path("", line + 3, unified_name);
        else if (memory && memory_name)
            limit = least_on_path("/memory", memory + strlen(":memory:"), memory_name);
        least = limit < least ? limit : least;
    }
    (void)fclose(groups);
    return least;
}

size_t machine_memory_bytes(void)
{
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (size_t)apply_groups(physical, "memory.max", "memory.limit_in_bytes");
}

unsigned machine_cores(void)
{
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    double share = apply_groups((double)cores, "cpu.max", NULL);
    return share < 1 ? 1 : (unsigned)share;
}

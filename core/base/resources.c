#include "core/base/resources.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The number in a file's first or second field. NaN, which fmin passes over, stands for no limit:
 * an absent file, "max" or -1. */
static double read_limit(const char *folder, const char *name, int field) {
    char path[2 * PATH_MAX], text[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NAN;
    char *place = fgets(text, sizeof text, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; place && i <= field; i++)
        number = strtoll(place, &place, 10);
    return number > 0 ? (double)number : NAN;
}

static void tighten(esf_resources *limits, const char *group) {
    const double version_1_processors =
        read_limit(group, "cpu.cfs_quota_us", 0) / read_limit(group, "cpu.cfs_period_us", 0);
    const double processors = read_limit(group, "cpu.max", 0) / read_limit(group, "cpu.max", 1);
    limits->processors = fmin(limits->processors, fmin(processors, version_1_processors));
    limits->bytes = fmin(limits->bytes, fmin(read_limit(group, "memory.max", 0),
                                             read_limit(group, "memory.limit_in_bytes", 0)));
}

/* A line is "ID:CONTROLLERS:PATH", with no controllers in version 2. A container often sees its own
 * group at the top of the mount whatever the path, and the climb ends there too. */
esf_resources esf_cgroup_limits(const char *membership, const char *mount) {
    esf_resources limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file)
        return limits;
    char line[PATH_MAX / 2], group[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *path = line;
        strsep(&path, ":");
        const char *controllers = strsep(&path, ":");
        if (!path ||
            (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory")))
            continue;
        for (char *end = path + strcspn(path, "\n"); end; end = strrchr(path, '/')) {
            *end = '\0';
            snprintf(group, sizeof group, "%s/%s%s", mount, controllers, path);
            tighten(&limits, group);
        }
    }
    fclose(file);
    return limits;
}

static esf_resources granted;

static void read_granted(void) {
    granted = esf_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
    granted.bytes =
        fmin(granted.bytes, (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
}

esf_resources esf_process_resources(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_granted);
    return granted;
}

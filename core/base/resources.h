/* The processors and memory that this process may use. Containers and batch systems grant less
 * than the machine has, through Linux's control groups. */
#ifndef ESF_BASE_RESOURCES_H
#define ESF_BASE_RESOURCES_H

/* Each is infinite where nothing limits it. */
typedef struct esf_resources {
    double processors; /* may be a fraction */
    double bytes;
} esf_resources;

/* Read once. The memory is at most the machine's. */
esf_resources esf_process_resources(void);

/* The tightest limits on the groups that a file like /proc/self/cgroup lists, and on their
 * ancestors, with the hierarchies of either version mounted under `mount`. */
esf_resources esf_cgroup_limits(const char *membership, const char *mount);

#endif

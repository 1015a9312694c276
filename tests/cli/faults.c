/* Preloaded into the command, this makes the Nth allocation fail (FAULT_ALLOCATION=N), or kills the
 * process at its Nth rename (FAULT_RENAME=N). It creates the file "fault" when it strikes. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_long allocations_left, renames_left;

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void) {
    allocations_left = number_in("FAULT_ALLOCATION");
    renames_left = number_in("FAULT_RENAME");
    unsetenv("LD_PRELOAD");
}

static bool strikes(atomic_long *left) {
    if (atomic_fetch_sub(left, 1) != 1)
        return false;
    close(creat("fault", S_IRUSR | S_IWUSR));
    errno = ENOMEM;
    return true;
}

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

void *malloc(size_t size) {
    return strikes(&allocations_left) ? NULL : NEXT(malloc)(size);
}

void *calloc(size_t nmemb, size_t size) {
    return strikes(&allocations_left) ? NULL : NEXT(calloc)(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return strikes(&allocations_left) ? NULL : NEXT(realloc)(ptr, size);
}

int rename(const char *from, const char *to) {
    return strikes(&renames_left) ? raise(SIGKILL) : NEXT(rename)(from, to);
}

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
    return strikes(&renames_left) ? raise(SIGKILL)
                                  : NEXT(renameat)(from_folder, from, to_folder, to);
}

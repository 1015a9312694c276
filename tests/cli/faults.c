/* Preloaded into the command, this fails the first allocation from its Nth distinct call stack
 * (FAULT_ALLOCATION=N), or kills it at its Nth rename (FAULT_RENAME=N). It creates the file "fault"
 * when it strikes. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

enum {
    STACK_DEPTH = 6,
    STACK_SLOTS = 1000003
};

static atomic_long allocations_left, renames_left;

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

typedef struct {
    uintptr_t hash;
    int depth;
} stack_digest;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *argument) {
    stack_digest *stack = argument;
    stack->hash = (stack->hash * 31 + _Unwind_GetIP(frame)) % STACK_SLOTS;
    return ++stack->depth < STACK_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Not backtrace(), which allocates. */
static bool stack_is_new(void) {
    static atomic_bool seen[STACK_SLOTS];
    stack_digest stack = {0};
    _Unwind_Backtrace(add_frame, &stack);
    return !atomic_exchange(&seen[stack.hash], true);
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

static bool allocation_fails(void) {
    return allocations_left > 0 && stack_is_new() && strikes(&allocations_left);
}

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

/* jansson 2.14 can crash when its buffer for a token fails to double, which no caller can mend. So
 * while it parses, those sizes are spared, and its other allocations still fail. */
static atomic_bool parsing_json;

json_t *json_loadb(const char *buffer, size_t buflen, size_t flags, json_error_t *error) {
    parsing_json = true;
    json_t *value = NEXT(json_loadb)(buffer, buflen, flags, error);
    parsing_json = false;
    return value;
}

void *malloc(size_t size) {
    const bool spared = parsing_json && __builtin_popcountl(size) == 1;
    return !spared && allocation_fails() ? NULL : NEXT(malloc)(size);
}

void *calloc(size_t nmemb, size_t size) {
    return allocation_fails() ? NULL : NEXT(calloc)(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return allocation_fails() ? NULL : NEXT(realloc)(ptr, size);
}

int rename(const char *old, const char *new) {
    return strikes(&renames_left) ? raise(SIGKILL) : NEXT(rename)(old, new);
}

int renameat(int oldfd, const char *old, int newfd, const char *new) {
    return strikes(&renames_left) ? raise(SIGKILL) : NEXT(renameat)(oldfd, old, newfd, new);
}

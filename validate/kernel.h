/* Writing a kernel check. A file validate/kernels/NAME.c that ends in ESF_KERNEL_CHECKS(NAME, ...)
 * is validated, benchmarked, guarded and part of the determinism matrix; exact.c is the model.
 *
 * A check is one function. It asks its case for buffers, calls the kernel inside
 * `while (esf_case_running(c))`, and names the results to compare. The framework calls it with the
 * same draws for the scalar reference and for each instruction set. Only the loop is timed. */
#ifndef ESF_VALIDATE_KERNEL_H
#define ESF_VALIDATE_KERNEL_H

#include "core/base/isa.h"
#include "core/base/random.h"
#include "validate/shape.h"
#include "validate/values.h"

typedef struct esf_case {
    size_t n, k, d;      /* each at least 1 */
    esf_values values;   /* what the drawn floats are like */
    int variant;         /* from the check's entry */
    esf_context context; /* resolved: pick the table with ESF_KERNELS(family, c->context.isa) */
    esf_random random;   /* for the check's own draws */
    double flops;        /* the check sets this to the arithmetic of one call, for the roofline */
    struct esf_case_runner *runner;
} esf_case;

/* Buffers lie against guard pages or at odd alignments. They last until the check returns, and are
 * never NULL. All floats of a case share its clusters, scales and offsets, column by column. */
float *esf_case_finite(esf_case *c, size_t rows, size_t columns);
/* The same, but with NaN cells when the values are ESF_VALUES_MISSING. */
float *esf_case_rows(esf_case *c, size_t rows, size_t columns);
/* Filled with rubbish, so that an entry left unwritten shows. */
#define ESF_CASE_OUTPUT(c, type, count) ((type *)esf_case_buffer((c), (count), sizeof(type), 0xa5))
#define ESF_CASE_ZEROED(c, type, count) ((type *)esf_case_buffer((c), (count), sizeof(type), 0))
void *esf_case_buffer(esf_case *c, size_t count, size_t item_bytes, int fill);

/* True once in validation, and as often as the timer wants in a benchmark. */
bool esf_case_running(esf_case *c);

/* These items must have the reference's bits. Any NaN equals any other. */
#define ESF_CASE_COMPARE(c, items, count)                                                          \
    esf_case_compare((c), #items, (items), (count), sizeof *(items),                               \
                     _Generic(*(items), float                                                      \
                              : true, double                                                       \
                              : true, default                                                      \
                              : false))
void esf_case_compare(esf_case *c, const char *name, const void *items, size_t count,
                      size_t item_bytes, bool floating);

/* Fails the case unless the condition holds: for a status, or for a kernel that keeps a promise
 * (a bound, say) and need not give the reference's bits. */
#define ESF_CASE_EXPECT(c, condition) esf_case_expect((c), (condition), #condition)
void esf_case_expect(esf_case *c, bool holds, const char *condition);

enum {
    ESF_MAX_TIMED_SHAPES = 8
};

typedef struct esf_kernel_check {
    const char *name; /* unique; letters, digits, '_' and '.' */
    void (*run)(esf_case *c);
    int variant;       /* lets entries share a function */
    esf_dims largest;  /* cases are drawn up to this, often at and beside powers of two */
    esf_dims smallest; /* optional: they are drawn from this up, though a failure shrinks below */
    size_t cases;      /* at the usual effort; 0: 260. Aim for a tenth of a second in all. */
    unsigned skipped_values; /* a bit, 1 << ESF_VALUES_..., for each kind that the kernel refuses */
    bool aligned;            /* its buffers start on cache lines */
    bool threaded;           /* it passes c->context to the library: try several threads too */
    /* Benchmarked on ESF_VALUES_CLUSTERED. The gate counts instructions on the first. */
    esf_dims timed[ESF_MAX_TIMED_SHAPES];
} esf_kernel_check;

#define ESF_KERNEL_CHECKS(file, ...)                                                               \
    const esf_kernel_check esf_##file##_checks[] = {__VA_ARGS__, {0}}

#endif

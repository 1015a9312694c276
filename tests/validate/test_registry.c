/* Every registered kernel and network, briefly; `esfera validate` is the longer run. */
#include "tests/support/harness.h"
#include "validate/registry.h"
#include "validate/run_kernel.h"
#include "validate/run_workload.h"

#include <math.h>

static void kernels_match_the_reference(void) {
    const esf_kernel_plan plan = {esf_vector_isas(), 3, 1, 0.25};
    const esf_kernel_check *check = NULL;
    for (size_t i = 0; (check = esf_kernel_check_at(i)); i++) {
        CU_ASSERT(esf_kernel_check_named(check->name) == check);
        esf_kernel_result result;
        esf_kernel_validate(check, &plan, &result);
        for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++) {
            const esf_isa_result *on = &result.on[isa];
            CU_ASSERT(!on->failed && (on->cases > 0) == esf_isa_supported(isa));
            if (on->failed) {
                char id[ESF_CASE_ID_BYTES];
                esf_case_id_format(&on->failure, id);
                printf("\n%s on %s: %s", id, esf_isa_name(isa), on->message);
            }
        }
    }
}

static void networks_match_the_reference(void) {
    const esf_context reference = {.isa = ESF_ISA_SCALAR, .threads = 1};
    const esf_context fastest = {.threads = 3};
    const esf_workload *workload = NULL;
    for (size_t i = 0; (workload = esf_workload_at(i)); i++) {
        CU_ASSERT(esf_workload_named(workload->name) == workload);
        esf_assessment expected;
        esf_assessment got;
        REQUIRE_OK(esf_workload_run_own(workload, ESF_SIZE_SMALL, 1, &reference, &expected));
        REQUIRE_OK(esf_workload_run_own(workload, ESF_SIZE_SMALL, 1, &fastest, &got));
        if (got.digest != expected.digest)
            printf("\n%s differs from the reference", workload->name);
        CU_ASSERT(got.digest == expected.digest && isfinite(got.quality));
    }
    CU_ASSERT(esf_workload_named("no such workload") == NULL);
}

TEST_MAIN(TEST(kernels_match_the_reference), TEST(networks_match_the_reference))

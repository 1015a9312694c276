#include "core/networks/sphere/buckets.h"

#include "core/base/error.h"

esf_status esf_bucket_rows(const uint32_t *labels, size_t n, size_t label_bound, esf_arena *arena,
                           esf_buckets *buckets) {
    uint32_t *first = ESF_NEW(arena, uint32_t, label_bound + 2, 1);
    uint32_t *members = ESF_NEW(arena, uint32_t, n, 1);
    ESF_TRY(esf_arena_status(arena));
    /* Counted two places on, so that filling the buckets leaves each start in its own place. */
    for (size_t i = 0; i < n; i++)
        first[labels[i] + 2]++;
    for (size_t label = 2; label < label_bound + 2; label++)
        first[label] += first[label - 1];
    for (size_t i = 0; i < n; i++)
        members[first[labels[i] + 1]++] = (uint32_t)i;
    *buckets = (esf_buckets){first, members};
    return ESF_OK;
}

esf_status esf_compact_labels(uint32_t *labels, size_t n, size_t label_bound, size_t *count) {
    esf_arena arena = {0};
    uint32_t *renamed = ESF_NEW(&arena, uint32_t, label_bound, 1);
    if (!renamed)
        return ESF_ERROR_MEMORY;
    for (size_t i = 0; i < n; i++)
        renamed[labels[i]] = 1;
    uint32_t used = 0;
    for (size_t label = 0; label < label_bound; label++)
        if (renamed[label])
            renamed[label] = used++;
    for (size_t i = 0; i < n; i++)
        labels[i] = renamed[labels[i]];
    *count = used;
    esf_arena_free(&arena);
    return ESF_OK;
}

esf_status esf_refine_labels(uint32_t *labels, size_t *count, const uint32_t *other,
                             size_t other_bound, size_t n) {
    esf_arena arena = {0};
    uint32_t *issued = ESF_NEW(&arena, uint32_t, other_bound, 1); /* the new label, plus 1 */
    esf_buckets buckets;
    const esf_status status = esf_bucket_rows(labels, n, *count, &arena, &buckets);
    uint32_t used = 0;
    for (size_t label = 0; status == ESF_OK && label < *count; label++) {
        const uint32_t used_before = used;
        for (size_t place = buckets.first[label]; place < buckets.first[label + 1]; place++) {
            const uint32_t row = buckets.members[place];
            if (issued[other[row]] <= used_before)
                issued[other[row]] = ++used;
            labels[row] = issued[other[row]] - 1;
        }
    }
    *count = used;
    esf_arena_free(&arena);
    return status;
}

/* Searching rows in buckets, each against only the codes near it. */
#ifndef ESF_SEARCH_BUCKETS_H
#define ESF_SEARCH_BUCKETS_H

#include "core/search/query.h"

/* Answers as many of the first n rows as that is worth it for: usually all or none. */
esf_status esf_answer_in_buckets(esf_codebook *book, const esf_query *query, size_t n,
                                 const esf_context *context, size_t *answered);

void esf_buckets_free(struct esf_buckets *buckets);

#endif

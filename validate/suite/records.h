/* Writing and reading the suite's JSON records. */
#ifndef ESF_VALIDATE_RECORDS_H
#define ESF_VALIDATE_RECORDS_H

#include "core/base/json.h"

/* A record's "result". */
#define ESF_SAME "same"
#define ESF_FAILED "failed"
#define ESF_SKIPPED "skipped" /* the network refuses this data, on both sides alike */
#define ESF_SCORED "scored"   /* the reference was not run */

/* The names of the arrays of records in validation.json, then NULL. */
extern const char *const esf_suite_parts[];

/* Takes over the record, which is NULL if there was no memory for it. */
esf_status esf_add_record(json_t *records, json_t *record);

json_t *esf_json_digest(uint64_t digest);
/* File names and messages may be any bytes, but JSON is UTF-8. */
json_t *esf_json_any_text(const char *text);

/* "" and NaN where the record lacks the field. */
const char *esf_record_text(const json_t *record, const char *field);
double esf_record_number(const json_t *record, const char *field);
bool esf_record_is(const json_t *record, const char *field, const char *text);

size_t esf_count_results(const json_t *records, const char *result);
double esf_sum_field(const json_t *records, const char *field);

#endif

#include "validate/suite/junit.h"

#include "plots/frame/escape.h"
#include "validate/suite/records.h"

static void write_case(const char *suite, const json_t *record, FILE *stream) {
    /* One check runs on several instruction sets, and one table in several modes. */
    const char *variant = esf_record_text(record, json_object_get(record, "isa") ? "isa" : "mode");
    fprintf(stream, "    <testcase classname=\"%s\" name=\"", suite);
    plot_write_html(stream, esf_record_text(record, "name"));
    fprintf(stream, "%s%s\">", *variant ? "/" : "", variant);
    const bool failed = esf_record_is(record, "result", ESF_FAILED);
    if (failed || esf_record_is(record, "result", ESF_SKIPPED)) {
        fprintf(stream, "<%s message=\"", failed ? "failure" : "skipped");
        plot_write_html(stream, esf_record_text(record, "message"));
        fputs("\"/>", stream);
    }
    fputs("</testcase>\n", stream);
}

esf_status esf_write_junit(const void *results, FILE *stream) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", stream);
    const char *suite;
    json_t *records;
    json_object_foreach((json_t *)results, suite, records) {
        if (json_array_size(records) == 0)
            continue;
        fprintf(stream,
                "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" skipped=\"%zu\">\n", suite,
                json_array_size(records), esf_count_results(records, ESF_FAILED),
                esf_count_results(records, ESF_SKIPPED));
        for (size_t i = 0; i < json_array_size(records); i++)
            write_case(suite, json_array_get(records, i), stream);
        fputs("  </testsuite>\n", stream);
    }
    fputs("</testsuites>\n", stream);
    return ESF_OK;
}

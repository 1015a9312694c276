#include "validate/suite/publish.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

esf_status esf_publish_report(plot_report *report, const char *folder) {
    const char *warning = NULL;
    plot_report_add_png_copies(report);
    ESF_TRY(plot_report_write(report, folder, &warning));
    if (warning)
        fprintf(stderr, "warning: %s\n", warning);
    fprintf(stderr, "report: %s/report.html\n", folder);
    return ESF_OK;
}

esf_status esf_publish_results(plot_report *report, json_t *results, const char *folder) {
    esf_status status = esf_publish_report(report, folder);
    if (status == ESF_OK)
        status = esf_write_json(results, plot_format(report, "%s/results.json", folder));
    json_decref(results);
    return status;
}

esf_status esf_write_json(const json_t *json, const char *path) {
    char *text = json_dumps(json, JSON_INDENT(1));
    if (!text)
        return ESF_FAIL(ESF_ERROR_MEMORY, "no memory to write %s", path);
    const size_t length = strlen(text);
    text[length] = '\n';
    const esf_status status = plot_write_file(path, text, length + 1);
    free(text);
    return status;
}

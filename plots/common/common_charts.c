#include "core/base/error.h"
#include "plots/charts.h"

esf_status plot_add_common_charts(plot_report *report, const plot_run *run) {
    ESF_TRY(plot_add_rows(report, run));
    plot_add_class_table(report, run);
    plot_add_sample_shares(report, run);
    plot_add_class_heat_map(report, run);
    plot_add_class_profiles(report, run);
    plot_add_class_sizes(report, run);
    plot_add_confusion(report, run);
    plot_add_distances(report, run);
    plot_add_oddest_rows(report, run);
    plot_add_class_means(report, run);
    return ESF_OK;
}

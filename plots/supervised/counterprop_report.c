#include "plots/supervised/supervised.h"

esf_status plot_counterprop_report(plot_report *report, const plot_run *run) {
    return plot_add_supervised_charts(report, run);
}

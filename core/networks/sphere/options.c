/* The network's method, which chooses between the two modes, is in classic/options.c. */
#include "core/networks/sphere/options.h"

#define AT(member) ESF_FIELD(esf_cluster_options, member)

const esf_option esf_cluster_table[] = {
    {"classes", "K", "Give exactly this many classes", AT(classes), .least = 1,
     .most = ESF_MAX_CLASSES, .unsaved = true},
    {"noise", NULL, "Give class -1 to the rows that belong to no class", AT(noise)},
    {"trials", "N", "Independent trials, which run in parallel", AT(trials), .initial = 8,
     .least = 1, .most = ESF_MAX_TRIALS},
    {"min_size", "N", "Join each class of fewer rows to its closest neighbour", AT(min_size),
     .least = 1, .most = UINT32_MAX},
    ESF_SEED_OPTION(esf_cluster_options),
    {0}};

esf_cluster_options esf_cluster_defaults(void) {
    esf_cluster_options options = {0};
    esf_fields_reset(esf_cluster_table, &options);
    return options;
}

/* The tree of classes, as a dendrogram. */
#include "plots/sphere/class_tree.h"

#include <math.h>

enum {
    MOST_AT_HALF_WIDTH = 24
};

typedef struct {
    size_t leaves, first_leaf;
    double place, height;
} node;

/* Children come before their parents, so sizes and places pass forward, and first leaves back. */
static void lay_out(const int32_t *children, const float *heights, size_t classes, node *nodes) {
    for (size_t leaf = 0; leaf < classes; leaf++)
        nodes[leaf].leaves = 1;
    for (size_t join = 0; join + 1 < classes; join++)
        nodes[classes + join].leaves =
            nodes[children[2 * join]].leaves + nodes[children[2 * join + 1]].leaves;
    for (size_t join = classes - 1; join-- > 0;) {
        node *left = &nodes[children[2 * join]];
        left->first_leaf = nodes[classes + join].first_leaf;
        nodes[children[2 * join + 1]].first_leaf = left->first_leaf + left->leaves;
    }
    for (size_t leaf = 0; leaf < classes; leaf++)
        nodes[leaf].place = (double)nodes[leaf].first_leaf;
    for (size_t join = 0; join + 1 < classes; join++) {
        nodes[classes + join].place =
            (nodes[children[2 * join]].place + nodes[children[2 * join + 1]].place) / 2;
        nodes[classes + join].height = heights[join];
    }
}

void plot_add_class_tree(plot_report *report, const plot_run *run) {
    const esf_tensor *joins = esf_model_tensor(run->model, "tree.children");
    if (!joins || joins->rows < 2)
        return;
    const size_t classes = joins->rows + 1;
    const int32_t *children = joins->values;
    node *nodes = PLOT_NEW(report, node, classes, 2);
    if (!nodes)
        return;
    lay_out(children, esf_model_tensor(run->model, "tree.height")->values, classes, nodes);
    const plot_chart_spec spec = {.script = "class_tree",
                                  .title = "The tree of classes",
                                  .caption =
                                      "Classes that join low down are the closest, for their size.",
                                  .width = classes > MOST_AT_HALF_WIDTH ? PLOT_FULL_WIDTH : 0};
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_number(chart, "classes", (double)classes);
    plot_number(chart, "top", nodes[2 * classes - 2].height);
    plot_data(chart, "leaves");
    for (size_t leaf = 0; leaf < classes; leaf++)
        PLOT_ROW(chart, nodes[leaf].place, (double)leaf);
    for (size_t leaf = 0; leaf < classes; leaf++)
        plot_add_spot(chart, &(plot_spot){PLOT_A_CLASS, leaf, .x = nodes[leaf].place, .y = NAN});
    plot_data(chart, "branches");
    for (size_t child = 0; child < 2 * joins->rows; child++) {
        const node *below = &nodes[children[child]];
        const node *above = &nodes[classes + child / 2];
        PLOT_ROW(chart, below->place, below->height);
        PLOT_ROW(chart, below->place, above->height);
        PLOT_ROW(chart, above->place, above->height);
        plot_gap(chart);
    }
}

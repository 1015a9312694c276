/* The tree of classes: which would join next if there had to be fewer. */
#ifndef ESF_SPHERE_TREE_H
#define ESF_SPHERE_TREE_H

#include "core/base/arena.h"
#include "core/networks/sphere/spheres.h"

/* As the tensors "tree.children" and "tree.height". */
typedef struct esf_class_tree {
    size_t classes;
    int32_t *children;
    float *height;
} esf_class_tree;

/* The spheres' classes are numbered from 0 to classes - 1. Those with fewer than `speck_rows`
 * join first. */
esf_status esf_class_tree_build(const esf_spheres *spheres, size_t d, size_t classes,
                                double speck_rows, const esf_context *context, esf_arena *arena,
                                esf_class_tree *tree);

/* Renames n labels as the joins that leave `wanted` classes would. */
esf_status esf_class_tree_cut(const esf_class_tree *tree, size_t wanted, uint32_t *labels, size_t n,
                              esf_arena *arena);

#endif

/* The sphere network in automatic mode: classes of any shape, without a count. */
#ifndef ESFERA_SPHERE_H
#define ESFERA_SPHERE_H

#include "model.h"

#define ESF_MAX_TRIALS 256
#define ESF_MAX_CLASSES 1000 /* that can be asked for */

typedef struct esf_cluster_options {
    uint64_t seed;
    size_t trials;
    size_t classes;  /* 0: as many as the data shows */
    size_t min_size; /* a class of fewer rows joins a neighbour; 0: three are enough */
    bool noise;      /* whether the rows that belong to no class get ESF_NO_CLASS */
} esf_cluster_options;

ESF_API esf_cluster_options esf_cluster_defaults(void);

/* Learns from an even sample of the rows, so its time and memory do not grow past that size;
 * esf_predict then labels them all. NULL options are the defaults.
 *
 * The model's network is "sphere", and its tensors are:
 *
 *     codes            float32  the spheres' centres
 *     unit.radius      float32
 *     unit.class       int32    numbered from 0 by falling size in the sample
 *     unit.rows        int32    how many rows of the sample the sphere holds
 *     unit.confidence  float32  how sure its class is, from 0 to 1
 *     trial.agreement  float32  trials by trials: the adjusted Rand index between each two
 *     tree.children    int32    classes - 1 joins by 2: a class, or `classes` plus an earlier join
 *     tree.height      float32  how far apart the two were, never falling
 *     company.points   float32  groups of ordinary rows, from which `outlier` is measured: each
 *                               one's mean, and its spread in one more column
 *     company.usual    float32  the rows' median distance from the nearest
 *     company.dimension float32 of the rows; it sets how fast membership falls with distance
 *
 * esf_labels.probability gets each row's membership of each class. A model with one class has no
 * tree. */
ESF_API esf_status esf_cluster(const esf_dataset *dataset, const esf_cluster_options *options,
                               const esf_context *context, esf_model **model);

/* A copy of a sphere model with another count of classes, without training. For fewer, its tree is
 * cut at a higher level, once very small classes have joined their neighbours. For more, each
 * class's spheres are parted by Ward's linkage, so there can be no more classes than spheres. */
ESF_API esf_status esf_cut_classes(const esf_model *model, size_t classes,
                                   const esf_context *context, esf_model **cut);

#endif

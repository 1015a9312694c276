/* The insides of a set of options. */
#ifndef ESF_OPTIONS_SET_H
#define ESF_OPTIONS_SET_H

#include "core/options/method.h"

struct esf_options {
    esf_arena arena;
    struct esf_entry *first;

    const char *network;
    const esf_method *method; /* NULL without a network */
    const esf_model *start;

    /* The latest plan is kept until an option changes, so that a file is read only once. */
    bool planned;
    esf_arena plan_arena;
    esf_run_plan plan;
    void *fields;
};

#endif

/* The gate's figures over commits. */
#ifndef ESF_BENCH_HISTORY_H
#define ESF_BENCH_HISTORY_H

#include "core/esfera/base.h"

/* Draws what bench/guard/history.jq made of the baselines. */
esf_status bench_draw_history(const char *path, const char *folder);

#endif

/* A model's scaling as JSON, but for its tame ranges. docs/formats.md gives the keys. */
#ifndef ESF_IO_MODELS_SCALING_JSON_H
#define ESF_IO_MODELS_SCALING_JSON_H

#include "core/base/arena.h"
#include "core/base/json.h"

/* The oldest format whose readers would apply it rightly. */
int esf_scaling_format_version(const esf_scaling *scaling);

json_t *esf_scaling_json(const esf_scaling *scaling);

/* These point into the JSON. They fail if it is unsound, or the arena fails. */
bool esf_scaling_from_json(const json_t *names, json_t *json, esf_arena *arena,
                           esf_scaling *scaling);
const char *const *esf_texts_from_json(const json_t *array, esf_arena *arena);

#endif

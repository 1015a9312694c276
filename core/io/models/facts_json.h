/* A group of facts as a JSON object, for the model file and the summary. */
#ifndef ESF_IO_MODELS_FACTS_JSON_H
#define ESF_IO_MODELS_FACTS_JSON_H

#include "core/base/json.h"
#include "core/esfera/model.h"

json_t *esf_json_facts(const esf_fact *facts, size_t count, esf_fact_group group);
json_t *esf_json_model_facts(const esf_model *model, esf_fact_group group);

#endif

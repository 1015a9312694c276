#include "core/io/models/facts_json.h"

json_t *esf_json_facts(const esf_fact *facts, size_t count, esf_fact_group group) {
    json_t *object = json_object();
    for (const esf_fact *fact = facts; fact < facts + count; fact++)
        if (fact->group == group)
            object =
                esf_json_set(object, fact->name,
                             fact->text ? json_string(fact->text) : esf_json_number(fact->number));
    return object;
}

json_t *esf_json_model_facts(const esf_model *model, esf_fact_group group) {
    const esf_fact *facts;
    const size_t count = esf_model_facts(model, &facts);
    return esf_json_facts(facts, count, group);
}

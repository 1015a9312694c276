#include "core/options/method.h"

#include "core/model/model.h"
#include "core/options/table.h"

esf_status esf_training_check(const esf_dataset *dataset, const esf_option *table,
                              const void *fields, esf_model **model) {
    if (model)
        *model = NULL;
    if (!dataset || !model)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the dataset or the place for the model is NULL");
    return esf_fields_check(table, fields);
}

static void save_setting(esf_model *model, const esf_option *option, const esf_value *value) {
    if (option->kind == ESF_OPTION_COUNT || option->kind == ESF_OPTION_REAL ||
        option->kind == ESF_OPTION_FLAG) {
        if (option->kind != ESF_OPTION_FLAG || value->numbers[0] != 0)
            esf_model_set_number(model, ESF_SETTING, option->name, value->numbers[0]);
        return;
    }
    char room[ESF_VALUE_TEXT_BYTES];
    const char *text = esf_option_is_list(option) ? NULL : esf_value_text(option, value, room);
    if (text)
        esf_model_set_text(model, ESF_SETTING, option->name, text);
}

void esf_save_settings(esf_model *model, const esf_option *table, const void *fields) {
    for (esf_walk walk = esf_walk_start(table); esf_walk_next(&walk);) {
        if (!walk.option->has_field || walk.option->unsaved || !esf_walk_applies(&walk, fields))
            continue;
        const esf_value value = esf_walk_value(&walk, fields);
        if (esf_value_in_range(walk.option, &value))
            save_setting(model, walk.option, &value);
    }
}

#include "core/options/table.h"

#include "core/base/error.h"

#include <string.h>

bool esf_walk_next(esf_walk *walk) {
    while (walk->table) {
        const esf_option *row = walk->next[walk->depth]++;
        if (row->name) {
            walk->option = row;
            return true;
        }
        if (row->table && walk->depth < ESF_DEEPEST_PART) {
            walk->next[++walk->depth] = row->table;
            walk->offset += row->offset;
        } else if (walk->depth > 0) {
            walk->offset -= walk->next[--walk->depth][-1].offset;
        } else {
            break;
        }
    }
    return false;
}

bool esf_walk_applies(const esf_walk *walk, const void *fields) {
    const char *needs = walk->option->needs;
    for (esf_walk other = esf_walk_start(walk->table); needs && esf_walk_next(&other);) {
        const size_t length = strlen(other.option->name);
        if (strncmp(needs, other.option->name, length) == 0 && needs[length] == '=') {
            char room[ESF_VALUE_TEXT_BYTES];
            const esf_value value = esf_walk_value(&other, fields);
            return strcmp(needs + length + 1, esf_value_text(other.option, &value, room)) == 0;
        }
    }
    return !needs;
}

void esf_fields_reset(const esf_option *table, void *fields) {
    for (esf_walk walk = esf_walk_start(table); fields && esf_walk_next(&walk);) {
        const esf_value initial = esf_value_initial(walk.option);
        if (walk.option->has_field)
            esf_value_store(walk.option, &initial, (char *)fields + walk.offset);
    }
}

static esf_status check_value(const esf_option *option, const esf_value *value) {
    if (esf_value_in_range(option, value))
        return ESF_OK;
    const bool is_default = value->numbers[0] == option->initial &&
                            value->numbers[value->length - 1] == option->initial;
    if (is_default)
        return option->required ? ESF_FAIL(ESF_ERROR_ARGUMENT, "`%s` is required", option->name)
                                : ESF_OK;
    char room[ESF_VALUE_TEXT_BYTES];
    return esf_value_refuse(option, esf_value_text(option, value, room));
}

esf_status esf_fields_check(const esf_option *table, const void *fields) {
    ESF_REQUIRE(table, fields);
    for (esf_walk walk = esf_walk_start(table); esf_walk_next(&walk);)
        if (walk.option->has_field && esf_walk_applies(&walk, fields)) {
            const esf_value value = esf_walk_value(&walk, fields);
            ESF_TRY(check_value(walk.option, &value));
        }
    return ESF_OK;
}

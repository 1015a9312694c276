#include "core/io/fcs/channels.h"

#include "core/base/error.h"
#include "core/base/letters.h"
#include "core/base/number_parse.h"
#include "core/base/numbers.h"

#include <limits.h>
#include <stdio.h>

enum {
    MOST_CHANNELS = 4096, /* spectral instruments have a few hundred */
    WORD_BYTES = 16
};

static const char *value_of(const esf_fcs_keywords *keywords, size_t channel, const char *suffix) {
    char key[sizeof "$PDATATYPE" + ESF_COUNT_TEXT_BYTES];
    snprintf(key, sizeof key, "$P%zu%s", channel + 1, suffix);
    return esf_fcs_value(keywords, key);
}

static double positive_or(const char *text, double otherwise) {
    double number = 0;
    return esf_parse_number(text, &number) && number > 0 ? number : otherwise;
}

static bool is_letter(char c) {
    return esf_lower_case(c) >= 'a' && esf_lower_case(c) <= 'z';
}

/* Whether a run of letters in the text is, in any case, among the words. Those have a space on
 * either side. */
static bool has_word(const char *text, const char *words) {
    while (*text) {
        char word[WORD_BYTES + sizeof "  "] = " ";
        size_t length = 0;
        for (; is_letter(text[length]); length++)
            word[1 + esf_min(length, WORD_BYTES - 1)] = (char)esf_lower_case(text[length]);
        word[1 + esf_min(length, WORD_BYTES)] = ' ';
        if (length > 0 && strstr(words, word))
            return true;
        text += length + (length == 0);
    }
    return false;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) > strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static esf_column_role role_by_name(const char *name) {
    if (has_word(name,
                 " time hdr ")) /* HDR-T and its kin are the MACSQuant's clocks and counters */
        return ESF_ROLE_TIME;
    if (has_word(name, " fsc ssc bsc vssc fs ss sals mals lals scatter "))
        return ESF_ROLE_SCATTER;
    if (has_word(name, " length width center offset residual amplitude tof ") ||
        ends_with(name, "-W"))
        return ESF_ROLE_PULSE_SHAPE;
    return ESF_ROLE_DATA;
}

/* Some instruments number their detectors, and name time and scatter in the marker's place. */
static esf_column_role role_of(const esf_fcs_channel *channel, const char *stated_type) {
    if (has_word(stated_type, " index classification "))
        return ESF_ROLE_UNUSED;
    esf_column_role role = role_by_name(stated_type);
    if (role == ESF_ROLE_DATA)
        role = role_by_name(channel->name);
    if (role == ESF_ROLE_DATA && has_word(channel->marker, " time fsc ssc scatter "))
        role = role_by_name(channel->marker);
    return role;
}

/* An isotope's dual counts: "Nd142Di", "(Nd142)Dd". */
static bool measures_mass(const char *name, const char *stated_type) {
    return ((ends_with(name, "Di") || ends_with(name, "Dd")) && strpbrk(name, "0123456789")) ||
           has_word(stated_type, " mass ");
}

static esf_status read_storage(const esf_fcs_keywords *keywords, size_t j,
                               esf_fcs_channel *channel) {
    const char *own_type = value_of(keywords, j, "DATATYPE");
    const int type = esf_lower_case(*(*own_type ? own_type : esf_fcs_value(keywords, "$DATATYPE")));
    if (type != 'i' && type != 'f' && type != 'd')
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s: its $DATATYPE is not I, F or D; save it again as FCS 3.1",
                        keywords->source);
    const size_t bits = type == 'f'   ? 32
                        : type == 'd' ? 64
                                      : esf_fcs_count(value_of(keywords, j, "B"));
    if (bits == 0 || bits > 64 || bits % CHAR_BIT != 0)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s: $P%zuB is '%.20s', but a channel must have 1 to 8 whole bytes",
                        keywords->source, j + 1, value_of(keywords, j, "B"));
    channel->bytes = bits / CHAR_BIT;
    channel->is_integer = type == 'i';
    channel->range = positive_or(value_of(keywords, j, "R"), 0);
    /* Bits above the range hold the instrument's flags. */
    channel->mask = UINT64_MAX;
    while (channel->range > 0 && channel->mask > 0 &&
           (double)(channel->mask >> 1) + 1 >= channel->range)
        channel->mask >>= 1;
    return ESF_OK;
}

static esf_status read_amplification(const esf_fcs_keywords *keywords, size_t j, esf_arena *arena,
                                     esf_fcs_channel *channel) {
    char *list = esf_arena_copy_text(arena, value_of(keywords, j, "E"));
    ESF_TRY(esf_arena_status(arena));
    channel->decades = positive_or(esf_fcs_next_item(&list), 0);
    channel->at_zero = positive_or(esf_fcs_next_item(&list), 1); /* as the standard reads "4,0" */
    if (channel->decades > 0 && channel->range == 0)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s: channel %zu is logarithmic, but lacks its range, $P%zuR",
                        keywords->source, j + 1, j + 1);
    /* A clock has no gain, whatever the instrument writes. */
    const bool is_clock = esf_compare_caseless(channel->name, "time") == 0;
    channel->step = is_clock ? positive_or(esf_fcs_value(keywords, "$TIMESTEP"), 1) : 1;
    channel->gain = is_clock ? 1 : positive_or(value_of(keywords, j, "G"), 1);
    return ESF_OK;
}

static esf_status read_byte_order(const esf_fcs_keywords *keywords, esf_arena *arena,
                                  bool *big_endian) {
    const char *stated = esf_fcs_value(keywords, "$BYTEORD");
    char *list = esf_arena_copy_text(arena, stated);
    ESF_TRY(esf_arena_status(arena));
    size_t place = esf_fcs_count(esf_fcs_next_item(&list));
    *big_endian = place > 1;
    while (place > 0 && *list) {
        const size_t next = esf_fcs_count(esf_fcs_next_item(&list));
        place = next == (*big_endian ? place - 1 : place + 1) ? next : 0;
    }
    if (place == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s: its $BYTEORD is '%.20s', not 1,2,3,4 or 4,3,2,1",
                        keywords->source, stated);
    return ESF_OK;
}

esf_status esf_fcs_describe_channels(const esf_fcs_keywords *keywords, esf_arena *arena,
                                     esf_fcs_channels *channels) {
    const int mode = esf_lower_case(*esf_fcs_value(keywords, "$MODE"));
    if (mode == 'c' || mode == 'u')
        return ESF_FAIL(ESF_ERROR_INPUT, "%s holds histograms, not a list of events",
                        keywords->source);
    const size_t count = esf_fcs_count(esf_fcs_value(keywords, "$PAR"));
    if (count == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s lacks $PAR, its number of channels", keywords->source);
    if (count > MOST_CHANNELS)
        return ESF_FAIL(ESF_ERROR_LIMIT, "%s claims %zu channels; the limit is %d",
                        keywords->source, count, MOST_CHANNELS);
    *channels =
        (esf_fcs_channels){.items = ESF_NEW(arena, esf_fcs_channel, count, 1), .count = count};
    ESF_TRY(read_byte_order(keywords, arena, &channels->big_endian));
    bool mass = has_word(esf_fcs_value(keywords, "$CYT"), " cytof helios dvssciences ");
    for (size_t j = 0; j < count; j++) {
        esf_fcs_channel *channel = &channels->items[j];
        channel->name = value_of(keywords, j, "N");
        channel->marker = value_of(keywords, j, "S");
        channel->role = role_of(channel, value_of(keywords, j, "TYPE"));
        mass |= measures_mass(channel->name, value_of(keywords, j, "TYPE"));
        ESF_TRY(read_storage(keywords, j, channel));
        ESF_TRY(read_amplification(keywords, j, arena, channel));
        channel->offset = channels->event_bytes;
        channels->event_bytes += channel->bytes;
    }
    channels->cytometry = mass ? ESF_MASS_CYTOMETRY : ESF_FLOW_CYTOMETRY;
    return ESF_OK;
}

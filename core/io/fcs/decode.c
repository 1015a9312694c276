#include "core/io/fcs/decode.h"

#include "core/base/numbers.h"

#include <limits.h>
#include <string.h>

static double linear_value(const esf_fcs_channel *channel, double value) {
    if (channel->decades > 0)
        value = esf_pow(10, channel->decades * value / channel->range) * channel->at_zero;
    return value * channel->step / channel->gain;
}

esf_status esf_fcs_tabulate(esf_fcs_channels *channels, size_t events, esf_arena *arena) {
    for (esf_fcs_channel *channel = channels->items; channel < channels->items + channels->count;
         channel++) {
        if (!channel->is_integer || channel->decades == 0 ||
            channel->mask >= esf_min(events, UINT16_MAX + 1))
            continue;
        channel->values = ESF_NEW(arena, double, channel->mask + 1, 1);
        for (size_t stored = 0; channel->values && stored <= channel->mask; stored++)
            channel->values[stored] = linear_value(channel, (double)stored);
    }
    return esf_arena_status(arena);
}

static inline uint64_t load(const char *at, size_t bytes, bool big_endian) {
    uint64_t bits = 0;
    if (bytes == sizeof(uint32_t))
        memcpy(&bits, at, sizeof(uint32_t));
    else if (bytes == sizeof(uint16_t))
        memcpy(&bits, at, sizeof(uint16_t));
    else
        memcpy(&bits, at, bytes);
    return big_endian ? __builtin_bswap64(bits) >> CHAR_BIT * (sizeof bits - bytes) : bits;
}

void esf_fcs_decode(const esf_fcs_channels *channels, const char *stored, size_t events,
                    double *cells) {
    const size_t columns = channels->count, step = channels->event_bytes;
    const bool big_endian = channels->big_endian;
    for (size_t j = 0; j < columns; j++) {
        const esf_fcs_channel channel = channels->items[j];
        const char *at = stored + channel.offset;
        double *cell = cells + j;
        if (channel.is_integer) {
            for (size_t i = 0; i < events; i++) {
                const uint64_t value =
                    load(at + i * step, channel.bytes, big_endian) & channel.mask;
                cell[i * columns] = channel.values ? channel.values[value] : (double)value;
            }
        } else if (channel.bytes == sizeof(float)) {
            for (size_t i = 0; i < events; i++) {
                const uint32_t bits = (uint32_t)load(at + i * step, sizeof bits, big_endian);
                float value;
                memcpy(&value, &bits, sizeof value);
                cell[i * columns] = value;
            }
        } else {
            for (size_t i = 0; i < events; i++) {
                const uint64_t bits = load(at + i * step, sizeof bits, big_endian);
                memcpy(&cell[i * columns], &bits, sizeof bits);
            }
        }
        if (!channel.values && (channel.decades > 0 || channel.step != 1 || channel.gain != 1))
            for (size_t i = 0; i < events; i++)
                cell[i * columns] = linear_value(&channel, cell[i * columns]);
    }
}

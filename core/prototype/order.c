#include "core/prototype/order.h"

#include "core/base/random.h"

enum {
    FEWEST_BITS = 6 /* fewer would mix too little */
};

esf_row_order esf_row_order_of_epoch(const esf_repeats *repeats, uint64_t seed, uint64_t epoch) {
    unsigned bits = FEWEST_BITS;
    while ((repeats->length - 1) >> bits)
        bits++;
    esf_row_order order = {repeats, seed, epoch, ((uint64_t)1 << bits) - 1, .shift = bits / 2};
    esf_random random = esf_random_stream(seed, "row order", epoch);
    for (size_t round = 0; round < ESF_ORDER_ROUNDS; round++) {
        order.offsets[round] = esf_random_bits(&random);
        order.factors[round] = esf_random_bits(&random) | 1;
    }
    order.phase = esf_random_bits(&random);
    return order;
}

/* Adding, multiplying by an odd number and folding high bits into low ones are each one to one. */
static size_t take_within_epoch(esf_row_order *order, size_t count, size_t *rows) {
    esf_row_order own = *order;
    const size_t length = own.repeats->length;
    size_t taken = 0;
    while (taken < count && own.next <= own.mask) {
        uint64_t place = own.next++;
        for (size_t round = 0; round < ESF_ORDER_ROUNDS; round++) {
            place = (place + own.offsets[round]) * own.factors[round] & own.mask;
            place ^= place >> own.shift;
        }
        rows[taken] = place;
        taken += place < length;
    }
    order->next = own.next;
    esf_repeats_locate(own.repeats, own.phase, taken, rows);
    return taken;
}

void esf_row_order_take(esf_row_order *order, size_t count, size_t *rows) {
    size_t taken = take_within_epoch(order, count, rows);
    while (taken < count) {
        *order = esf_row_order_of_epoch(order->repeats, order->seed, order->epoch + 1);
        taken += take_within_epoch(order, count - taken, rows + taken);
    }
}

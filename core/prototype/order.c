#include "core/prototype/order.h"

#include "core/base/random.h"

enum {
    FEWEST_BITS = 6 /* fewer would mix too little */
};

esf_row_order esf_row_order_of_epoch(size_t n, uint64_t seed, size_t epoch) {
    unsigned bits = FEWEST_BITS;
    while ((n - 1) >> bits)
        bits++;
    esf_row_order order = {.n = n, .mask = ((uint64_t)1 << bits) - 1, .shift = bits / 2};
    esf_random random = esf_random_stream(seed, "row order", epoch);
    for (size_t round = 0; round < ESF_ORDER_ROUNDS; round++) {
        order.offsets[round] = esf_random_bits(&random);
        order.factors[round] = esf_random_bits(&random) | 1;
    }
    return order;
}

/* Adding, multiplying by an odd number and folding high bits into low ones are each one to one. */
void esf_row_order_take(esf_row_order *order, size_t count, size_t *rows) {
    esf_row_order own = *order;
    for (size_t taken = 0; taken < count;) {
        uint64_t row = own.next++;
        for (size_t round = 0; round < ESF_ORDER_ROUNDS; round++) {
            row = (row + own.offsets[round]) * own.factors[round] & own.mask;
            row ^= row >> own.shift;
        }
        rows[taken] = row;
        taken += row < own.n;
    }
    order->next = own.next;
}

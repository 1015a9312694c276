#include "core/io/models/file.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#define CHECKSUM_KEY "\"checksum\":\""

enum {
    KEY_BYTES = sizeof CHECKSUM_KEY - 1,
    DIGITS = sizeof ESF_MODEL_BLANK_CHECKSUM - 1
};

/* Hashes every byte but the checksum's own digits. Returns where those lie, or 0 if nowhere. */
static size_t compute_checksum(const char *bytes, size_t size, char digits[DIGITS + 1]) {
    const char *key = size > DIGITS ? memmem(bytes, size - DIGITS, CHECKSUM_KEY, KEY_BYTES) : NULL;
    if (!key)
        return 0;
    const size_t place = (size_t)(key - bytes) + KEY_BYTES, rest = place + DIGITS;
    snprintf(digits, DIGITS + 1, "%016" PRIx64,
             XXH64(bytes + rest, size - rest, XXH64(bytes, place, 0)));
    return place;
}

void esf_model_file_seal(void *bytes, size_t size) {
    char digits[DIGITS + 1];
    const size_t place = compute_checksum(bytes, size, digits);
    if (place > 0)
        memcpy((char *)bytes + place, digits, DIGITS);
}

bool esf_model_file_is_intact(const void *bytes, size_t size) {
    char digits[DIGITS + 1];
    const size_t place = compute_checksum(bytes, size, digits);
    return place > 0 && memcmp((const char *)bytes + place, digits, DIGITS) == 0;
}

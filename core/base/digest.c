#include "core/base/digest.h"

#include <xxhash.h>

uint64_t esf_digest(uint64_t digest, const void *bytes, size_t count) {
    return XXH3_64bits_withSeed(bytes, count, digest);
}

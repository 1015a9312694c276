#!/usr/bin/env bash
# inspect.sh LIBRARY [TOOL_PREFIX]: looks in compiled code for two things that could make results
# depend on the machine even where today's digests agree. Prints them, and fails if there are any.
set -euo pipefail
library=$1 tools=${2:-}

# libm's other functions are not rounded correctly, and glibc picks among versions of them by CPU.
exact='(sqrt|fma|fabs|fmin|fmax|fmod|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|copysign'
exact+='|ldexp|scalbn|frexp|modf|ilogb|logb|nextafter)f?|fe[a-z]+|__(fpclassify|signbit|finite)f?'

names() {
    awk 'NF > 1 { sub(/@.*/, "", $NF); print $NF }' | sort -u
}

offered=$(nm --dynamic --defined-only "$(cc -print-file-name=libm.so.6)" | names)
called=$("${tools}nm" --undefined-only "$library" | names)
if [ -z "$offered" ] || [ -z "$called" ]; then
    echo "found no symbols to compare"
    exit 1
fi
inexact=$(comm -12 <(echo "$offered") <(echo "$called") | { grep -Evx "$exact" || true; } | xargs)

# GCC's vectoriser forms these fused instructions in spite of -ffp-contract=off.
fused=$("${tools}objdump" --disassemble --no-show-raw-insn "$library" |
    awk '/>:$/ { name = substr($2, 2, length($2) - 3) }
         /\t(vfmaddsub|vfmsubadd|fcmla)/ { print name }' | sort -u | xargs)

[ -z "$inexact" ] || echo "calls inexact functions of libm: $inexact"
[ -z "$fused" ] || echo "the compiler fused multiplication and addition in: $fused"
[ -z "$inexact$fused" ]

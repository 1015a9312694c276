/* Every number is rounded as the C library rounds it. */
#include "core/base/number_parse.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>

enum {
    TRIALS = 40000,
    TEXT_BYTES = 1200
};

static void expect_as_strtod(const char *text) {
    char *wanted_end = NULL;
    const double wanted = strtod(text, &wanted_end);
    double found = 0;
    const char *end = esf_scan_number(text, text + strlen(text), '.', &found);
    char line[TEXT_BYTES + 1];
    double in_line = 0;
    const char *line_end =
        esf_scan_number_in_line(line, line + sprintf(line, "%s\n", text), '.', &in_line);
    REQUIRE(end ? line_end == line + (end - text) && in_line == found &&
                      !signbit(in_line) == !signbit(found)
                : !line_end);
    const bool same = wanted_end == text ? !end
                                         : end == wanted_end && found == wanted &&
                                               !signbit(found) == !signbit(wanted);
    if (!same)
        printf("\n%s gives %a, not %a\n", text, found, wanted);
    REQUIRE(same);
}

static void edges_and_other_text(void) {
    static const char *const texts[] = {"",
                                        "-",
                                        "+",
                                        ".",
                                        "-.",
                                        "+-1",
                                        "-+1",
                                        "--1",
                                        "e5",
                                        ".e5",
                                        "1e",
                                        "1e+",
                                        "1.e2",
                                        "-0",
                                        "-0.0e9",
                                        "+.5",
                                        "5.",
                                        "1..2",
                                        "12345678.",
                                        "1e23",
                                        "9007199254740993",
                                        "1.7976931348623157e308",
                                        "1.7976931348623159e308",
                                        "2.2250738585072011e-308",
                                        "4.9e-324",
                                        "2.4703282292062327e-324",
                                        "1e-400",
                                        "1e99999999999999999999",
                                        "0e99999",
                                        "9999999999999999999e289",
                                        "1e-307",
                                        "0.00000000000000000000000000000000000001e38"};
    for (size_t i = 0; i < ESF_COUNT_OF(texts); i++)
        expect_as_strtod(texts[i]);
}

static void random_digits(void) {
    esf_random random = esf_random_stream(1, "digits", 0);
    for (size_t trial = 0; trial < 5 * (size_t)TRIALS; trial++) {
        char text[TEXT_BYTES] = {0};
        const size_t length = 1 + esf_random_below(&random, 26);
        for (size_t i = 0; i < length; i++)
            text[i] = (char)('0' + esf_random_below(&random, 10));
        text[esf_random_below(&random, length + 1)] = '.';
        if (trial % 2)
            sprintf(text + strlen(text), "e%d", (int)esf_random_below(&random, 680) - 350);
        expect_as_strtod(text);
    }
}

static void ties_and_their_neighbours(void) {
    esf_random random = esf_random_stream(1, "ties", 0);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const double whole = 0x1p52 + (double)esf_random_below(&random, 1 << 26) * 0x1p26 +
                             (double)esf_random_below(&random, 1 << 26);
        const int exponent = trial % 2 ? (int)esf_random_below(&random, 2090) - 1120
                                       : (int)esf_random_below(&random, 16) - 5;
        const int digits = trial % 25 ? 16 + (int)esf_random_below(&random, 8) : 1000;
        char text[TEXT_BYTES];
        sprintf(text, "%.*Le", digits, ldexpl((long double)whole + 0.5L, exponent));
        expect_as_strtod(text);
        strchr(text, 'e')[-1] ^= 1;
        expect_as_strtod(text);
    }
}

TEST_MAIN(TEST(edges_and_other_text), TEST(random_digits), TEST(ties_and_their_neighbours))

#include "base/number.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

typedef hl_status parse_fn(mpz_t out, const char *text, struct failure *failure);

static void expect_value(parse_fn *parse, const char *text, const char *decimal)
{
    mpz_t number;
    mpz_init_set_ui(number, 77);
    struct failure failure = {""};
    cr_expect(parse(number, text, &failure) == HL_OK, "%s", failure.message);
    char *actual = number_to_text(number);
    cr_expect_str_eq(actual, decimal, "%.60s gave %.60s", text, actual);
    free(actual);
    mpz_clear(number);
}

static void expect_status(parse_fn *parse, const char *text, hl_status status)
{
    mpz_t number;
    mpz_init_set_ui(number, 77);
    struct failure failure = {""};
    cr_expect(parse(number, text, &failure) == status, "'%.60s'", text);
    if (status != HL_OK)
        cr_expect(mpz_cmp_ui(number, 77) == 0 && failure.message[0], "'%.60s'", text);
    mpz_clear(number);
}

Test(number, spellings)
{
    static const char *const pairs[][2] = {
        {"0", "0"},
        {"007", "7"},
        {"1000000", "1000000"},
        {"1,000,000", "1000000"},
        {"12,345", "12345"},
        {"1_000_000", "1000000"},
        {"10_00", "1000"},
        {"1e6", "1000000"},
        {"1E6", "1000000"},
        {"1e+06", "1000000"},
        {"2.5e6", "2500000"},
        {"2.50e1", "25"},
        {"1.0e0", "1"},
        {"10.00e1", "100"},
        {"0.05e2", "5"},
        {"0.0500e3", "50"},
        {"0.0e0", "0"},
        {"1,234.5e1", "12345"},
        {"10^6", "1000000"},
        {"2^20", "1048576"},
        {"7^0", "1"},
        {"2^64", "18446744073709551616"},
        {"1e30", "1000000000000000000000000000000"},
        {"0e99999999999999999999999", "0"},
        {"1^99999999999999999999999", "1"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        expect_value(number_parse_count, pairs[i][0], pairs[i][1]);
        expect_value(number_parse_signed, pairs[i][0], pairs[i][1]);
    }
}

Test(number, other_text_is_refused)
{
    static const char *const texts[] = {
        "",      " ",     "ten",    "1 000", "1,5",  "2,5e6", "1,00",      "1,0000", "1234,567",
        "0,500", ",100",  "1,",     "1_",    "_1",   "1__0",  "1,000_000", "1.5",    "1.000",
        "1.",    ".5e1",  "1.25e1", "1e",    "1e-3", "1e2.5", "e6",        "2^",     "^2",
        "2^-1",  "2^2^2", "2.5^2",  "0x10",  "10k",  "--1",   "+-1",       "-",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        expect_status(number_parse_count, texts[i], HL_ERR_ARGUMENT);
        expect_status(number_parse_signed, texts[i], HL_ERR_ARGUMENT);
    }
}

Test(number, only_coordinates_have_signs)
{
    expect_status(number_parse_count, "-5", HL_ERR_ARGUMENT);
    expect_status(number_parse_count, "+5", HL_ERR_ARGUMENT);
    expect_value(number_parse_signed, "+5", "5");
    expect_value(number_parse_signed, "-0", "0");
    expect_value(number_parse_signed, "-2^10", "-1024");
    expect_value(number_parse_signed, "-1,500", "-1500");
}

Test(number, the_limit_is_exact)
{
    static const char *const within[] = {"1e3999", "9.99e3999", "10^3999", "2^13287", "3^8383"};
    static const char *const beyond[] = {"1e4000",           "10^4000",
                                         "2^13288",          "3^8384",
                                         "2^4294967297",     "1e18446744073709551617",
                                         "99999999999^15000"};
    for (size_t i = 0; i < sizeof within / sizeof *within; i++)
        expect_status(number_parse_count, within[i], HL_OK);
    for (size_t i = 0; i < sizeof beyond / sizeof *beyond; i++)
        expect_status(number_parse_signed, beyond[i], HL_ERR_TOO_LARGE);

    char text[3 * NUMBER_MAX_DIGITS] = {0};
    memset(text, '9', NUMBER_MAX_DIGITS);
    expect_value(number_parse_count, text, text);
    text[NUMBER_MAX_DIGITS] = '0';
    expect_status(number_parse_count, text, HL_ERR_TOO_LARGE);
    memset(text, '1', sizeof text - 1);
    expect_status(number_parse_count, text, HL_ERR_TOO_LARGE);
    memset(text, '0', sizeof text - 2);
    expect_value(number_parse_count, text, "1");
}

Test(number, a_long_fraction_is_scaled_exactly)
{
    char text[20016] = "0.";
    memset(text + 2, '0', 19999);
    memcpy(text + 20001, "7e20002", sizeof "7e20002");
    expect_value(number_parse_count, text, "700");
}

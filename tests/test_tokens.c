/* Numbers in text, and text files in UTF-16. */
#include "support/support.h"

#include "base/engine.h"
#include "io/tokens.h"

#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH "test_tokens.txt"

static span span_of(const char *text) {
    return (span){text, text + strlen(text)};
}

static void assert_number(span text, double expected) {
    double value;
    assert_true(token_to_number(text, &value));
    assert_true(value == expected);
}

static void only_decimal_numbers_are_read(void **state) {
    static const char *const bad[] = {"",    "0x10", "0x1p3", "inf", "-Infinity", "nan", "NAN(1)",
                                      " 1",  "1 ",   "1,5",   ".",   "-",         "e5",  "1e",
                                      "1e+", "+-1",  "1.2.3", "1-2", "1f"};
    double value;
    for (int i = 0; i < COUNT_OF(bad); i++)
        if (token_to_number(span_of(bad[i]), &value))
            give_up(bad[i], "was taken for a number");
    const char *with_zero = "1\0002";
    assert_false(token_to_number((span){with_zero, with_zero + 3}, &value));
    assert_number(span_of("+.5E1"), 5);
    assert_number(span_of("-012."), -12);
    assert_number(span_of("-1e999"), -DBL_MAX);
}

static void a_number_ends_with_its_span_however_long(void **state) {
    char text[5000];
    memset(text, '0', sizeof text);
    text[sizeof text - 2] = '7';
    assert_number((span){text, text + sizeof text - 1}, 7);
}

/* Few systems have a locale with a decimal comma installed, so this compiles one. */
static bool take_decimal_comma(void) {
#ifdef _WIN32
    return setlocale(LC_NUMERIC, "German");
#else
    /* NOLINTNEXTLINE(cert-env33-c) */
    int status =
        system("printf 'LC_NUMERIC\\ndecimal_point \",\"\\nthousands_sep \"\"\\ngrouping -1\\n"
               "END LC_NUMERIC\\n' | localedef -c ./comma-locale 2>/dev/null");
    (void)status; /* it warns of the categories that are left out */
    setenv("LOCPATH", ".", 1);
    bool is_taken = setlocale(LC_NUMERIC, "comma-locale");
    unsetenv("LOCPATH");
    return is_taken;
#endif
}

static void the_hosts_locale_changes_nothing(void **state) {
    if (!take_decimal_comma() || *localeconv()->decimal_point != ',')
        skip();
    assert_number(span_of("2.5"), 2.5);
    setlocale(LC_NUMERIC, "C");
}

/* `expected` is NULL for a file that must be refused. */
static void assert_reads(islet_engine *engine, const char *bytes, size_t size,
                         const char *expected) {
    FILE *file = fopen(PATH, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    void *block;
    span text;
    islet_error error;
    bool read = text_file_read(&engine->memory, PATH, &block, &text, &error);
    assert_int_equal(read, expected != NULL);
    if (read && expected) {
        assert_int_equal(span_length(text), strlen(expected));
        assert_memory_equal(text.start, expected, strlen(expected));
    } else {
        assert_non_null(strstr(error.message, PATH ": cannot convert it from UTF-16"));
    }
    memory_free(block);
    remove(PATH);
}

#define BYTES(text) text, sizeof(text) - 1

static void utf16_is_read_in_either_byte_order(void **state) {
    assert_reads(*state, BYTES("\xff\xfez\0\xe9\0\xb6\x5b\x3c\xd8\xe0\xdf"), "zé家🏠");
    assert_reads(*state, BYTES("\xfe\xff\0z\0\xe9\x5b\xb6\xd8\x3c\xdf\xe0"), "zé家🏠");
    assert_reads(*state, BYTES("\xff\xfez\0\n"), "z");
    assert_reads(*state, BYTES("\xff\xfe"), "");
    assert_reads(*state, BYTES("\xff\xfe\x3c\xd8z\0"), NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_decimal_numbers_are_read),
        cmocka_unit_test(a_number_ends_with_its_span_however_long),
        cmocka_unit_test(the_hosts_locale_changes_nothing),
        cmocka_unit_test(utf16_is_read_in_either_byte_order),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}

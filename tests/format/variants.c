/* A sample of each format, saved in the ways that people save files, is the same pattern. */
#include "format/common.h"

#include <ctype.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

FORMAT_SUITE(variants);

enum {
    MAX_BYTES = 1 << 18,
};

static const struct sample {
    const char *text;
    bool takes_title;
} SAMPLES[] = {
    {"#CXRLE Pos=-5,7 Gen=12\n#N Zo\xc3\xab\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n", true},
    {"[M2] (x)\n#R B36/S23\n#G 12\n#C \xe7\x94\x9f\n.*$..*$***$\n4 0 0 0 1\n", true},
    {"#Life 1.05\n#D \xc3\xa9\n#R 23/36\n#P -1 -1\n.*\n..*\n***\n", true},
    {"#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n", true},
    {"!Name: Zo\xc3\xab\n.O\n..O\n\nOOO\n", true},
    {"! dblife\n12.O\n13.O\n11.3O\n", true},
    {"#MCell 4.20\n#RULE 345/2/4\n#BOARD 24x17\n#WRAP 1\n#D \xc3\xa9\n#L .A$2.B$\n#L 3C\n", true},
    {".o.\n..o\nooo\n", false},
    {"xq4_27deee6\n", false},
};

#define EACH_SAMPLE(sample)                                                                        \
    for (const struct sample *(sample) = SAMPLES;                                                  \
         (sample) < SAMPLES + sizeof SAMPLES / sizeof *SAMPLES; (sample)++)

static char bytes[MAX_BYTES];

/* Put `start` and then the lines of `text` in `bytes`, each between `indent` and `ending`. */
static const char *retype(const char *start, const char *indent, const char *text,
                          const char *ending)
{
    char *end = stpcpy(bytes, start);
    for (; *text != '\0'; text = strchr(text, '\n') + 1)
        end = stpcpy(mempcpy(stpcpy(end, indent), text, strcspn(text, "\n")), ending);
    return bytes;
}

static void assert_identical(hl_pattern *clean, hl_pattern *variant)
{
    assert_same_state(clean, variant);
    assert_same_notes(clean, variant);
    cr_assert_str_eq(hl_pattern_format(clean), hl_pattern_format(variant));
}

Test(variants, line_ends_marks_and_white_space)
{
    EACH_SAMPLE(sample)
    {
        hl_pattern *clean = parse(sample->text);
        assert_identical(clean, parse(retype("", "", sample->text, "\r\n")));
        assert_identical(clean, parse(retype("", "", sample->text, "\r")));
        assert_identical(clean, parse(retype("\xef\xbb\xbf", "", sample->text, "\n")));
        assert_identical(clean, parse(retype("\n \n", "", sample->text, "\n")));
        assert_identical(clean, parse(retype("", "    ", sample->text, "\n")));
        assert_identical(clean, parse(retype("", "\t\xc2\xa0", sample->text, "\n")));
        assert_identical(clean, parse_bytes(sample->text, strlen(sample->text) - 1));
        assert_same_state(clean, parse(retype("", "", sample->text, " \t\n")));
        (void)snprintf(bytes, sizeof bytes, "%s\n\n\x1a", sample->text);
        assert_identical(clean, parse(bytes));
    }
}

Test(variants, capitals)
{
    EACH_SAMPLE(sample)
    {
        for (size_t i = 0; i <= strlen(sample->text); i++)
            bytes[i] = (char)toupper((unsigned char)sample->text[i]);
        assert_same_state(parse(sample->text), parse(bytes));
    }
}

Test(variants, a_title_becomes_a_comment)
{
    EACH_SAMPLE(sample)
    {
        retype("My pattern, 2nd try\n\n", "", sample->text, "\n");
        if (!sample->takes_title) {
            assert_refused(bytes, HL_ERR_INPUT, "not a pattern file");
            continue;
        }
        hl_pattern *titled = parse(bytes);
        assert_same_state(parse(sample->text), titled);
        cr_assert_not_null(strstr(hl_pattern_note(titled, HL_NOTE_COMMENTS), "2nd try\n"));
    }
}

Test(variants, the_marks_around_a_paste_are_dropped)
{
    static const char *const marks[][2] = {{"[code]", "[/code]"},
                                           {"[CODE]\n", "\n[/CODE] \n"},
                                           {"```\n", "\n```\n"},
                                           {"```rle\n", "```"},
                                           {"Code: Select all\n", ""}};
    EACH_SAMPLE(sample)
    {
        for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
            (void)snprintf(bytes, sizeof bytes, "%s%.*s%s", marks[i][0],
                           (int)strlen(sample->text) - 1, sample->text, marks[i][1]);
            assert_identical(parse(sample->text), parse(bytes));
        }
    }
    cr_assert_str_eq(hl_pattern_note(parse("#C [code]o![/code]\no!"), HL_NOTE_COMMENTS),
                     "[code]o![/code]\n");
}

Test(variants, a_header_may_be_wrapped_or_joined_to_the_cells)
{
    static const char *const texts[] = {
        "x = 5,\ny = 2, rule = B36/S23:T9,9\n2b3o$o!",
        "x = 5, y = 2,\nrule = B36/S23:T9,9\n2b3o$o!",
        "x = 5, y = 2\n\n  Rule = B36/S23:T9,9 2b3o$o!",
        "x = 5, y = 2, rule = \n23/36:T9,9\n2b3o$o!",
        "rule = B36/S23:T9,9\nx = 5, y = 2\n2b3o$o!",
        "x = 5, y = 2, rule = B36/S23:T9,9 2b 3o$o!",
        "x = 5, y = 2, rule = B36/S23:T9,9 2b3o\n$o!",
        "x = 5, y = 2, rule = B36/S23:T9,9\n[[ ZOOM 4 ]]\n2b3o$o!",
    };
    hl_pattern *clean = parse("x = 5, y = 2, rule = B36/S23:T9,9\n2b3o$o!");
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_same_state(clean, parse(texts[i]));
    assert_same_state(parse("x = 3, y = 1, rule =\nB2\n3o!"), parse("#r B2/S\n3o!"));
    assert_same_state(parse("x = 3, y = 1, rule =\nb2\no!"), parse("b2o!"));
    assert_same_state(parse("x = 5, y = 2, rule = Life, 2b 3o$o!"), parse("2b3o$o!"));
}

static size_t encode(char *encoded, const char *encoding, const char *text)
{
    iconv_t encoder = iconv_open(encoding, "UTF-8");
    char *from = (char *)text, *to = encoded;
    size_t unread = strlen(text), room = MAX_BYTES;
    cr_assert_eq(iconv(encoder, &from, &unread, &to, &room), 0);
    (void)iconv_close(encoder);
    return (size_t)(to - encoded);
}

static void append_gzip_member(const char *path, const char *member, size_t size)
{
    gzFile file = gzopen(path, "a");
    cr_assert(gzfwrite(member, 1, size, file) == size && gzclose(file) == Z_OK);
}

Test(variants, utf16_and_gzip)
{
    static char encoded[MAX_BYTES];
    EACH_SAMPLE(sample)
    {
        hl_pattern *clean = parse(sample->text), *cut;
        retype("\xef\xbb\xbf", "", sample->text, "\r\n");
        assert_identical(clean, parse_bytes(encoded, encode(encoded, "UTF-16BE", bytes)));
        size_t size = encode(encoded, "UTF-16LE", bytes);
        assert_identical(clean, parse_bytes(encoded, size));
        cr_assert_eq(hl_pattern_parse(format_engine, encoded, size - 1, &cut), HL_ERR_INPUT);

        (void)remove("packed");
        for (size_t i = 0; i < size; i++)
            append_gzip_member("packed", encoded + i, 1);
        assert_identical(clean, open_pattern("packed"));
    }
}

Test(variants, long_lines_and_line_ends_across_chunks)
{
    /* One of these lengths puts the CR last in the first chunk, and the LF first in the next. */
    for (int length = 3900; length < 4200; length++) {
        (void)snprintf(bytes, sizeof bytes, "!%*s\r\nO\r\n", length, "");
        assert_measures(parse(bytes), "1 0,0 0,0");
    }
    (void)snprintf(bytes, sizeof bytes, "#C %100000s\nx = 1, y = 1\n1%100000s!", "3o$", "2o");
    hl_pattern *pattern = parse(bytes);
    assert_measures(pattern, "12 0,0 11,0");
    cr_assert_eq(strlen(hl_pattern_note(pattern, HL_NOTE_COMMENTS)), 100001);
}

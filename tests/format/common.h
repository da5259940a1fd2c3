/* What the tests of formats share. These fail the Criterion test that calls them. */
#ifndef HL_TESTS_FORMAT_COMMON_H
#define HL_TESTS_FORMAT_COMMON_H

#include <criterion/criterion.h>
#include <hashlife.h>

#define CASES_DIR SOURCE_DIR "/tests/cases"

/* Made for each test by format_setup(). */
extern hl_engine *format_engine;

/* Also moves into a new folder, which format_teardown() removes. */
void format_setup(void);
void format_teardown(void);

#define FORMAT_SUITE(name)                                                                         \
    TestSuite(name, .init = format_setup, .fini = format_teardown, .timeout = 120)

#define assert_ok(call) cr_assert_eq(call, HL_OK, "%s", hl_engine_message(format_engine))

/* The patterns that these give last until the end of the test. */
hl_pattern *kept(hl_pattern *pattern);
hl_pattern *parse_bytes(const void *bytes, size_t size);
hl_pattern *parse(const char *text);
hl_pattern *open_pattern(const char *source);

void assert_message_has(const char *part);
void assert_refused(const char *text, hl_status status, const char *message_part);

/* `expected` is "POPULATION MIN_X,MIN_Y MAX_X,MAX_Y", or "0". */
void assert_measures(hl_pattern *pattern, const char *expected);

/* The same cells in the same place, and the same rule and generation. */
void assert_same_state(hl_pattern *a, hl_pattern *b);
void assert_same_notes(const hl_pattern *a, const hl_pattern *b);

void assert_text(hl_pattern *pattern, const char *format, const char *expected);

/* Macrocell text of a square of `level` filled with one tile. The caller frees it. */
char *tiled_macrocell(const char *tile, unsigned level);

/* The bytes, with a NUL after them. The caller frees them. */
char *read_file(const char *path, size_t *size);
void write_file(const char *path, const char *text);

#endif

#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "cli/text.h"

enum {
    OPTION_JSON = 0x100
};

struct request {
    char **sources;
    size_t count;
    bool json;
    bool has_printed;
    struct setup setup;
};

static const struct argp_option options[] = {
    {"json", OPTION_JSON, 0, 0, "Print one JSON object for each pattern", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    (void)argument;
    struct request *request = state->input;
    switch (key) {
    case OPTION_JSON:
        request->json = true;
        return 0;
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &request->setup;
        return 0;
    case ARGP_KEY_ARGS:
        request->sources = state->argv + state->next;
        request->count = (size_t)(state->argc - state->next);
        return 0;
    case ARGP_KEY_NO_ARGS:
        usage_error(state, "info needs a PATTERN");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "PATTERN...",
    .doc = "Describe patterns, without running them.\v" PATTERN_HELP,
    .children = (const struct argp_child[]){{.argp = &setup_parser}, {0}},
};

static void print_note(const char *label, const hl_pattern *pattern, hl_note note)
{
    const char *cursor = hl_pattern_note(pattern, note);
    for (char *line; (line = text_next_line(&cursor)); label = "") {
        put_field(label, line, stdout);
        free(line);
    }
}

static void print_fields(const char *source, const hl_pattern *pattern, const hl_measures *measures)
{
    put_field("File", source, stdout);
    put_field("Format", hl_pattern_format(pattern), stdout);
    print_note("Name", pattern, HL_NOTE_NAME);
    print_note("Author", pattern, HL_NOTE_AUTHOR);
    put_measure_fields(measures, stdout);
    print_note("Comments", pattern, HL_NOTE_COMMENTS);
}

static void print_member(const char *key, const char *value)
{
    printf("\"%s\":", key);
    put_quoted(value, stdout);
    putchar(',');
}

static void print_json(const char *source, const hl_pattern *pattern, const hl_measures *measures)
{
    putchar('{');
    print_member("file", source);
    print_member("format", hl_pattern_format(pattern));
    print_member("name", hl_pattern_note(pattern, HL_NOTE_NAME));
    print_member("author", hl_pattern_note(pattern, HL_NOTE_AUTHOR));
    put_measure_members(measures, stdout);

    fputs(",\"comments\":[", stdout);
    const char *cursor = hl_pattern_note(pattern, HL_NOTE_COMMENTS);
    for (char *line; (line = text_next_line(&cursor));) {
        put_quoted(line, stdout);
        free(line);
        if (*cursor)
            putchar(',');
    }
    puts("]}");
}

static int describe(struct setup *setup, size_t index, void *context)
{
    struct request *request = context;
    const char *source = request->sources[index];
    hl_pattern *pattern;
    hl_measures measures;
    int status = setup_open(setup, source, &pattern);
    if (status == EXIT_SUCCESS)
        status = checked(setup->engine, hl_pattern_measure(pattern, &measures));
    if (status == EXIT_SUCCESS) {
        if (request->has_printed && !request->json)
            putchar('\n');
        (request->json ? print_json : print_fields)(source, pattern, &measures);
        request->has_printed = true;
    }
    hl_pattern_free(pattern);
    return status;
}

int info_command(int argc, char **argv)
{
    struct request request = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    int status = setup_start(&request.setup);
    if (status == EXIT_SUCCESS)
        status = setup_for_each(&request.setup, request.count, describe, &request);
    setup_end(&request.setup);
    return status;
}

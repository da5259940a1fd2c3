#include "cli/setup.h"

#include "cli/allocator.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "cli/stop.h"

#include <string.h>

enum {
    OPTION_TORUS = 0x1000,
    MAX_THREADS = 4096
};

static const struct argp_option options[] = {
    {0, 0, 0, 0, "Rule and grid:", 10},
    {"rule", 'r', "RULE", 0,
     "Replace the rule. The grid stays unless RULE has a suffix, as in "
     "B3/S23:T40,30",
     0},
    {"torus", OPTION_TORUS, "WxH", 0, "Put the pattern on a torus", 0},
    {0, 0, 0, 0, "Limits:", 11},
    {"memory", 'M', "SIZE", 0,
     "Memory for the whole process: 64M, 8G, or a number of MiB "
     "(default: half of what is allowed)",
     0},
    {"threads", 'j', "N", 0, "Threads to use (default: one for each core)", 0},
    {"time-limit", 'T', "SECONDS", 0, "Stop early, as on Ctrl-C", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct setup *setup = state->input;
    switch (key) {
    case 'r':
        setup->rule = argument;
        return 0;
    case OPTION_TORUS:
        if (!strpbrk(argument, "xX"))
            usage_error(state, "--torus takes a size such as 40x30, not '%s'", argument);
        setup->torus = argument;
        return 0;
    case 'M':
        setup->memory_bytes = option_bytes(state, "--memory", argument);
        return 0;
    case 'j':
        setup->threads = (unsigned)option_integer(state, "--threads", argument, 1, MAX_THREADS);
        return 0;
    case 'T':
        setup->time_limit_seconds = option_seconds(state, "--time-limit", argument);
        return 0;
    case ARGP_KEY_END:
        if (setup->torus && setup->rule && strchr(setup->rule, ':'))
            usage_error(state, "--torus and the suffix of --rule both give a grid; drop one");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp setup_parser = {.options = options, .parser = parse_option};

int setup_count(struct setup *setup, const char *option, const char *text, char **decimal)
{
    *decimal = NULL;
    hl_status status = text ? hl_count_parse(setup->engine, text, decimal) : HL_OK;
    if (status != HL_OK)
        complain("%s: %s", option, hl_engine_message(setup->engine));
    return exit_status_of(status);
}

static int join_rule_and_torus(struct setup *setup)
{
    size_t cross = strcspn(setup->torus, "xX");
    char *typed_width = allocated(strndup(setup->torus, cross));
    char *width = NULL;
    char *height = NULL;
    int status = setup_count(setup, "--torus", typed_width, &width);
    if (status == EXIT_SUCCESS)
        status = setup_count(setup, "--torus", setup->torus + cross + 1, &height);
    if (status == EXIT_SUCCESS)
        setup->rule_and_grid =
            format_text("%s:T%s,%s", setup->rule ? setup->rule : "", width, height);
    free(height);
    free(width);
    free(typed_width);
    return status;
}

int setup_start(struct setup *setup)
{
    hl_status status = hl_engine_new(setup->memory_bytes, setup->threads, &setup->engine);
    if (status != HL_OK) {
        complain("cannot start: %s", hl_status_text(status));
        return exit_status_of(status);
    }
    stop_watch(setup->engine, setup->time_limit_seconds);
    if (setup->torus)
        return join_rule_and_torus(setup);
    if (setup->rule)
        setup->rule_and_grid = allocated(strdup(setup->rule));
    return EXIT_SUCCESS;
}

void setup_end(struct setup *setup)
{
    stop_unwatch();
    hl_engine_free(setup->engine);
    free(setup->rule_and_grid);
}

int setup_open(struct setup *setup, const char *source, hl_pattern **out)
{
    hl_status status = hl_pattern_open(setup->engine, source, out);
    if (status == HL_ERR_ARGUMENT) /* The file is at fault, not the command line. */
        status = HL_ERR_INPUT;
    if (status != HL_OK || !setup->rule_and_grid)
        return checked(setup->engine, status);

    status = hl_pattern_set_rule(*out, setup->rule_and_grid);
    if (status != HL_OK) {
        complain("%s: %s", source, hl_engine_message(setup->engine));
        hl_pattern_free(*out);
        *out = NULL;
    }
    return exit_status_of(status);
}

int setup_for_each(struct setup *setup, size_t count, setup_input_fn *action, void *context)
{
    int worst = EXIT_SUCCESS;
    for (size_t index = 0; index < count; index++) {
        if (stop_cause()) {
            complain("stopped by %s after %zu of %zu inputs", stop_cause(), index, count);
            return EXIT_STOPPED;
        }
        int status = action(setup, index, context);
        if (status == EXIT_USAGE) /* Every other input would meet the same. */
            return status;
        if (status != EXIT_SUCCESS)
            worst = count == 1 ? status : EXIT_FAILURE;
        if (!flush_standard_output()) /* A signal may end the program during the next input. */
            return EXIT_FAILURE;
    }
    return worst;
}

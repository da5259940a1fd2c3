#include "cli/session.h"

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
    struct session *session = state->input;
    switch (key) {
    case 'r':
        session->rule = argument;
        return 0;
    case OPTION_TORUS:
        if (!strpbrk(argument, "xX"))
            usage_error(state, "--torus takes a size such as 40x30, not '%s'", argument);
        session->torus = argument;
        return 0;
    case 'M':
        session->memory_bytes = option_bytes(state, "--memory", argument);
        return 0;
    case 'j':
        session->threads = (unsigned)option_integer(state, "--threads", argument, 1, MAX_THREADS);
        return 0;
    case 'T':
        session->time_limit_seconds = option_seconds(state, "--time-limit", argument);
        return 0;
    case ARGP_KEY_END:
        if (session->torus && session->rule && strchr(session->rule, ':'))
            usage_error(state, "--torus and the suffix of --rule both give a grid; drop one");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp session_parser = {.options = options, .parser = parse_option};

int session_count(struct session *session, const char *option, const char *text, char **decimal)
{
    *decimal = NULL;
    hl_status status = text ? hl_count_parse(session->engine, text, decimal) : HL_OK;
    if (status != HL_OK)
        complain("%s: %s", option, hl_engine_message(session->engine));
    return exit_status_of(status);
}

static int join_rule_and_torus(struct session *session)
{
    size_t cross = strcspn(session->torus, "xX");
    char *typed_width = allocated(strndup(session->torus, cross));
    char *width = NULL;
    char *height = NULL;
    int status = session_count(session, "--torus", typed_width, &width);
    if (status == EXIT_SUCCESS)
        status = session_count(session, "--torus", session->torus + cross + 1, &height);
    if (status == EXIT_SUCCESS)
        session->rule_and_grid =
            format_text("%s:T%s,%s", session->rule ? session->rule : "", width, height);
    free(height);
    free(width);
    free(typed_width);
    return status;
}

int session_start(struct session *session)
{
    hl_status status = hl_engine_new(session->memory_bytes, session->threads, &session->engine);
    if (status != HL_OK) {
        complain("cannot start: %s", hl_status_text(status));
        return exit_status_of(status);
    }
    stop_watch(session->engine, session->time_limit_seconds);
    if (session->torus)
        return join_rule_and_torus(session);
    if (session->rule)
        session->rule_and_grid = allocated(strdup(session->rule));
    return EXIT_SUCCESS;
}

void session_end(struct session *session)
{
    stop_unwatch();
    hl_engine_free(session->engine);
    free(session->rule_and_grid);
}

int session_open(struct session *session, const char *source, hl_pattern **out)
{
    hl_status status = hl_pattern_open(session->engine, source, out);
    if (status == HL_ERR_ARGUMENT) /* The file is at fault, not the command line. */
        status = HL_ERR_INPUT;
    if (status != HL_OK || !session->rule_and_grid)
        return checked(session->engine, status);

    status = hl_pattern_set_rule(*out, session->rule_and_grid);
    if (status != HL_OK) {
        complain("%s: %s", source, hl_engine_message(session->engine));
        hl_pattern_free(*out);
        *out = NULL;
    }
    return exit_status_of(status);
}

int session_for_each(struct session *session, size_t count, session_input_fn *action, void *context)
{
    int worst = EXIT_SUCCESS;
    for (size_t index = 0; index < count; index++) {
        if (stop_cause()) {
            complain("stopped by %s after %zu of %zu inputs", stop_cause(), index, count);
            return EXIT_STOPPED;
        }
        int status = action(session, index, context);
        if (status == EXIT_USAGE) /* Every other input would meet the same. */
            return status;
        if (status != EXIT_SUCCESS)
            worst = count == 1 ? status : EXIT_FAILURE;
        if (!flush_standard_output()) /* A signal may end the program during the next input. */
            return EXIT_FAILURE;
    }
    return worst;
}

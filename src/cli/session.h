/*
 * What the commands share: an engine, the options that set it up (-M, -j, -T), and those that
 * change each pattern as it is opened (-r, --torus). Functions that return an int have printed any
 * failure, and return an exit status.
 */
#ifndef HL_CLI_SESSION_H
#define HL_CLI_SESSION_H

#include <argp.h>
#include <hashlife.h>

/* Starts as all zero. */
struct session {
    size_t memory_bytes;
    unsigned threads;
    double time_limit_seconds;
    const char *rule;
    const char *torus;

    hl_engine *engine;
    char *rule_and_grid; /* What `rule` and `torus` come to, or NULL. */
};

/* A child for a command's parser. Its input is a struct session. */
extern const struct argp session_parser;

/* Make the engine. Call session_end() whether or not this succeeds. */
int session_start(struct session *session);
void session_end(struct session *session);

/* Read a PATTERN argument. The caller frees `*out`, which is NULL after a failure. */
int session_open(struct session *session, const char *source, hl_pattern **out);

/* Turn the count given to `option` into a decimal that the caller frees. NULL stays NULL. */
int session_count(struct session *session, const char *option, const char *text, char **decimal);

typedef int session_input_fn(struct session *session, size_t index, void *context);

/* Do each of `count` inputs, going on after a failure, until something asks for a stop. */
int session_for_each(struct session *session, size_t count, session_input_fn *action,
                     void *context);

#endif

#include "cli/allocator.h"
#include "cli/amounts.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/setup.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    OPTION_DENSITY = 0x100,
    OPTION_SEED,
};

static const double DEFAULT_DENSITY = 0.375;

struct request {
    const char *size;
    hl_soup soup;
    bool seeded;
    struct output output;
    struct setup setup;
};

static const struct argp_option options[] = {
    {"density", OPTION_DENSITY, "CHANCE", 0,
     "The chance that a cell is live, such as 0.5 or 50% (default: 0.375)", 1},
    {"seed", OPTION_SEED, "N", 0,
     "The same seed gives the same cells on every machine (default: a new one each time)", 0},
    {0},
};

static double parse_density(struct argp_state *state, const char *text)
{
    char *end;
    double density = strtod(text, &end);
    bool is_percentage = strcmp(end, "%") == 0;
    density /= is_percentage ? 100 : 1;
    if (end == text || (*end && !is_percentage) || !(density >= 0 && density <= 1))
        usage_error(state, "--density takes a number from 0 to 1, or a percentage, not '%s'", text);
    return density;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct request *request = state->input;
    switch (key) {
    case OPTION_DENSITY:
        request->soup.density = parse_density(state, argument);
        return 0;
    case OPTION_SEED:
        request->soup.seed = option_integer(state, "--seed", argument, 0, UINT64_MAX);
        request->seeded = true;
        return 0;
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &request->output;
        state->child_inputs[1] = &request->setup;
        return 0;
    case ARGP_KEY_ARG:
        if (request->size)
            usage_error(state, "soup takes one size, but '%s' is a second", argument);
        request->size = argument;
        return 0;
    case ARGP_KEY_NO_ARGS:
        usage_error(state, "soup needs a size, such as 40x30");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "WxH",
    .doc = "Make a random field of cells, and write it as RLE to standard output.\v"
           "Examples:\n"
           "  hashlife soup 40x30 --torus 40x30 | hashlife view -\n"
           "  hashlife soup 16x16 --density 0.5 --seed 7 | hashlife run - -g 1e6",
    .children = (const struct argp_child[]){{.argp = &output_parser}, {.argp = &setup_parser}, {0}},
};

/* Short, since people will type it in again. */
static int choose_seed(hl_soup *soup)
{
    uint32_t seed;
    if (getentropy(&seed, sizeof seed) != 0) {
        complain("cannot choose a seed: %s; give one with --seed", strerror(errno));
        return EXIT_FAILURE;
    }
    soup->seed = seed;
    return EXIT_SUCCESS;
}

static hl_status fill_and_describe(hl_pattern *pattern, const hl_soup *soup)
{
    char *name = format_text("Soup %" PRIu64, soup->seed);
    char *recipe =
        format_text("hashlife soup %" PRIu64 "x%" PRIu64 " --density %.15g --seed %" PRIu64,
                    soup->width, soup->height, soup->density, soup->seed);
    hl_status status = hl_pattern_fill_soup(pattern, soup);
    if (status == HL_OK)
        status = hl_pattern_set_note(pattern, HL_NOTE_NAME, name);
    if (status == HL_OK)
        status = hl_pattern_set_note(pattern, HL_NOTE_COMMENTS, recipe);
    free(recipe);
    free(name);
    return status;
}

static int make_soup(struct request *request)
{
    hl_engine *engine = request->setup.engine;
    hl_pattern *pattern;
    int status = checked(engine, hl_pattern_new(engine, request->setup.rule_and_grid, &pattern));
    if (status == EXIT_SUCCESS)
        status = output_check(&request->output, engine, pattern);
    if (status == EXIT_SUCCESS)
        status = checked(engine, fill_and_describe(pattern, &request->soup));
    if (status == EXIT_SUCCESS)
        status = output_save(&request->output, engine, pattern);
    hl_pattern_free(pattern);
    return status;
}

int soup_command(int argc, char **argv)
{
    struct request request = {.soup.density = DEFAULT_DENSITY, .output.path = "-"};
    argp_parse(&parser, argc, argv, 0, NULL, &request);

    hl_soup *soup = &request.soup;
    int status = setup_start(&request.setup);
    if (status == EXIT_SUCCESS)
        status = read_size(&request.setup, "soup", request.size, &soup->width, &soup->height);
    if (status == EXIT_SUCCESS && !request.seeded)
        status = choose_seed(soup);
    if (status == EXIT_SUCCESS)
        status = make_soup(&request);
    setup_end(&request.setup);
    return status;
}

/*
 * Aim two gliders at each other, and report what is left.
 *
 *     cc collide.c $(pkg-config --cflags --libs hashlife) -o collide
 */
#include <hashlife.h>

#include <stdio.h>
#include <stdlib.h>

static void check(const hl_engine *engine, hl_status status)
{
    if (status == HL_OK)
        return;
    (void)fprintf(stderr, "collide: %s\n",
                  engine ? hl_engine_message(engine) : hl_status_text(status));
    exit(EXIT_FAILURE);
}

static bool print_state(const hl_measures *state, void *context)
{
    (void)context;
    return printf("generation %s: %s cells\n", state->generation, state->population) > 0;
}

int main(void)
{
    hl_engine *engine;
    check(NULL, hl_engine_new(0, 0, &engine));

    hl_pattern *board, *second;
    check(engine, hl_pattern_open(engine, "glider", &board));
    check(engine, hl_pattern_copy(board, &second));
    check(engine, hl_pattern_transform(second, HL_ROTATE_180));
    check(engine, hl_pattern_shift(second, "1000000", "1000002"));
    check(engine, hl_pattern_combine(board, HL_UNION, second));

    hl_schedule schedule = {.generations = "3e6", .every = "1e6"};
    check(engine, hl_pattern_survey(board, &schedule, print_state, NULL));

    char *text;
    check(engine, hl_pattern_to_text(board, "rle", &text));
    printf("%s", text);

    free(text);
    hl_pattern_free(second);
    hl_pattern_free(board);
    hl_engine_free(engine);
    return EXIT_SUCCESS;
}

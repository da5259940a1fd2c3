/* The commands that the manual gives are run as they stand, in order, in one folder. */
#include "cli/shell.h"
#include "picture/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SHELL_SUITE(picture_manual);

/* The command on a line such as "    $ tools/hashlife run glider", or NULL. */
static const char *command_on(const char *line)
{
    line += strspn(line, " $");
    if (strncmp(line, "tools/", strlen("tools/")) == 0)
        line += strlen("tools/");
    bool is_synopsis = strstr(line, "PATTERN") || strchr(line, '[');
    return strncmp(line, "hashlife ", strlen("hashlife ")) == 0 && !is_synopsis ? line : NULL;
}

static void run(const char *command)
{
    if (strstr(command, "hashlife view")) {
        terminal_start(command, 80, 24);
        terminal_expect("Generation");
        terminal_type("q");
        cr_assert_eq(terminal_finish(), 0, "%s", command);
    } else {
        struct outcome outcome = shell(command);
        cr_assert_eq(outcome.status, 0, "%s\n%s", command, outcome.err);
    }
}

static void run_page(const char *path)
{
    /* For a pipe into tools/hashlife. */
    expect_output("mkdir tools && ln -s ../../hashlife tools", "");
    FILE *page = fopen(path, "r");
    cr_assert_not_null(page, "%s", path);
    char *line = NULL;
    size_t capacity = 0;
    size_t commands = 0;
    bool is_fenced = false;
    while (getline(&line, &capacity, page) > 0) {
        is_fenced ^= strncmp(line, "```", 3) == 0;
        const char *command = is_fenced || strspn(line, " ") >= 4 ? command_on(line) : NULL;
        if (command) {
            run(command);
            commands++;
        }
    }
    free(line);
    fclose(page);
    cr_assert_gt(commands, 0, "%s has no commands", path);
}

Test(picture_manual, tutorial)
{
    run_page(SOURCE_DIR "/docs/tutorial.md");
}

Test(picture_manual, pictures)
{
    run_page(SOURCE_DIR "/docs/pictures.md");
}

Test(picture_manual, readme)
{
    run_page(SOURCE_DIR "/README.md");
}

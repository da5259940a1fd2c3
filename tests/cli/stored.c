/*
 * The files in tests/stored were written by release 0.1.0, and every later release must open them.
 * Never write them again: when a format changes, add files.
 */
#include "cli/shell.h"

#include <stdio.h>

#define STORED "'" SOURCE_DIR "/tests/stored'/"

SHELL_SUITE(cli_stored);

Test(cli_stored, checkpoints_resume)
{
    static const struct {
        const char *file, *run, *message;
    } checkpoints[] = {
        {"plane.mc.gz", "acorn", "at generation 101"},
        {"torus.mc.gz", "acorn --torus 30x20", "at generation 101"},
        {"b0.mc.gz", "acorn -r B02/S014", "at generation 21"},
        {"generations.mc.gz", "acorn -r 345/2/4", "at generation 21"},
    };
    for (size_t i = 0; i < sizeof checkpoints / sizeof *checkpoints; i++) {
        char command[4096];
        snprintf(command, sizeof command,
                 "cat " STORED "%s >c.mc.gz; hashlife run %s -g 150 --checkpoint c.mc.gz -o a.rle",
                 checkpoints[i].file, checkpoints[i].run);
        expect_message(command, 0, checkpoints[i].message);
        snprintf(command, sizeof command, "hashlife run %s -g 150 -o -", checkpoints[i].run);
        expect_same_output("cat a.rle", command);
    }
}

Test(cli_stored, patterns_go_on_as_they_were)
{
    static const char *const extensions[] = {"rle", "mc", "cells", "lif"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        char command[4096];
        snprintf(command, sizeof command, "hashlife run " STORED "acorn-101.%s -g 49 -o -",
                 extensions[i]);
        expect_same_output(command, "hashlife run acorn -g 150 -o -");
    }
}

Test(cli_stored, certificates_check)
{
    expect_output("hashlife analyze gosper-gun --json --check " STORED "gosper-gun.json"
                  " | grep -c '\"linear\"'",
                  "1\n");
    expect_output("hashlife analyze glider --json --check " STORED "glider.json"
                  " | grep -c '\"periodic\"'",
                  "1\n");
}

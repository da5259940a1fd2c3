#include "cli/shell.h"

#include <stdio.h>

SHELL_SUITE(cli_checkpoint);

Test(cli_checkpoint, a_run_that_keeps_being_stopped_reaches_the_same_cells)
{
    static const char *const runs[] = {
        CHAOS " -g 1501",
        CHAOS " --torus 500x300 -g 20001",
        "acorn -r B02/S014 -g 6001",
    };
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        char command[256], reference[256];
        snprintf(command, sizeof command,
                 "rm -f c.mc.gz; until hashlife run %s -T $((t += 20))e-3 --checkpoint c.mc.gz"
                 " -o out.mc >/dev/null; do test $? = 3 || exit; done; cksum <out.mc",
                 runs[i]);
        snprintf(reference, sizeof reference, "hashlife run %s -o - --format mc | cksum", runs[i]);
        expect_same_output(command, reference);
    }
}

Test(cli_checkpoint, a_b0_run_resumes_from_an_odd_generation)
{
    shell("hashlife run acorn -r B02/S014 -g 77 --checkpoint c.mc");
    expect_same_output("hashlife run acorn -r B02/S014 -g 200 --checkpoint c.mc -o -",
                       "hashlife run acorn -r B02/S014 -g 200 -o -");
}

Test(cli_checkpoint, survives_kill_9)
{
    shell(ENDLESS_RUN " --checkpoint c.mc.gz --checkpoint-every 0.01 & " AWAIT_CHECKPOINT
                      "; kill -9 $!; wait");
    shell("echo $(($(hashlife run c.mc.gz --csv | tail -1 | cut -d, -f1) + 77)) >end");
    expect_message("hashlife run " CHAOS " -g $(cat end) --checkpoint c.mc.gz -o out.rle", 0,
                   "resuming");
    expect_same_output("cksum <out.rle", "hashlife run " CHAOS " -g $(cat end) -o - | cksum");
}

Test(cli_checkpoint, a_resumed_series_keeps_its_generations)
{
    shell("hashlife run acorn -g 5 -o five.mc; hashlife run five.mc -g 37 --checkpoint c.mc; cp "
          "c.mc d.mc");
    expect_same_output("hashlife run five.mc -g 100 -i 15 --json --checkpoint c.mc",
                       "hashlife run five.mc -g 100 -i 15 --json | tail -n +4");
    expect_same_output("hashlife run five.mc -g 300 --doubling --json --checkpoint d.mc",
                       "hashlife run five.mc -g 300 --doubling --json | tail -n +8");
}

Test(cli_checkpoint, pauses_neither_add_nor_lose_rows)
{
    expect_same_output("hashlife run " CHAOS
                       " -g 1000 -i 7 --checkpoint c.mc --checkpoint-every 1e-6",
                       "hashlife run " CHAOS " -g 1000 -i 7");
    expect_same_output("hashlife run " CHAOS
                       " -g 1000 --doubling --checkpoint d.mc --checkpoint-every 1e-6",
                       "hashlife run " CHAOS " -g 1000 --doubling");
}

Test(cli_checkpoint, a_finished_run_repeats_its_result)
{
    expect_same_output("hashlife run acorn -g 99 --checkpoint c.mc",
                       "hashlife run acorn -g 99 --checkpoint c.mc");
    expect_same_output("hashlife run c.mc -g 1 -o -", "hashlife run acorn -g 100 -o -");
}

Test(cli_checkpoint, other_files_are_left_alone)
{
    shell("hashlife run glider -g 100 --checkpoint c.mc; cp c.mc before; hashlife convert block "
          "plain.mc;"
          "printf 'x = 3, y = 3\\nbo$o$3o!' >mirrored.rle; echo notes >notes.mc");
    expect_message("hashlife run mirrored.rle -g 200 --checkpoint c.mc", 1, "different pattern");
    expect_message("hashlife run glider -r B36/S23 -g 200 --checkpoint c.mc", 1, "different");
    expect_message("hashlife run glider --torus 9x9 -g 200 --checkpoint c.mc", 1, "different");
    expect_message("hashlife run glider -g 200 --checkpoint plain.mc", 1, "not a checkpoint");
    expect_message("hashlife run glider -g 200 --checkpoint notes.mc", 1, "notes.mc");
    expect_same_output("hashlife run glider -g 50 --checkpoint c.mc", "hashlife run glider -g 50");
    expect_output("cmp c.mc before && cat notes.mc", "notes\n");
}

Test(cli_checkpoint, can_be_its_own_pattern)
{
    shell("hashlife run acorn -g 100 --checkpoint c.mc");
    expect_same_output("hashlife run c.mc -m 200 --checkpoint c.mc", "hashlife run acorn -g 200");
    expect_message("hashlife run acorn -g 300 --checkpoint c.mc", 0, "at generation 200");
}

Test(cli_checkpoint, a_failed_write_keeps_the_last_one)
{
    shell("hashlife run " CHAOS " -g 10 --checkpoint c.mc; cp c.mc before");
    expect_message("ulimit -f 4; hashlife run " CHAOS " -g 500 --checkpoint c.mc", 1, "c.mc");
    expect_output("cmp c.mc before && ls -A", "before\nc.mc\n");
}

/* Shell text: a run that has begun, and whose checkpoint is then replaced by other.mc.gz. */
#define RUN_WITH_A_RIVAL                                                                           \
    "mkfifo rows; hashlife run glider -g 1e30 -i 1 --checkpoint c.mc.gz >rows & "                  \
    "exec 3<rows; read row <&3; cp other.mc.gz c.mc.gz; kill $!; cat <&3 >/dev/null; wait $!"

Test(cli_checkpoint, a_later_state_from_a_second_run_stays)
{
    shell("hashlife run glider -g 1e20 --checkpoint other.mc.gz");
    expect_message(RUN_WITH_A_RIVAL, 3, "stopped by a signal");
    expect_output("cmp c.mc.gz other.mc.gz", "");
}

Test(cli_checkpoint, an_earlier_state_from_a_second_run_goes)
{
    shell("hashlife run glider -g 1 --checkpoint other.mc.gz");
    expect_message(RUN_WITH_A_RIVAL, 3, "stopped by a signal");
    expect_output("test $(hashlife run c.mc.gz --csv | tail -1 | cut -d, -f1) -gt 1", "");
}

Test(cli_checkpoint, another_pattern_from_a_second_run_stays)
{
    shell("hashlife run acorn -g 1 --checkpoint other.mc.gz");
    expect_message(RUN_WITH_A_RIVAL, 1, "different pattern");
    expect_output("cmp c.mc.gz other.mc.gz", "");
}

Test(cli_checkpoint, the_output_replaces_nothing_that_resuming_needs)
{
    shell("hashlife convert acorn a.rle");
    expect_message("hashlife run a.rle -g 9 --checkpoint c.mc -o ../work/c.mc", 2, "different");
    expect_message("hashlife run a.rle -g 9 --checkpoint c.mc -o ./a.rle", 2, "PATTERN");
    expect_same_output("hashlife run a.rle -m 9 --checkpoint c.mc -o a.rle",
                       "hashlife run acorn -g 9");
}

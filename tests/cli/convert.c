#include "cli/shell.h"

SHELL_SUITE(cli_convert);

Test(cli_convert, keeps_everything)
{
    shell("hashlife run acorn -g 77 -o a.rle");
    expect_output(
        "hashlife convert a.rle b.MC.gz && gzip -t b.MC.gz && hashlife convert b.MC.gz c.rle", "");
    expect_same_output("cat c.rle", "cat a.rle");
    expect_same_output("hashlife convert - - <b.MC.gz", "cat a.rle");
    expect_same_output("hashlife convert c.rle -o c.rle && cat c.rle", "cat a.rle");
}

Test(cli_convert, many_files)
{
    shell("mkdir in; hashlife convert glider in/one.v2.rle.gz; hashlife convert block in/two.mc");
    expect_output("hashlife convert in/* boat --format mc --out-dir out/deep && ls out/deep",
                  "boat.mc\none.v2.mc\ntwo.mc\n");
    expect_output("hashlife convert in/two.mc --format life106 --gzip --out-dir . && ls *.gz",
                  "two.lif.gz\n");
    expect_same_output("hashlife run out/deep/one.v2.mc", "hashlife run glider");
}

Test(cli_convert, a_bad_input_does_not_stop_the_rest)
{
    expect_message("hashlife convert glider absent.rle block --format rle --out-dir d", 1,
                   "absent.rle");
    expect_output("ls -A d", "block.rle\nglider.rle\n");
}

Test(cli_convert, inputs_with_one_output_name_are_refused)
{
    shell("hashlife convert glider a.rle; hashlife convert block a.mc");
    expect_message("hashlife convert a.rle boat a.mc --format mc --out-dir .", 1,
                   "a.rle: not converted, because a.mc would also become ./a.mc");
    expect_output("ls -A", "a.mc\na.rle\nboat.mc\n");
    expect_same_output("hashlife run a.mc", "hashlife run block");
}

Test(cli_convert, too_large_an_output_is_refused)
{
    shell("hashlife run gosper-gun -g 1e30 -o gun.mc");
    expect_message("hashlife convert gun.mc gun.rle", 1, "acrocell");
    expect_output("ls -A", "gun.mc\n");
}

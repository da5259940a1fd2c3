#include "cli/shell.h"
#include "picture/terminal.h"

#include <signal.h>
#include <string.h>

SHELL_SUITE(picture_view);

static void start(const char *command)
{
    terminal_start(command, 80, 24);
    terminal_expect("q quit");
}

static void press(const char *keys, const char *result)
{
    terminal_type(keys);
    terminal_expect(result);
}

static void quit(void)
{
    terminal_type("q");
    cr_assert_eq(terminal_finish(), 0, "%s", terminal_screen());
}

Test(picture_view, cells_as_blocks_and_braille)
{
    terminal_start("exec hashlife view glider", 12, 7);
    terminal_expect("\n      ██\n        ██\n    ██████\n");
    press("o", "\n\n      ▀▄\n     ▀▀▀\n");
    press("o", "\n     ⢀⣢\n");
    quit();
}

Test(picture_view, run_pause_and_step)
{
    start("exec hashlife view r-pentomino");
    terminal_expect("Paused   Generation 0  Population 5  Step 1 ");
    press("n", "Generation 1  Population 6 ");
    press("+++n", "Generation 9  Population 11  Step 8 ");
    press("-----", "Step 1 ");
    press(" ", "Running");
    terminal_expect("Generation 2");
    press(" ", "Paused");
    press("r", "Generation 0  Population 5 ");
    quit();
}

Test(picture_view, go_forwards_and_back)
{
    start("exec hashlife view gosper-gun -g 30");
    terminal_expect("Generation 30  Population 41 ");
    press("g1e6\r", "Generation 1,000,000  Population 166,713 ");
    press("g60x\177\r", "Generation 60  Population 46 ");
    press("g10^40\rf", "Generation 1.000e40  Population 1.666e39 ");
    press("gsoon\r", "'soon' is not a whole number");
    quit();
}

Test(picture_view, pan_zoom_fit_and_follow)
{
    start("exec hashlife view glider");
    terminal_expect("Glider at 1, 1\n");
    press("\033OC", "Glider at 6, 1\n");
    press("K", "Glider at 6, -7\n");
    press("ooo", "1:2^1\n");
    press("b", "1:2^2\n");
    press("f", "Glider at 1, 1\n");
    press("ag400\r", "Glider at 101, 101\n");
    quit();
}

Test(picture_view, help_and_resizing)
{
    start("exec hashlife view block");
    press("?", "go to a generation");
    terminal_resize(2, 1);
    terminal_resize(100, 40);
    press("?n", "Generation 1 ");
    terminal_expect("\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n Paused   Generation 1 ");
    cr_assert_null(strstr(terminal_screen(), "go to a generation"));
    quit();
}

Test(picture_view, saving_asks_before_it_replaces)
{
    start("exec hashlife view glider -g 8");
    terminal_expect("Generation 8 ");
    press("sa.rle\r", "Saved a.rle");
    press("n", "Generation 9 ");
    press("sa.rle\rn\r", "Not saved");
    expect_same_output("hashlife run a.rle", "hashlife run glider -g 8");
    press("sa.rle\ry\r", "Saved a.rle");
    expect_same_output("hashlife run a.rle", "hashlife run glider -g 9");
    press("sabsent/a.rle\r", "cannot write");
    quit();
}

Test(picture_view, keys_work_during_an_endless_step)
{
    terminal_start("exec hashlife view " CHAOS " -g 1e12", 100, 24);
    terminal_expect("Going to 1.000e12");
    press("+", "Step 2 ");
    terminal_expect("Going to 1.000e12");
    press(" ", "Paused");
    press("g1e12\r", "Going to 1.000e12");
    quit();
}

Test(picture_view, every_way_out_restores_the_terminal)
{
    static const int signals[][2] = {
        {SIGINT, 3}, {SIGTERM, 3}, {SIGHUP, 3}, {SIGQUIT, 128 + SIGQUIT}};
    signal(SIGHUP, SIG_DFL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        start("exec hashlife view glider");
        press("g", "Go to generation:");
        terminal_signal(signals[i][0]);
        cr_assert_eq(terminal_finish(), signals[i][1]);
    }
    start("exec hashlife view glider");
    terminal_type("\003");
    cr_assert_eq(terminal_finish(), 0);
    terminal_start("exec hashlife view " CHAOS " -g 1e12 -T 0.1", 80, 24);
    cr_assert_eq(terminal_finish(), 3);
}

Test(picture_view, a_piped_pattern_whose_name_stays_text)
{
    start("printf '#N a\\033[2Jb\\nx=1,y=1,rule=WireWorld\\nC!' | hashlife view -");
    terminal_expect("a\xEF\xBF\xBD[2Jb at 0, 0");
    press("n", "WireWorld");
    quit();
}

Test(picture_view, needs_a_terminal)
{
    expect_message("hashlife view glider", 1, "needs a terminal");
    terminal_start("TERM=dumb hashlife view glider", 80, 24);
    cr_assert_eq(terminal_finish(), 1);
    cr_assert_not_null(strstr(terminal_screen(), "check TERM"));
}

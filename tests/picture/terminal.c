#include "picture/terminal.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>
#include <vterm.h>

enum {
    PATIENCE_MS = 60000, /* Only a failing test waits this long. */
    SCREEN_BYTES = 1 << 16,
};

static VTerm *emulator;
static int master;
static pid_t child;
static struct termios first_settings;
static bool on_other_screen, cursor_hidden;
static char screen_text[SCREEN_BYTES];

static int on_property(VTermProp property, VTermValue *value, void *context)
{
    (void)context;
    if (property == VTERM_PROP_ALTSCREEN)
        on_other_screen = value->boolean;
    if (property == VTERM_PROP_CURSORVISIBLE)
        cursor_hidden = !value->boolean;
    return 1;
}

void terminal_start(const char *command, int columns, int rows)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = on_property};
    emulator = vterm_new(rows, columns);
    vterm_set_utf8(emulator, true);
    VTermScreen *screen = vterm_obtain_screen(emulator);
    vterm_screen_enable_altscreen(screen, true);
    vterm_screen_set_callbacks(screen, &callbacks, NULL);
    vterm_screen_reset(screen, true);
    screen_text[0] = '\0';

    int slave;
    struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    cr_assert_eq(openpty(&master, &slave, NULL, NULL, &size), 0);
    cr_assert_eq(tcgetattr(master, &first_settings), 0);
    setenv("TERM", "screen-256color", 1);
    unsetenv("LINES");
    unsetenv("COLUMNS");
    child = fork();
    if (child == 0) {
        close(master);
        login_tty(slave);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        execlp("sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    close(slave);
    cr_assert_gt(child, 0);
}

void terminal_type(const char *keys)
{
    cr_assert_eq(write(master, keys, strlen(keys)), (ssize_t)strlen(keys));
}

void terminal_resize(int columns, int rows)
{
    struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    vterm_set_size(emulator, rows, columns);
    cr_assert_eq(ioctl(master, TIOCSWINSZ, &size), 0);
}

void terminal_signal(int number)
{
    cr_assert_eq(kill(child, number), 0);
}

static void copy_screen(void)
{
    int rows, columns;
    vterm_get_size(emulator, &rows, &columns);
    char *end = screen_text;
    for (int row = 0; row < rows; row++) {
        char *start = end;
        end += vterm_screen_get_text(vterm_obtain_screen(emulator), end, 4 * (size_t)columns,
                                     (VTermRect){row, row + 1, 0, columns});
        while (end > start && end[-1] == ' ')
            end--;
        *end++ = '\n';
    }
    *end = '\0';
}

/* False once the command has closed the terminal. */
static bool take_output(const char *awaited)
{
    char bytes[4096];
    if (poll(&(struct pollfd){.fd = master, .events = POLLIN}, 1, PATIENCE_MS) != 1)
        cr_assert_fail("waited in vain for '%s' in\n%s", awaited, screen_text);
    ssize_t count = read(master, bytes, sizeof bytes);
    if (count > 0)
        vterm_input_write(emulator, bytes, (size_t)count);
    copy_screen();
    return count > 0;
}

void terminal_expect(const char *text)
{
    while (!strstr(screen_text, text))
        if (!take_output(text))
            cr_assert_fail("ended without '%s' in\n%s", text, screen_text);
}

const char *terminal_screen(void)
{
    return screen_text;
}

int terminal_finish(void)
{
    while (take_output("the end"))
        continue;
    int status;
    struct termios settings;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert_eq(tcgetattr(master, &settings), 0);
    cr_assert(settings.c_lflag == first_settings.c_lflag &&
              settings.c_iflag == first_settings.c_iflag &&
              settings.c_oflag == first_settings.c_oflag);
    cr_assert(!on_other_screen && !cursor_hidden);
    close(master);
    vterm_free(emulator);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

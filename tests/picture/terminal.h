/* A shell command on a pseudo-terminal, with libvterm as its screen. One at a time. */
#ifndef HL_TESTS_PICTURE_TERMINAL_H
#define HL_TESTS_PICTURE_TERMINAL_H

#include <stdbool.h>

void terminal_start(const char *command, int columns, int rows);
void terminal_type(const char *keys);
void terminal_resize(int columns, int rows);
void terminal_signal(int number);

/* Wait until the screen has `text`. Its rows end in '\n', and have no spaces before that. */
void terminal_expect(const char *text);

/* The screen as last seen. */
const char *terminal_screen(void);

/* Wait for the end, assert that the terminal is as it began, and give the status as a shell would.
 */
int terminal_finish(void);

#endif

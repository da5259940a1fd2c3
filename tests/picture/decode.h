/* Reading pictures back, with libpng and giflib. These fail the test that calls them. */
#ifndef HL_TESTS_PICTURE_DECODE_H
#define HL_TESTS_PICTURE_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The dark theme, as 0xRRGGBB. */
enum {
    BACKGROUND = 0x0d1321,
    LINE = 0x232c42,
    LIVE = 0xffe9a8,
};

struct picture {
    size_t width, height, frames;
    uint32_t *pixels; /* Whole frames, one after another. The caller frees them. */
    int delay_hundredths;
    bool loops;
};

struct picture read_png(const char *path);
struct picture read_gif(const char *path);

uint32_t pixel_at(const struct picture *picture, size_t frame, size_t x, size_t y);

/* How many pixels of a frame have `colour`. */
size_t count_colour(const struct picture *picture, size_t frame, uint32_t colour);

/* Assert that a frame is exactly these states of 0 and 1, each `cell_pixels` a side. */
void assert_frame_shows(const struct picture *picture, size_t frame, const uint8_t *states,
                        size_t cell_pixels);

#endif

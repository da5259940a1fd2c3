#include "picture/decode.h"

#include <criterion/criterion.h>
#include <gif_lib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

static void allocate(struct picture *picture)
{
    picture->pixels = calloc(picture->width * picture->height * picture->frames, sizeof(uint32_t));
    cr_assert_not_null(picture->pixels);
}

static uint32_t colour_of(uint32_t red, uint32_t green, uint32_t blue)
{
    return red << 16 | green << 8 | blue;
}

struct picture read_png(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, path), "%s: %s", path, image.message);
    image.format = PNG_FORMAT_RGBA;
    struct picture picture = {.width = image.width, .height = image.height, .frames = 1};
    allocate(&picture);
    cr_assert(png_image_finish_read(&image, NULL, picture.pixels, 0, NULL), "%s", image.message);
    for (size_t i = 0; i < picture.width * picture.height; i++) {
        const uint8_t *bytes = (const uint8_t *)&picture.pixels[i];
        picture.pixels[i] = colour_of(bytes[0], bytes[1], bytes[2]);
    }
    return picture;
}

/* A frame may give only a part of the picture, and let the one before show through. */
static void overlay(GifFileType *gif, int frame, struct picture *picture)
{
    size_t size = picture->width * picture->height;
    uint32_t *pixels = picture->pixels + (size_t)frame * size;
    if (frame > 0)
        memcpy(pixels, pixels - size, size * sizeof *pixels);
    GraphicsControlBlock control;
    cr_assert_eq(DGifSavedExtensionToGCB(gif, frame, &control), GIF_OK);
    cr_assert_leq(control.DisposalMode, DISPOSE_DO_NOT);
    picture->delay_hundredths = control.DelayTime;

    const GifImageDesc *part = &gif->SavedImages[frame].ImageDesc;
    for (int y = 0; y < part->Height; y++) {
        for (int x = 0; x < part->Width; x++) {
            int index = gif->SavedImages[frame].RasterBits[y * part->Width + x];
            if (index == control.TransparentColor)
                continue;
            GifColorType colour = gif->SColorMap->Colors[index];
            pixels[(part->Top + y) * gif->SWidth + part->Left + x] =
                colour_of(colour.Red, colour.Green, colour.Blue);
        }
    }
}

struct picture read_gif(const char *path)
{
    int error;
    GifFileType *gif = DGifOpenFileName(path, &error);
    cr_assert(gif && DGifSlurp(gif) == GIF_OK, "%s is not a whole GIF file", path);
    struct picture picture = {.width = (size_t)gif->SWidth,
                              .height = (size_t)gif->SHeight,
                              .frames = (size_t)gif->ImageCount};
    allocate(&picture);
    for (int frame = 0; frame < gif->ImageCount; frame++)
        overlay(gif, frame, &picture);
    picture.loops = gif->SavedImages[0].ExtensionBlocks[0].Function == APPLICATION_EXT_FUNC_CODE;
    DGifCloseFile(gif, &error);
    return picture;
}

uint32_t pixel_at(const struct picture *picture, size_t frame, size_t x, size_t y)
{
    return picture->pixels[(frame * picture->height + y) * picture->width + x];
}

size_t count_colour(const struct picture *picture, size_t frame, uint32_t colour)
{
    size_t count = 0;
    for (size_t y = 0; y < picture->height; y++)
        for (size_t x = 0; x < picture->width; x++)
            count += pixel_at(picture, frame, x, y) == colour;
    return count;
}

void assert_frame_shows(const struct picture *picture, size_t frame, const uint8_t *states,
                        size_t cell_pixels)
{
    for (size_t y = 0; y < picture->height; y++) {
        for (size_t x = 0; x < picture->width; x++) {
            bool live = states[y / cell_pixels * (picture->width / cell_pixels) + x / cell_pixels];
            if (pixel_at(picture, frame, x, y) != (live ? LIVE : BACKGROUND))
                cr_assert_fail("frame %zu is wrong at pixel (%zu, %zu)", frame, x, y);
        }
    }
}

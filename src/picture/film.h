/* The frames of one picture or animation, which the writer of each format asks for in turn. */
#ifndef HL_PICTURE_FILM_H
#define HL_PICTURE_FILM_H

#include "format/output.h"
#include "picture/canvas.h"
#include "picture/playhead.h"

struct film {
    hl_render_options options; /* With the defaults filled in. */
    mpz_t step;
    struct playhead playhead; /* At the frame that the canvas shows. */
    struct canvas canvas;
};

/* Advance to the next frame, and draw it. May collect. */
static inline hl_status film_next(struct film *film)
{
    TRY(playhead_advance(&film->playhead, film->step));
    return canvas_draw(&film->canvas, &film->playhead.pattern.cells);
}

/* As hl_pattern_render(). */
hl_status pattern_render(const struct pattern *pattern, struct control *control, const char *path,
                         const hl_render_options *options);

/* The writers, which are picture_write_fn. `film` starts with its first frame drawn. */
hl_status png_write(struct output *output, void *film);
hl_status gif_write(struct output *output, void *film);
hl_status html_write(struct output *output, void *film);

/* Put the canvas, as a PNG file, in the first `*size` bytes of `block`. May collect. */
hl_status png_encode(const struct canvas *canvas, struct block *block, size_t *size);

#endif

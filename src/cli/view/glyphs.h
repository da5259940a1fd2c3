/* Cells as characters: Braille dots, or half blocks. */
#ifndef HL_CLI_VIEW_GLYPHS_H
#define HL_CLI_VIEW_GLYPHS_H

#include "cli/view/camera.h"

/* Call once the terminal is open. */
void glyphs_init(void);

/* Fill the camera's part of the screen. Where a cell has room for a half block, it gets one. */
hl_status glyphs_draw(const struct camera *camera, hl_pattern *pattern, bool braille);

#endif

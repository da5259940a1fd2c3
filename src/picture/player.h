/* The player's source files, which the build turns into strings. */
#ifndef HL_PICTURE_PLAYER_H
#define HL_PICTURE_PLAYER_H

extern const char player_html[], player_css[], player_js[];

#endif

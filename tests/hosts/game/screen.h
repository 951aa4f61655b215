/* What the X server shows, which is what a player would see. Any failure ends the program. */
#ifndef TESTS_HOSTS_GAME_SCREEN_H
#define TESTS_HOSTS_GAME_SCREEN_H

#include <stdbool.h>

/* Takes X,Y,RRGGBB, and allows for rounding. */
bool screen_shows(const char *pixel);

/* Writes the top left SHOT_WIDTH x SHOT_HEIGHT pixels as blue, green, red and a spare byte. */
enum { SHOT_WIDTH = 384, SHOT_HEIGHT = 216 };
void screen_save(const char *path);

#endif

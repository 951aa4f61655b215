/* stb_truetype checks no offset, so a font's tables are checked here before it sees them. */
#ifndef LB_FONT_TABLES_H
#define LB_FONT_TABLES_H

#include "compose/font.h"

/* Given `bytes` and `size`, fills in the rest but for the id. `name` starts a sentence. */
lookback_result lb_font_check_tables(const char *name, lookback_font *font);

#endif

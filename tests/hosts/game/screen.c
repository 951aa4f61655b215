#include "hosts/game/screen.h"
#include "hosts/game/window.h"

#include <stdio.h>
#include <stdlib.h>

static xcb_get_image_reply_t *read_screen(long x, long y, uint16_t width, uint16_t height)
{
    static xcb_connection_t *connection;
    if (!connection)
        connection = xcb_connect(NULL, NULL);
    const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
    xcb_get_image_reply_t *image =
        xcb_get_image_reply(connection,
                            xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, root, (int16_t)x,
                                          (int16_t)y, width, height, UINT32_MAX),
                            NULL);
    if (!image)
        game_fail("xcb_get_image");
    return image;
}

bool screen_shows(const char *pixel)
{
    char *rest = NULL;
    const long x = strtol(pixel, &rest, 10);
    const long y = strtol(rest + 1, &rest, 10);
    const long color = strtol(rest + 1, NULL, 16);
    xcb_get_image_reply_t *image = read_screen(x, y, 1, 1);
    bool matches = true;
    for (int i = 0; i < 3; i++)
        matches &= labs(xcb_get_image_data(image)[i] - (color >> 8 * i & 0xff)) <= 2;
    free(image);
    return matches;
}

void screen_save(const char *path)
{
    xcb_get_image_reply_t *image = read_screen(0, 0, SHOT_WIDTH, SHOT_HEIGHT);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(xcb_get_image_data(image), SHOT_WIDTH * SHOT_HEIGHT * 4, 1, file) != 1 ||
        fclose(file) != 0)
        game_fail(path);
    free(image);
}

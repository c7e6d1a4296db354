/* Makes an ordinary file pass for a framebuffer of 250 x 240, with 32 bits a pixel. */
#include <linux/fb.h>

int ioctl(int file, unsigned long request, void *answer) {
    struct fb_var_screeninfo mode = {.xres = 250, .yres = 240, .bits_per_pixel = 32};
    struct fb_fix_screeninfo layout = {.line_length = 1024, .smem_len = 1024 * 240};
    if (request == FBIOGET_VSCREENINFO) *(struct fb_var_screeninfo *)answer = mode;
    if (request == FBIOGET_FSCREENINFO) *(struct fb_fix_screeninfo *)answer = layout;
    return file < 0;
}

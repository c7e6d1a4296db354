/* Says speeches in turn, for ever, on the Linux framebuffer. aplay plays their sound.
 *
 *     talkhead bake examples/hello.lab examples/ola.lab --size 800x480 --out kit
 *     cc -O2 -I kit examples/firmware/kiosk.c kit/talkhead.o -o kiosk
 *     ./kiosk /dev/fb0 kit/hello kit/ola
 */
#include <err.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "talkhead.h"

#define PAUSE (2 * TH_SECOND)
/* About how long aplay takes to be heard. */
#define LATENCY (TH_SECOND / 20)

TH_EMBED(face, "face.bin");
static th_head head;
static th_screen screen;
static void *pixels;
static uint32_t pixels_size;

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * TH_SECOND + time.tv_nsec / 1000;
}

static void open_screen(const char *name) {
    struct fb_var_screeninfo mode;
    struct fb_fix_screeninfo layout;
    int device = open(name, O_RDWR);
    if (device < 0 || ioctl(device, FBIOGET_VSCREENINFO, &mode) ||
        ioctl(device, FBIOGET_FSCREENINFO, &layout))
        err(2, "%s", name);
    if (mode.xres < TH_WIDTH || mode.yres < TH_HEIGHT)
        errx(2, "bake the face with --size %ux%u", mode.xres, mode.yres);
    if (mode.blue.offset || (mode.bits_per_pixel != 16 && mode.bits_per_pixel != 32))
        errx(2, "%s is neither RGB565 nor BGRX", name);
    screen.format = mode.bits_per_pixel == 16 ? TH_RGB565 : TH_BGRX;
    screen.pitch = layout.line_length, pixels_size = layout.smem_len;
    pixels = mmap(NULL, pixels_size, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0);
    if (pixels == MAP_FAILED) err(2, "%s", name);
}

/* Gives whether the head is still speaking. */
static int show_frame(void) {
    int64_t period = TH_SECOND / TH_FPS;
    usleep(period - now() % period);
    int is_speaking = th_advance(&head, now());
    th_draw(&head);
    th_paint(&head, &screen, pixels, pixels_size);
    return is_speaking;
}

static void say(const char *name) {
    char path[4096], rate[16];
    snprintf(path, sizeof path, "%s.speech", name);
    int file = open(path, O_RDONLY);
    if (file < 0) err(2, "%s", path);
    off_t size = lseek(file, 0, SEEK_END);
    void *speech = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    int64_t start = now() + PAUSE;
    if (speech == MAP_FAILED || th_say(&head, speech, size, start) != TH_OK)
        errx(2, "%s is not a speech of this kit", path);
    while (now() < start - LATENCY) show_frame();

    snprintf(path, sizeof path, "%s.raw", name);
    snprintf(rate, sizeof rate, "%d", TH_SAMPLE_RATE);
    if (fork() == 0) {
        execlp("aplay", "aplay", "-q", "-t", "raw", "-f", "S16_LE", "-r", rate, "--", path, NULL);
        err(2, "aplay");
    }
    while (show_frame()) continue;
    munmap(speech, size), close(file);
}

int main(int argc, char **argv) {
    if (argc < 3) errx(2, "usage: kiosk DEVICE NAME...");
    signal(SIGCHLD, SIG_IGN);
    open_screen(argv[1]);
    if (th_open(&head, sizeof head, face, TH_SIZE(face)) != TH_OK) errx(2, "bake the kit again");
    for (int next = 0;; next = (next + 1) % (argc - 2)) say(argv[2 + next]);
}

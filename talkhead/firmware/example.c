/* Writes the frames of a talking head to standard output, as little-endian RGB565.
 *
 *     cc -O2 example.c talkhead.o -o example
 *     ./example face.bin hello.speech > frames
 *     ./example face.bin - < hello.raw > frames    From 16-bit mono sound alone, until it ends.
 *
 * The sound is at 16,000 Hz, unless a rate follows the dash.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "talkhead.h"

static void fail(const char *what, const char *why) {
    fprintf(stderr, "%s %s\n", what, why);
    exit(2);
}

static int32_t checked(int32_t result, const char *what) {
    if (result == TH_CUT_OFF) fail(what, "is cut off.");
    if (result == TH_DAMAGED) fail(what, "is damaged, or is another kind of file.");
    if (result == TH_OTHER_VERSION) fail(what, "is from another version. Bake the kit again.");
    if (result < 0) fail(what, "was refused.");
    return result;
}

static void *allocate(size_t size) {
    void *memory = malloc(size ? size : 1);
    if (!memory) fail("Memory", "has run out.");
    return memory;
}

static void *read_file(const char *name, uint32_t *size) {
    FILE *file = fopen(name, "rb");
    long length = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
    if (length < 0 || length >= INT32_MAX) fail(name, "cannot be read.");
    void *content = allocate((size_t)length);
    rewind(file);
    *size = (uint32_t)fread(content, 1, (size_t)length, file);
    fclose(file);
    return content;
}

/* Give the head as much of standard input as it takes. This gives 0 once the sound has ended. */
static int feed(th_head *head, int32_t rate) {
    static int16_t packet[1024];
    static int32_t count, taken;
    static int64_t heard;
    do {
        if (taken == count) {
            count = (int32_t)fread(packet, sizeof *packet, sizeof packet / sizeof *packet, stdin);
            taken = 0;
        }
        int64_t plays_at = heard * TH_SECOND / rate;
        int32_t more = th_hear(head, packet + taken, count - taken, rate, plays_at);
        checked(more, "The rate");
        taken += more, heard += more;
    } while (count && taken == count);
    return count > 0;
}

int main(int argc, char **argv) {
    int is_hearing = argc > 2 && !strcmp(argv[2], "-");
    int32_t rate = argc > 3 ? atoi(argv[3]) : 16000;
    if (argc < 3 || argc > 3 + is_hearing || rate < 1)
        fail("Usage:", "example FACE SPEECH, or example FACE - [RATE] < SOUND");

    /* This takes any face. For the kit's own, `static th_head head;` is enough. */
    uint32_t face_size, speech_size;
    void *face = read_file(argv[1], &face_size), *speech = NULL;
    uint32_t ram = (uint32_t)checked(th_ram_needed(face, face_size, 1), argv[1]);
    th_head *head = (th_head *)allocate(ram);
    checked(th_open(head, ram, face, face_size), argv[1]);
    if (!is_hearing) {
        speech = read_file(argv[2], &speech_size);
        checked(th_say(head, speech, speech_size, 0), argv[2]);
    }

    static th_screen screen;
    screen.format = TH_RGB565;
    uint32_t size = 2 * (uint32_t)(head->width * head->height);
    void *pixels = allocate(size);
    for (int64_t frame = 0;; frame++) {
        is_hearing = is_hearing && feed(head, rate);
        int64_t now = (int64_t)((double)(frame * TH_SECOND) / TH_FPS + 0.5);
        int is_speaking = th_advance(head, now);
        for (const char *mark; (mark = th_next_mark(head));) fprintf(stderr, "mark %s\n", mark);
        if (!is_speaking) break;
        th_draw(head);
        th_paint(head, &screen, pixels, size);
        if (!fwrite(pixels, size, 1, stdout) || fflush(stdout))
            fail("The output", "cannot be written.");
    }
    free(pixels), free(head), free(speech), free(face);
    return 0;
}

/* A board for toy.c, whose clock goes a frame at a time. It writes each frame to standard output.
 * Its voice is standard input, which comes 0.12 s ahead from second 5 on. */
#include <stdio.h>
#include <stdlib.h>

#include "toy.h"

static int64_t now, queue_ends, pressed_at;
static uint16_t panel[TH_HEIGHT][TH_WIDTH];

int64_t board_time(void) {
    if (now) fwrite(panel, sizeof panel, 1, stdout);
    if (now > 11 * TH_SECOND) exit(0);
    return now += TH_SECOND / 25;
}

bool board_pressed(void) { return now == pressed_at; }

int32_t board_receive(const int16_t **samples) {
    static int16_t packet[TH_SAMPLE_RATE * 6 / 100];
    if (now < 5 * TH_SECOND || queue_ends > now + TH_SECOND * 12 / 100) return 0;
    *samples = packet;
    return fread(packet, 2, sizeof packet / 2, stdin);
}

int64_t board_play(const int16_t *samples, int32_t count) {
    int64_t start = queue_ends > now ? queue_ends : now;
    (void)samples, queue_ends = start + count * TH_SECOND / TH_SAMPLE_RATE;
    return start;
}

void board_hush(void) { queue_ends = now; }

void board_show(const th_box *box, const uint16_t *pixels) {
    for (int y = box->top; y < box->bottom; y++)
        for (int x = box->left; x < box->right; x++) panel[y][x] = *pixels++;
}

int main(void) {
    static th_head head;
    pressed_at = 2 * TH_SECOND;
    return run_toy(&head);
}

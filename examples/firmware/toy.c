/* A toy with a button and an SPI panel. It greets you, and then follows a cloud voice. */
#include "toy.h"

TH_EMBED(face, "face.bin");
TH_EMBED(hello, "hello.speech");
TH_EMBED(hello_sound, "hello.raw");

static th_screen screen;
static uint16_t tile[TH_TILE * TH_TILE];

int32_t run_toy(th_head *head) {
    int32_t result = th_open(head, sizeof *head, face, TH_SIZE(face));
    if (result != TH_OK) return result;
    screen.format = TH_RGB565_SWAPPED;
    th_order(head, TH_HOLD, 1, 0);
    int64_t start = board_play((const int16_t *)hello_sound, TH_SIZE(hello_sound) / 2);
    th_say(head, hello, TH_SIZE(hello), start);

    const int16_t *packet = 0;
    for (int32_t left = 0;;) {
        if (board_pressed()) {
            board_hush(), th_stop(head), left = 0;
            th_order(head, TH_STATE, TH_STATE_LISTENING, 0);
        }
        /* Each packet goes to the speaker and to the head, which may take only a part for now. */
        do {
            if (!left && (left = board_receive(&packet))) start = board_play(packet, left);
            result = left ? th_hear(head, packet, left, TH_SAMPLE_RATE, start) : 0;
            packet += result, left -= result, start += result * TH_SECOND / TH_SAMPLE_RATE;
        } while (result && !left);

        th_advance(head, board_time());
        th_draw(head);
        th_box box;
        while (th_next_tile(head, &screen, tile, sizeof tile, &box) == 1) board_show(&box, tile);
    }
}

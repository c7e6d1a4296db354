/* Gives every order, paints in every format and turn, and prints a checksum of each picture. */
#include "talkhead.h"

#if __STDC_HOSTED__
#include <stdio.h>
#define print_number(name, number) printf("%u\n", number)
#else
#include "emulated.h"
#endif

TH_EMBED(face, "face.bin");
TH_EMBED(speech, "ola.speech");
static th_head head;
static th_screen screen;
static uint8_t pixels[4 * TH_WIDTH * TH_HEIGHT];

int main(void) {
    if (th_open(&head, sizeof head, face, TH_SIZE(face))) return 1;
    if (th_say(&head, speech, TH_SIZE(speech), 0)) return 2;
    for (int plane = 0; plane < 3; plane++)
        screen.drops[plane] = 3, screen.offsets[plane] = 5 * plane;
    for (int32_t step = 0; step < 64; step++) {
        if (step == 40) th_stop(&head);
        th_order(&head, step % 8, step / 8 % 4, TH_ONE);
        th_advance(&head, step * 90000);
        th_draw(&head);
        screen.format = step % 8, screen.turns = step / 8 % 4, screen.seen = 0;
        uint32_t checksum = th_paint(&head, &screen, pixels, sizeof pixels);
        for (uint32_t byte = 0; byte < sizeof pixels; byte++)
            checksum = 31 * checksum + pixels[byte];
        print_number("checksum", checksum);
    }
    return 0;
}

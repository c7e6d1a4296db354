/* What toy.c needs of a board. Write these in board.c, whose main function calls run_toy. */
#include <stdbool.h>

#include "talkhead.h"

/* Microseconds, such as time_us_64() or esp_timer_get_time(). */
int64_t board_time(void);
/* Whether the button has been pressed since the last call. */
bool board_pressed(void);
/* Give the next packet of a cloud voice, at TH_SAMPLE_RATE, and its length. 0 if there is none. */
int32_t board_receive(const int16_t **samples);
/* Queue sound behind what is playing, without waiting, and give the time at which it will start. */
int64_t board_play(const int16_t *samples, int32_t count);
/* Drop all the sound that is queued. */
void board_hush(void);
/* Write a rectangle of the panel. */
void board_show(const th_box *box, const uint16_t *pixels);

/* The head may be static, or in external RAM. This returns only if it cannot be opened. */
int32_t run_toy(th_head *head);

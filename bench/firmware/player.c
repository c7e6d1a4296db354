/* Plays a kit's speech a tile at a time, and prints each frame's checksum and instructions.
 *
 * SPEECH names a .speech file, or else SOUND a .raw file. HOLDING is 0 or 1.
 */
#include "emulated.h"
#include "talkhead.h"

TH_EMBED(face, "face.bin");
static th_head head;
static th_screen screen;
static uint16_t tile[TH_TILE * TH_TILE], panel[TH_HEIGHT][TH_WIDTH];

/* To the nearest, with no 64-bit division. */
static int64_t microseconds(uint32_t count, uint32_t rate) {
    uint32_t thousandths = count % rate * 1000, rest = thousandths % rate * 1000;
    return count / rate * TH_SECOND + thousandths / rate * 1000 + (rest + rate / 2) / rate;
}

#ifdef SOUND
TH_EMBED(sound, SOUND);

static int32_t give_input(void) {
    static int32_t heard, has_ended;
    int32_t length = TH_SIZE(sound) / 2;
    int64_t plays_at = microseconds(heard, TH_SAMPLE_RATE);
    const int16_t *next = (const int16_t *)sound + heard;
    if (heard < length) heard += th_hear(&head, next, length - heard, TH_SAMPLE_RATE, plays_at);
    if (heard == length && !has_ended++) return th_hear(&head, 0, 0, 0, 0);
    return TH_OK;
}
#else
TH_EMBED(speech, SPEECH);

static int32_t give_input(void) {
    static int is_said;
    return is_said++ ? TH_OK : th_say(&head, speech, TH_SIZE(speech), 0);
}
#endif

static void send(const th_box *box) {
    const uint16_t *next = tile;
    for (int y = box->top; y < box->bottom; y++)
        for (int x = box->left; x < box->right; x++) panel[y][x] = *next++;
}

/* Each pixel counts by its place. */
static uint32_t checksum(void) {
    uint32_t sum = 0, total = 0;
    for (int y = 0; y < TH_HEIGHT; y++)
        for (int x = 0; x < TH_WIDTH; x++) total += sum += panel[y][x];
    return total;
}

static uint32_t spent, began;
#define COUNTED(call) \
    (began = instructions(), result = (call), spent += instructions() - began, result)

static void report(const char *name) { print_number(name, spent), spent = 0; }

int main(void) {
    int32_t result;
    if (COUNTED(th_open(&head, sizeof head, face, TH_SIZE(face)))) return result;
    report("open");
    th_order(&head, TH_HOLD, HOLDING, 0);
    for (int32_t frame = 0;; frame++) {
        if (COUNTED(give_input())) return result;
        report("input");
        int64_t now = microseconds(frame, TH_FPS);
        if (!COUNTED(th_advance(&head, now))) break;
        report("advance");
        if (COUNTED(th_draw(&head))) return result;
        report("draw");
        th_box box;
        while (COUNTED(th_next_tile(&head, &screen, tile, sizeof tile, &box)) == 1) send(&box);
        report("paint");
        print_number("checksum", checksum());
    }
    print_number("stack", stack_used());
    print_number("ram", sizeof head + sizeof screen + sizeof tile);
    return 0;
}

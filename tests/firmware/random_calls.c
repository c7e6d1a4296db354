/* random_calls SEED CALLS FACE SPEECH...: call the engine in any order, with any arguments.
 *
 * Every block lies against memory that cannot be touched, and faces and speech are read-only. So
 * a stray access ends the program. It prints how many calls of each kind were accepted.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "talkhead.h"

#define GUARD ((size_t)1 << 24)
#define PAGE ((size_t)1 << 16)
#define PICK(...) pick((const int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / 8)
#define REQUIRE(claim) ((claim) || (fprintf(stderr, "line %d: %s\n", __LINE__, #claim), exit(1), 0))

typedef struct {
    uint8_t *start, *pages;
    size_t size, pages_size;
} block;

static uint64_t state;
static uint32_t any(void) { return (state = state * 6364136223846793005u + 1) >> 32; }
static int32_t below(uint32_t end) { return any() % end; }
static int rarely(void) { return !below(24); }
static int64_t pick(const int64_t *values, size_t count) { return values[below(count)]; }
static int32_t wild(void) {
    return PICK(0, 1, -1, INT32_MAX, INT32_MIN, (int32_t)any(), (int32_t)any() >> below(32));
}
static int32_t mostly(int32_t value) { return rarely() ? wild() : value; }

/* One of its ends touches a guard. */
static block guarded(size_t size) {
    size_t pages_size = (size + PAGE) / PAGE * PAGE;
    uint8_t *all = mmap(0, pages_size + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(all != MAP_FAILED && !mprotect(all + GUARD, pages_size, PROT_READ | PROT_WRITE));
    return (block){all + GUARD + (below(3) ? pages_size - size : 0), all + GUARD, size, pages_size};
}
static void release(block old) { munmap(old.pages - GUARD, old.pages_size + 2 * GUARD); }
static void protect(block it, int access) { REQUIRE(!mprotect(it.pages, it.pages_size, access)); }

static block copy_of(const void *content, size_t size) {
    block copy = guarded(size);
    memcpy(copy.start, content, size);
    return copy;
}

static block read_file(const char *name) {
    FILE *file = fopen(name, "rb");
    fseek(file, 0, SEEK_END);
    block content = guarded(ftell(file));
    rewind(file);
    REQUIRE(fread(content.start, content.size, 1, file));
    fclose(file);
    protect(content, PROT_READ);
    return content;
}

/* A copy that is cut off, or has one bit changed. */
static block spoiled(block good) {
    size_t place = below(PICK(20, 1000, good.size)) % good.size;
    if (below(2)) return copy_of(good.start, place & ~7);
    block bad = copy_of(good.start, good.size);
    bad.start[place] ^= 1 << below(8);
    return bad;
}

static void *misplaced(void *start) { return below(2) ? NULL : (uint8_t *)start + PICK(1, 3); }
static void *usually(void *start) { return rarely() ? misplaced(start) : start; }

static block face, speeches[16], ram, stray, screens[3], box;
static int speech_count;
static int64_t now, sound_ends;

static th_head *head(void) { return rarely() ? usually(stray.start) : usually(ram.start); }

static int64_t near(int64_t time) {
    if (!rarely()) return time;
    return PICK(INT64_MIN, INT64_MAX, 0, time + wild(), time - below(TH_SECOND),
                (int64_t)((uint64_t)any() << 32) >> below(16));
}

static int32_t open_head(void) {
    block bad = spoiled(face);
    REQUIRE(th_ram_needed(bad.start, bad.size, 1) < 0 && th_ram_needed(NULL, face.size, 1) < 0);
    REQUIRE(th_open((th_head *)ram.start, ram.size, bad.start, bad.size) < 0);
    REQUIRE(th_open((th_head *)stray.start, stray.size, face.start, face.size) < 0);
    REQUIRE(th_open(misplaced(ram.start), ram.size, face.start, face.size) < 0);
    REQUIRE(th_open((th_head *)ram.start, ram.size, misplaced(face.start), face.size) < 0);
    REQUIRE(th_open((th_head *)ram.start, ram.size, speeches[0].start, speeches[0].size) < 0);
    release(bad), release(ram);
    th_ram_needed(face.start, face.size, wild());
    ram = guarded(th_ram_needed(face.start, face.size, PICK(1, 1, 3)));
    for (size_t word = 0; word < ram.size / 4; word++) ((uint32_t *)ram.start)[word] = any();
    now = sound_ends = PICK(0, 0, -5 * TH_SECOND, INT64_C(1) << 50, (INT64_C(1) << 56) - TH_SECOND);
    REQUIRE(th_open((th_head *)ram.start, ram.size, face.start, face.size) == TH_OK);
    return 1;
}

static int32_t say(void) {
    block speech = speeches[below(speech_count)];
    protect(speech, PROT_READ);
    if (below(4)) {
        int64_t start = near(now + PICK(0, 200000, below(5 * TH_SECOND)));
        return th_say(head(), usually(speech.start), speech.size, start) == TH_OK;
    }
    block bad = spoiled(speech);
    REQUIRE(th_say(head(), bad.start, bad.size, now) && th_say(head(), face.start, face.size, now));
    release(bad);
    return 0;
}

static int32_t hear(void) {
    static int32_t rate = 16000;
    if (rarely()) rate = PICK(1000, 16000, 16000, 24000, 44100, 768000, 1000 + below(100000));
    int32_t count = PICK(0, 1, below(100), rate / 16, rate / 16, rate / 16, below(2 * rate));
    block sound = guarded(2 * count);
    int32_t pitch = 1 + below(2000), noise = below(32), is_silent = !below(8);
    for (int32_t n = 0; n < count && !is_silent; n++)
        ((int16_t *)sound.start)[n] = (int16_t)((uint32_t)n * pitch + (any() >> noise));
    if (sound_ends < now - TH_SECOND || sound_ends > now + 2 * TH_SECOND) sound_ends = now;
    int32_t taken = th_hear(head(), usually(sound.start), rarely() ? -below(3) : count,
                            mostly(rate), near(sound_ends));
    REQUIRE(taken <= count);
    if (taken > 0) sound_ends += taken * TH_SECOND / rate;
    release(sound);
    return taken > 0;
}

static int32_t stop(void) { return th_stop(head()) == TH_OK; }

static int32_t order(void) {
    int32_t x = PICK(below(4), below(4), below(2 * TH_ONE) - TH_ONE);
    return th_order(head(), mostly(below(12)), mostly(x), mostly(below(TH_ONE + 1))) == TH_OK;
}

/* Once all has ended, the engine must not look at any speech again. */
static int32_t advance(void) {
    th_head *chosen = head();
    now += PICK(0, 1, 33333, 33333, 33333, 100000, below(rarely() ? 30 * TH_SECOND : 300000));
    int32_t result = th_advance(chosen, below(16) ? now : near(now));
    if (result && below(2)) return result > 0;
    for (const char *mark; (mark = th_next_mark(chosen));) REQUIRE(*mark && strlen(mark) <= 256);
    for (int n = 0; n < speech_count && !result; n++) protect(speeches[n], PROT_NONE);
    return result > 0;
}

static int32_t draw(void) {
    int32_t *numbers = (int32_t *)&((th_head *)ram.start)->pose, count = sizeof(th_pose) / 4;
    for (int changes = PICK(0, 0, 0, 1, 8, 200); changes; changes--)
        numbers[below(count)] = PICK(wild(), below(TH_ONE), below(40 * TH_ONE) - 20 * TH_ONE);
    return th_draw(head()) == TH_OK;
}

static int depth_of(const th_screen *screen) { return "22344234"[screen->format & 7] - '0'; }

static th_screen *some_screen(void) {
    th_screen *screen = (th_screen *)screens[below(3)].start;
    if (!below(3)) *screen = (th_screen){.format = below(8), .turns = below(4)};
    if (!below(8)) screen->bands = below(4), screen->band = below(3), screen->repair = below(9);
    for (int changes = PICK(0, 0, 0, 1, 4); changes; changes--)
        ((int32_t *)screen)[below(20)] = wild();
    return screen;
}

static int32_t paint(void) {
    th_screen *screen = some_screen();
    th_head *open = (th_head *)ram.start;
    int32_t rows = screen->turns & 1 ? open->width : open->height;
    int32_t length = open->width * open->height / rows * depth_of(screen);
    int32_t pitch = length + PICK(0, 0, below(70));
    screen->pitch = mostly(pitch == length ? 0 : pitch);
    block pixels = guarded((rows - 1) * pitch + length - (rarely() ? 1 + below(64) : 0));
    int32_t tiles = th_paint(head(), usually(screen), rarely() ? NULL : pixels.start, pixels.size);
    for (size_t at = 0; screen->pitch == pitch && at < pixels.size; at += pitch)
        for (size_t gap = at + length; gap < at + pitch && gap < pixels.size; gap++)
            REQUIRE(!pixels.start[gap]);
    release(pixels);
    return tiles > 0;
}

static int32_t next_tile(void) {
    th_screen *screen = some_screen();
    block pixels = guarded(TH_TILE * TH_TILE * depth_of(screen) - rarely());
    int32_t tiles = 0;
    while (below(20) && th_next_tile(head(), usually(screen), rarely() ? NULL : pixels.start,
                                     pixels.size, usually(box.start)) == 1) {
        th_box *it = (th_box *)box.start;
        REQUIRE(0 <= it->left && it->left < it->right && it->right - it->left <= TH_TILE);
        REQUIRE(0 <= it->top && it->top < it->bottom && it->bottom - it->top <= TH_TILE);
        tiles++;
    }
    release(pixels);
    return tiles > 0;
}

int main(int argc, char **argv) {
    struct {
        int32_t (*call)(void);
        int share;
    } kinds[] = {{open_head, 1}, {stop, 3},  {say, 20},   {hear, 40},     {order, 30},
                 {advance, 90},  {draw, 40}, {paint, 16}, {next_tile, 16}};
    int accepted[sizeof kinds / sizeof *kinds] = {0};
    state = atoi(argv[1]), face = read_file(argv[3]), speech_count = argc - 4;
    for (int n = 0; n < speech_count; n++) speeches[n] = read_file(argv[4 + n]);
    ram = guarded(1024), stray = guarded(1024), box = guarded(sizeof(th_box));
    for (int n = 0; n < 3; n++) screens[n] = guarded(sizeof(th_screen));
    open_head();
    for (int calls = atoi(argv[2]); calls; calls--) {
        int kind = 0;
        for (int lot = below(256); (lot -= kinds[kind].share) >= 0;) kind++;
        if (kind == 0) protect(speeches[0], PROT_READ);
        accepted[kind] += kinds[kind].call();
    }
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++)
        printf("%d ", accepted[kind]);
}

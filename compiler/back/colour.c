#include "compiler/back/allocate.h"

#include "compiler/back/naive.h"
#include "support/sort.h"

#include <string.h>

static void relate(Palette *palette, float *strengths, uint32_t a, uint32_t b, float strength) {
    if (strengths[a] >= strength)
        return;
    strengths[a] = strength;
    palette->kin[a] = b;
}

// A copy's read comes directly before its write.
static void weigh_block(Palette *palette, float *strengths, const Block *block) {
    const Mentions *mentions = &palette->liveness->mentions;
    Mention before = {0};
    EACH_MENTION (mention, mentions, block->id) {
        palette->weights[mention->place] += block->frequency;
        if (mention->point == before.point + 1 && mention_writes(mention) &&
            naive_is_copy(&block->code[liveness_index(palette->liveness, block, mention)])) {
            relate(palette, strengths, mention->place, before.place, block->frequency);
            relate(palette, strengths, before.place, mention->place, block->frequency);
        }
        before = *mention;
    }
}

Palette *palette_new(Liveness *liveness, uint32_t colour_count) {
    uint32_t count = liveness->place_count;
    Palette *palette = ARENA_NEW(liveness->arena, Palette, 1);
    palette->liveness = liveness;
    palette->colour_count = MIN(colour_count, PALETTE_COLOURS);
    palette->colours =
        memset(ARENA_NEW(liveness->arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
    palette->kin =
        memset(ARENA_NEW(liveness->arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
    palette->weights = ARENA_NEW(liveness->arena, float, count);
    float *strengths = ARENA_NEW(liveness->arena, float, count);
    EACH_BLOCK (block, liveness->routine)
        weigh_block(palette, strengths, block);
    return palette;
}

static uint32_t point_count(const Palette *palette) {
    return palette->liveness->mentions.points[palette->liveness->routine->block_count];
}

static inline Bitmap bitmap_of(Palette *palette, uint32_t colour) {
    Arena *arena = palette->liveness->arena;
    uint32_t words = point_count(palette) / 64 + 1;
    if (!palette->taken[colour].words)
        palette->taken[colour] =
            (Bitmap){ARENA_NEW(arena, uint64_t, words), ARENA_NEW(arena, bool, words / 64 + 1)};
    return palette->taken[colour];
}

// The range's bits in one word of a bitmap.
static uint64_t mask_of(Range range, uint32_t word) {
    uint64_t mask = UINT64_MAX;
    if (word == range.start / 64)
        mask <<= range.start % 64;
    if (word == (range.end - 1) / 64)
        mask &= UINT64_MAX >> (63 - (range.end - 1) % 64);
    return mask;
}

static inline void take(Bitmap bitmap, Range range) {
    for (uint32_t word = range.start / 64; word <= (range.end - 1) / 64; word++) {
        bitmap.words[word] |= mask_of(range, word);
        bitmap.pages[word / 64] = true;
    }
}

static bool is_taken(Bitmap bitmap, Range range) {
    for (uint32_t word = range.start / 64; word <= (range.end - 1) / 64; word++)
        if (!bitmap.pages[word / 64])
            word |= 63;
        else if (bitmap.words[word] & mask_of(range, word))
            return true;
    return false;
}

void palette_reserve(Palette *palette, uint32_t colour) {
    if (colour < palette->colour_count)
        take(bitmap_of(palette, colour), (Range){0, point_count(palette)});
}

bool palette_fits(Palette *palette, uint32_t variable, uint32_t colour) {
    if (colour >= palette->colour_count)
        return false;
    const Ranges *ranges = &palette->liveness->ranges[variable];
    Bitmap bitmap = bitmap_of(palette, colour);
    for (uint32_t i = 0; i < ranges->count; i++)
        if (is_taken(bitmap, ranges->items[i]))
            return false;
    return true;
}

bool palette_try(Palette *palette, uint32_t variable, uint32_t colour) {
    if (!palette_fits(palette, variable, colour))
        return false;
    const Ranges *ranges = &palette->liveness->ranges[variable];
    for (uint32_t i = 0; i < ranges->count; i++)
        take(palette->taken[colour], ranges->items[i]);
    palette->colours[variable] = colour;
    return true;
}

bool palette_choose(Palette *palette, uint32_t variable, uint32_t first, bool downward) {
    uint32_t kin = palette->kin[variable], count = palette->colour_count;
    if (kin != PLACE_NONE && palette_try(palette, variable, palette->colours[kin]))
        return true;
    for (uint32_t i = 0; i < count; i++)
        if (palette_try(palette, variable, (first + (downward ? count - i : i)) % count))
            return true;
    return false;
}

// A variable's first point, or the one after its last.
typedef struct {
    uint32_t point, variable;
    bool starts;
} Event;

static int compare_events(const void *a, const void *b) {
    const Event *left = a, *right = b;
    if (left->point != right->point)
        return left->point < right->point ? -1 : 1;
    return left->starts - right->starts;
}

void palette_overflow(Palette *palette, uint32_t first) {
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(Event));
    for (uint32_t variable = 0; variable < palette->liveness->place_count; variable++) {
        const Ranges *ranges = &palette->liveness->ranges[variable];
        if (ranges->count == 0 || palette->colours[variable] != PLACE_NONE)
            continue;
        Event ends[] = {{ranges->items[0].start, variable, true},
                        {ranges->items[ranges->count - 1].end, variable, false}};
        g_array_append_vals(events, ends, 2);
    }
    g_array_sort(events, compare_events);
    g_autofree uint32_t *spare = g_new(uint32_t, events->len);
    uint32_t spare_count = 0;
    for (guint i = 0; i < events->len; i++) {
        const Event *event = &g_array_index(events, Event, i);
        uint32_t *colour = &palette->colours[event->variable];
        if (event->starts)
            *colour = spare_count ? spare[--spare_count] : first++;
        else
            spare[spare_count++] = *colour;
    }
}

uint32_t palette_extent(const Palette *palette) {
    uint32_t extent = 0;
    for (uint32_t variable = 0; variable < palette->liveness->place_count; variable++)
        extent = MAX(extent, palette->colours[variable] + 1);
    return extent;
}

void claims_sort(Claim *claims, uint32_t count) {
    g_autofree Claim *unsorted = g_memdup2(claims, count * sizeof *claims);
    g_autofree Keyed *order = g_new(Keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] =
            (Keyed){(uint64_t)claims[i].round << 32 | sort_key_descending(claims[i].priority),
                    {&unsorted[i]}};
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        claims[i] = *(const Claim *)order[i].pointer;
}

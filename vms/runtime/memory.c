#include "vms/runtime/memory.h"

#include "vms/runtime/guest_start.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

// The reach of the widest access at the last address, with the largest offset.
#define ADDRESS_SPACE (((uint64_t)2 << 32) + sizeof(Value))

// A paged memory starts here. A fixed one ends on a page boundary instead.
static uint8_t *first_page(const Region *region) {
    return region->start - (uintptr_t)region->start % sysconf(_SC_PAGESIZE);
}

static bool reserve(Region *region, uint64_t size, bool is_guarded, GError **error) {
    return region_map(region, size, is_guarded ? ADDRESS_SPACE : 0,
                      is_guarded ? "guard pages, which `check` does without" : "guest memory",
                      error);
}

bool memory_map(Memory *memory, uint64_t size, uint64_t least_size, bool is_guarded,
                GError **error) {
    Region region = {0};
    while (least_size && size > least_size && !reserve(&region, size, is_guarded, NULL))
        size = MAX(size / 2, least_size);
    if (!region.mapping && !reserve(&region, size, is_guarded, error))
        return false;
    *memory = (Memory){.start = region.start,
                       .size = size,
                       .region = region,
                       .most_size = size,
                       .open_size = region.end - first_page(&region),
                       .is_guarded = is_guarded};
    return true;
}

void memory_unmap(Memory *memory) {
    region_unmap(&memory->region);
}

// Moves the guard pages, so that they start `size` bytes after the first page does.
static bool move_guard(Memory *memory, uint64_t size) {
    uint64_t low = MIN(size, memory->open_size), high = MAX(size, memory->open_size);
    if (memory->is_guarded && low < high &&
        mprotect(first_page(&memory->region) + low, high - low,
                 size == high ? PROT_READ | PROT_WRITE : PROT_NONE) != 0)
        return false;
    memory->open_size = size;
    return true;
}

// A program may ask for gigabytes and touch little. Pages that are not resident are discarded,
// since they may have been swapped out.
static void zero_resident_pages(uint8_t *start, size_t size) {
    size_t page = sysconf(_SC_PAGESIZE), count = (size + page - 1) / page;
    g_autofree unsigned char *resident = g_malloc0(count + 1);
    mincore(start, size, resident);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && (resident[end] & 1) == (resident[first] & 1))
            end++;
        if (resident[first] & 1)
            memset(start + first * page, 0, (end - first) * page);
        else
            madvise(start + first * page, (end - first) * page, MADV_DONTNEED);
    }
}

void memory_reset(Memory *memory, const Environment *environment, bool keeps_pages) {
    uint8_t *first = first_page(&memory->region);
    uint64_t room = memory->region.end - memory->region.start, whole = memory->region.end - first;
    if (keeps_pages && environment->is_paged)
        zero_resident_pages(first, memory->used_size);
    else if (!keeps_pages && memory->used_size > 0)
        madvise(first, whole, MADV_DONTNEED);

    if (environment->is_paged) {
        uint64_t pages = guest_most_pages(environment, room);
        g_assert(environment->initial_pages <= pages);
        memory->start = first;
        memory->size = (uint64_t)environment->initial_pages * MEMORY_PAGE_SIZE;
        memory->most_size = pages * MEMORY_PAGE_SIZE;
    } else {
        memory->start = memory->region.start;
        memory->size = memory->most_size = room;
    }
    memory->used_size = environment->is_paged ? memory->size : whole;
    if (!move_guard(memory, memory->used_size))
        g_error("cannot protect a guest's memory: %s", g_strerror(errno));
    if (keeps_pages && !environment->is_paged)
        memset(first, 0, whole);
}

Value memory_grow(Memory *memory, uint32_t pages) {
    uint64_t former = memory->size, size = former + (uint64_t)pages * MEMORY_PAGE_SIZE;
    if (pages > 0) {
        if (size > memory->most_size || !move_guard(memory, size))
            return UINT32_MAX;
        memory->size = memory->used_size = size;
    }
    return former / MEMORY_PAGE_SIZE;
}

__attribute__((no_sanitize_address)) bool memory_is_guarding(const Memory *memory,
                                                             const void *address) {
    return memory->is_guarded && (uintptr_t)address - (uintptr_t)memory->start < ADDRESS_SPACE;
}

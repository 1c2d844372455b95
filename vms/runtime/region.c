#include "vms/runtime/region.h"

#include "support/error.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

bool region_map(Region *region, uint64_t size, uint64_t reach, const char *purpose,
                GError **error) {
    uint64_t page = sysconf(_SC_PAGESIZE);
    uint64_t usable = (size + page - 1) / page * page;
    uint64_t total = page + usable + (MAX(reach, size) - size) + page;
    uint8_t *mapping = MAP_FAILED;
    errno = ENOMEM;
    if (size <= SIZE_MAX / 2 && total <= SIZE_MAX / 2)
        mapping = mmap(NULL, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping != MAP_FAILED) {
        uint8_t *end = mapping + page + usable;
        *region = (Region){end - size, end, mapping, total};
        if (usable == 0 || mprotect(mapping + page, usable, PROT_READ | PROT_WRITE) == 0)
            return true;
    }
    const char *cause = g_strerror(errno);
    region_unmap(region);
    g_autofree char *amount = g_format_size_full(MAX(reach, size), G_FORMAT_SIZE_IEC_UNITS);
    return FAIL(error, "cannot reserve %s of address space for %s: %s (see ulimit -v)", amount,
                purpose, cause);
}

void region_unmap(Region *region) {
    if (region->mapping)
        munmap(region->mapping, region->mapping_size);
    *region = (Region){0};
}

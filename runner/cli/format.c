#include "runner/cli/format.h"

#include "runner/cli/command.h"
#include "vms/runtime/sandbox.h"

#include <inttypes.h>
#include <math.h>

char *format_count(uint64_t count) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64, count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *format_duration(double nanoseconds) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    if (isnan(nanoseconds))
        return g_strdup("-");
    double value = nanoseconds;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1000;
    int decimals = value == 0 ? 0 : (value < 99.95) + (value < 9.995);
    return g_strdup_printf("%.*f %s", decimals, value, units[unit]);
}

char *format_ratio(Interval ratio, const char *coverage) {
    if (isnan(ratio.value))
        return g_strdup("-");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.3f", ratio.value);
    if (!isnan(ratio.low))
        g_string_append_printf(text, " [%.3f, %.3f]", ratio.low, ratio.high);
    if (coverage)
        g_string_append_printf(text, " (%s)", coverage);
    return g_string_free(text, FALSE);
}

bool parse_count(const char *option, const char *text, unsigned least, unsigned most,
                 unsigned *count, GError **error) {
    guint64 number = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        return FAIL_USAGE(error, "%s takes a whole number from %u to %u, not '%s'", option, least,
                          most, text);
    *count = number;
    return true;
}

bool parse_decimal(const char *option, const char *text, double least, double most, double *number,
                   GError **error) {
    if (!text)
        return true;
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return (*text && !*end && *number >= least && *number <= most) ||
           FAIL_USAGE(error, "%s takes a number from %g to %g, such as 2.5, not '%s'", option,
                      least, most, text);
}

bool parse_size(const char *option, const char *text, uint64_t *size, GError **error) {
    static const char *const suffixes[][4] = {
        {"", "B"}, {"K", "KB", "KiB"}, {"M", "MB", "MiB"}, {"G", "GB", "GiB"}};
    if (!text)
        return true;
    char *suffix = NULL;
    uint64_t number = g_ascii_strtoull(text, &suffix, g_str_has_prefix(text, "0x") ? 16 : 10);
    for (unsigned power = 0; power < G_N_ELEMENTS(suffixes) && g_ascii_isdigit(*text); power++)
        for (const char *const *known = suffixes[power]; *known; known++)
            if (g_ascii_strcasecmp(suffix, *known) == 0) {
                if (!g_uint64_checked_mul(size, number, (uint64_t)1 << (10 * power)))
                    *size = UINT64_MAX;
                return true;
            }
    return FAIL_USAGE(error, "%s takes a size such as 65536, 64K or 16M, not '%s'", option, text);
}

bool parse_memory_size(const char *text, uint64_t *size, GError **error) {
    return parse_size("--memory", text, size, error) &&
           (!text || *size <= SANDBOX_LARGEST_MEMORY ||
            FAIL_USAGE(error, "--memory %s is more than 4G, all that a guest can address", text));
}

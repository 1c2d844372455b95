#include "runner/results/layouts.h"

void round_groups_join(RoundGroups *groups, const StoredCell *cell) {
    g_autofree unsigned *layouts = g_new(unsigned, groups->rounds);
    for (size_t round = 0; round < groups->rounds; round++)
        layouts[round] = field_integer(json_array_get(cell->trials, round), "layout");
    round_groups_join_layouts(groups, layouts);
}

GArray *layouts_log_times(const StoredCell *cell) {
    g_autoptr(RoundGroups) groups = round_groups_new(json_array_size(cell->trials));
    GArray *times = g_array_new(FALSE, FALSE, sizeof(double));
    round_groups_join(groups, cell);
    round_groups_observe(groups, cell->log_times, times);
    return times;
}

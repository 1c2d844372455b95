#include "runner/bench/layouts.h"

#include "vms/engine/layouts.h"

static GArray *draw(const Cell *cell) {
    const Plan *plan = cell->bench->plan;
    const GPtrArray *all = cell->bench->matrix->engines;
    g_autoptr(GPtrArray) engines = g_ptr_array_new();
    for (unsigned i = 0; i < all->len; i++)
        g_ptr_array_add(engines, ((const BenchEngine *)all->pdata[i])->engine);
    return layouts_draw(engines, field_integer(cell->row, "engine_id"), plan->trials, plan->seed);
}

unsigned cell_layout(const Cell *cell, unsigned round) {
    g_autoptr(GArray) layouts = draw(cell);
    return layouts_of_round(layouts, round);
}

static bool build_cell(const Cell *cell, GError **error) {
    const Subject *subject = cell->which->subject;
    g_autoptr(GArray) layouts = draw(cell);
    return engine_build_layouts(cell->engine->engine, subject->program, subject->memory_size,
                                layouts, error);
}

bool bench_build_layouts(const Bench *bench, GError **error) {
    const Matrix *matrix = bench->matrix;
    g_autoptr(Progress) progress = progress_new("laying out", matrix->engines->len);
    for (unsigned engine = 0; engine < matrix->engines->len; engine++) {
        progress_show(progress, "the code");
        for (unsigned i = 0; i < matrix->cases->len; i++) {
            Cell cell = cell_at(bench, matrix->cases->pdata[i], engine);
            if (cell_is_open(&cell) && !build_cell(&cell, error))
                return false;
        }
        progress_advance(progress, 1);
    }
    return true;
}

// The passes. Each gets tidy IR, and says whether it has left any tidying to do.
#pragma once

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/tidy.h"

bool opt_fold(const IrProgram *program, IrFunction *function);
bool opt_number_values(const IrProgram *program, IrFunction *function);
bool opt_remove_dead(const IrProgram *program, IrFunction *function);
bool opt_simplify_blocks(const IrProgram *program, IrFunction *function);
bool opt_thread_jumps(const IrProgram *program, IrFunction *function);
bool opt_bisect_cases(const IrProgram *program, IrFunction *function);
bool opt_invert_loops(const IrProgram *program, IrFunction *function);
bool opt_reuse_loads(const IrProgram *program, IrFunction *function);
bool opt_unroll_loops(const IrProgram *program, IrFunction *function);
bool opt_reduce_strength(const IrProgram *program, IrFunction *function);
bool opt_hoist_invariants(const IrProgram *program, IrFunction *function);
bool opt_write_out_choices(const IrProgram *program, IrFunction *function);
bool opt_copy_tails(const IrProgram *program, IrFunction *function);
bool opt_unshare(const IrProgram *program, IrFunction *function);
bool opt_lay_out(const IrProgram *program, IrFunction *function);

// These see the whole program, and leave it tidy.
void opt_write_out_table_calls(IrProgram *program);
void opt_trim_signatures(IrProgram *program);
void opt_inline_small(IrProgram *program);
void opt_inline(IrProgram *program);
void opt_promote_statics(IrProgram *program);

// Tidies a function that has been edited, and runs fold, dead and blocks on it.
void opt_clean_up(const IrProgram *program, IrFunction *function);

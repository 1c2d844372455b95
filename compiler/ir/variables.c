// Cytron's placement at iterated dominance frontiers, pruned by liveness, one variable at a time.
// Each costs time in proportion to its own live range.
#include "compiler/ir/variables.h"

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/tidy.h"

typedef struct Access {
    IrBlock *block;
    IrValue *value; // what was written, or the stand-in that was read
    bool is_last;   // a read at the block's end
    struct Access *next;
} Access;

typedef struct {
    Access *writes, *reads; // the latest first
} Variable;

typedef struct Frontier {
    IrBlock *join;
    struct Frontier *next;
} Frontier;

// What a block knows of the variable in hand. Each stamp says which variable that was.
typedef struct {
    Frontier *frontier;
    uint32_t written, live, entered;
    IrValue *at_start, *at_end;
} BlockState;

struct IrVariables {
    IrFunction *function;
    Arena *arena;
    GArray *items; // of Variable
    BlockState *blocks;
    IrBlock **work; // has room for each block twice
    IrValue **phis;
    uint32_t stamp;
};

IrVariables *ir_variables_new(IrFunction *function) {
    Arena *arena = arena_new();
    IrVariables *variables = ARENA_NEW(arena, IrVariables, 1);
    variables->function = function;
    variables->arena = arena;
    variables->items = g_array_sized_new(false, true, sizeof(Variable), 16);
    return variables;
}

uint32_t ir_variables_add(IrVariables *variables, uint32_t count) {
    g_array_set_size(variables->items, variables->items->len + count);
    return variables->items->len - count;
}

static Variable *variable_at(const IrVariables *variables, uint32_t index) {
    return &g_array_index(variables->items, Variable, index);
}

static Access *record(IrVariables *variables, Access **list, IrBlock *block) {
    Access *access = ARENA_NEW(variables->arena, Access, 1);
    *access = (Access){.block = block, .next = *list};
    return *list = access;
}

void ir_variable_write(IrVariables *variables, uint32_t variable, IrBlock *block, IrValue *value) {
    Access **writes = &variable_at(variables, variable)->writes;
    if (!*writes || (*writes)->block != block)
        record(variables, writes, block);
    (*writes)->value = value;
}

static IrValue *stand_in(IrVariables *variables, uint32_t variable, IrBlock *block, bool is_last) {
    Access **reads = &variable_at(variables, variable)->reads;
    if (!*reads || (*reads)->block != block || (*reads)->is_last != is_last) {
        record(variables, reads, block)->is_last = is_last;
        (*reads)->value = ir_value_new(variables->function, IR_PHI, 0, 0);
    }
    return (*reads)->value;
}

IrValue *ir_variable_read(IrVariables *variables, uint32_t variable, IrBlock *block) {
    const Access *write = variable_at(variables, variable)->writes;
    if (write && write->block == block)
        return write->value;
    return stand_in(variables, variable, block, false);
}

IrValue *ir_variable_read_last(IrVariables *variables, uint32_t variable, IrBlock *block) {
    return stand_in(variables, variable, block, true);
}

static void find_frontiers(IrVariables *variables) {
    IR_EACH_BLOCK (join, variables->function) {
        for (uint32_t i = 0; i < join->predecessor_count; i++) {
            IrBlock *block = join->predecessors[i];
            for (; block != join->dominator; block = block->dominator) {
                Frontier **list = &variables->blocks[block->id].frontier;
                if (*list && (*list)->join == join)
                    break;
                Frontier *entry = ARENA_NEW(variables->arena, Frontier, 1);
                *entry = (Frontier){join, *list};
                *list = entry;
            }
        }
    }
}

static bool is_written(const IrVariables *variables, const IrBlock *block) {
    return variables->blocks[block->id].written == variables->stamp;
}

static bool reads_start(const IrVariables *variables, const Access *read) {
    return read->block->id != IR_UNREACHABLE &&
           !(read->is_last && is_written(variables, read->block));
}

static void make_live(IrVariables *variables, IrBlock *block, uint32_t *count) {
    if (variables->blocks[block->id].live != variables->stamp) {
        variables->blocks[block->id].live = variables->stamp;
        variables->work[(*count)++] = block;
    }
}

static void find_live_blocks(IrVariables *variables, const Variable *variable) {
    uint32_t count = 0;
    for (const Access *read = variable->reads; read; read = read->next)
        if (reads_start(variables, read))
            make_live(variables, read->block, &count);
    while (count) {
        const IrBlock *block = variables->work[--count];
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            if (!is_written(variables, block->predecessors[i]))
                make_live(variables, block->predecessors[i], &count);
    }
}

// Gives the number of new phis, which are in `phis` and have no operands yet.
static uint32_t place_phis(IrVariables *variables, const Variable *variable) {
    uint32_t count = 0, phi_count = 0;
    for (const Access *write = variable->writes; write; write = write->next)
        if (write->block->id != IR_UNREACHABLE)
            variables->work[count++] = write->block;
    while (count) {
        const Frontier *entry = variables->blocks[variables->work[--count]->id].frontier;
        for (; entry; entry = entry->next) {
            IrBlock *join = entry->join;
            BlockState *state = &variables->blocks[join->id];
            if (state->live != variables->stamp || state->entered == variables->stamp)
                continue;
            state->entered = variables->stamp;
            state->at_start = ir_phi_new(variables->function, join, join->first->position);
            variables->phis[phi_count++] = state->at_start;
            variables->work[count++] = join;
        }
    }
    return phi_count;
}

// Climbs the dominator tree to a phi or a write, and remembers the answer on the way.
static IrValue *value_at_start(IrVariables *variables, IrBlock *block) {
    uint32_t count = 0;
    IrValue *value = NULL;
    for (; block && !value; block = block->dominator) {
        if (variables->blocks[block->id].entered == variables->stamp) {
            value = variables->blocks[block->id].at_start;
            break;
        }
        variables->work[count++] = block;
        if (!block->dominator)
            value = ir_constant(variables->function, 0);
        else if (is_written(variables, block->dominator))
            value = variables->blocks[block->dominator->id].at_end;
    }
    while (count) {
        BlockState *state = &variables->blocks[variables->work[--count]->id];
        state->entered = variables->stamp;
        state->at_start = value;
    }
    return value;
}

static IrValue *value_at_end(IrVariables *variables, IrBlock *block) {
    return is_written(variables, block) ? variables->blocks[block->id].at_end
                                        : value_at_start(variables, block);
}

// Most variables are written once, above all their reads.
static bool resolve_single_write(const Variable *variable) {
    const Access *write = variable->writes;
    if (!write || write->next || write->block->id == IR_UNREACHABLE)
        return false;
    for (const Access *read = variable->reads; read; read = read->next) {
        if (read->block->id == IR_UNREACHABLE)
            continue;
        if (read->block == write->block ? !read->is_last : !ir_dominates(write->block, read->block))
            return false;
        read->value->replacement = write->value;
    }
    return true;
}

static void resolve(IrVariables *variables, const Variable *variable) {
    if (!variable->reads || resolve_single_write(variable))
        return;
    variables->stamp++;
    IrRange range = IR_NONE;
    for (const Access *write = variable->writes; write; write = write->next) {
        if (write->block->id != IR_UNREACHABLE) {
            variables->blocks[write->block->id].written = variables->stamp;
            variables->blocks[write->block->id].at_end = write->value;
            range = ir_range_union(range, ir_resolve(write->value)->range);
        }
    }
    find_live_blocks(variables, variable);
    for (uint32_t count = place_phis(variables, variable); count-- > 0;) {
        IrValue *phi = variables->phis[count];
        phi->range = range;
        for (uint32_t i = 0; i < phi->operand_count; i++)
            phi->operands[i] = value_at_end(variables, phi->block->predecessors[i]);
    }
    for (const Access *read = variable->reads; read; read = read->next)
        if (read->block->id != IR_UNREACHABLE)
            read->value->replacement =
                (read->is_last ? value_at_end : value_at_start)(variables, read->block);
}

void ir_variables_finish(IrVariables *variables) {
    ir_analyse(variables->function);
    uint32_t block_count = variables->function->block_count;
    variables->blocks = ARENA_NEW(variables->arena, BlockState, block_count);
    variables->work = ARENA_NEW(variables->arena, IrBlock *, 2 * block_count);
    variables->phis = ARENA_NEW(variables->arena, IrValue *, block_count);
    find_frontiers(variables);
    for (uint32_t i = 0; i < variables->items->len; i++)
        resolve(variables, variable_at(variables, i));
    g_array_unref(variables->items);
    arena_free(variables->arena);
}

// Cytron's placement at iterated dominance frontiers, one variable at a time. A phi is made only
// when a read needs it, so a variable costs its accesses and joins, however far apart they are.
#include "compiler/ir/variables.h"

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/frontiers.h"
#include "compiler/ir/tidy.h"
#include "support/search.h"
#include "support/sort.h"

// Liveness is followed through this many blocks.
enum { SHORT_RANGE = 256 };

typedef struct Access {
    IrBlock *block;
    IrValue *value; // what was written, or the stand-in that was read
    bool is_last;   // a read at the block's end
    struct Access *next;
} Access;

typedef struct {
    Access *writes, *reads; // the latest first
} Variable;

// What a block knows of the variable in hand. Each stamp says which variable that was.
typedef struct {
    uint32_t horizon; // no block with a higher id than this can reach it
    uint32_t written, live, merges;
    IrValue *phi, *at_end;
} BlockState;

// Territories tell which of some chosen blocks, the owners, is a block's nearest dominator, without
// climbing the tree. An owner's subtree is a span of the dominator tree's preorder. The spans nest,
// so their ends cut that order into stretches with one nearest owner each.
typedef struct {
    uint32_t start;
    IrBlock *owner;
} Stretch;

typedef struct {
    Stretch *stretches; // in order; of several with one start, the last holds
    IrBlock **open;     // the owners whose spans hold the place reached, above a NULL
    Keyed *order;       // room to sort the owners in
    uint32_t count, depth;
} Territories;

struct IrVariables {
    IrFunction *function;
    Arena *arena;
    GArray *items; // of Variable
    BlockState *blocks;
    IrFrontiers *frontiers;
    IrBlock **work;         // has room for each block
    uint64_t operand_count; // of all the phis made

    // Of the variable in hand.
    uint32_t stamp;
    Territories territories; // of the blocks that write or merge it
    IrValue **empty_phis;    // they have no operands yet
    uint32_t empty_count;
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

static void start_stretch(Territories *territories, uint32_t start) {
    territories->stretches[territories->count++] =
        (Stretch){start, territories->open[territories->depth]};
}

static void close_spans(Territories *territories, uint32_t place) {
    while (territories->depth && territories->open[territories->depth]->leave <= place)
        start_stretch(territories, territories->open[territories->depth--]->leave);
}

// Chooses these distinct blocks as the owners, in place of any before.
static void divide(Territories *territories, IrBlock *const *owners, uint32_t count) {
    Keyed *order = territories->order;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (Keyed){owners[i]->enter, {owners[i]}};
    sort_keyed(order, count);
    territories->count = 0;
    start_stretch(territories, 0);
    for (uint32_t i = 0; i < count; i++) {
        close_spans(territories, (uint32_t)order[i].key);
        territories->open[++territories->depth] = order[i].pointer;
        start_stretch(territories, (uint32_t)order[i].key);
    }
    close_spans(territories, UINT32_MAX);
}

// The nearest owner that dominates the block, which may be the block itself, or NULL.
static IrBlock *owner_of(const Territories *territories, const IrBlock *block) {
    const Stretch *stretches = territories->stretches;
    return stretches[FIRST_INDEX(i, territories->count, stretches[i].start > block->enter) - 1]
        .owner;
}

// A path to a lower id takes edges that lead backwards, and their spans overlap.
static void find_horizons(IrVariables *variables) {
    const IrFunction *function = variables->function;
    for (uint32_t id = 0, start = 0, end = 0; id < function->block_count; id++) {
        const IrBlock *block = function->blocks[id];
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            end = MAX(end, block->predecessors[i]->id);
        for (; end <= id && start <= id; start++)
            variables->blocks[start].horizon = id;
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

// Marks the blocks at whose start the variable is live. It gives up if they are many.
static bool find_live_blocks(IrVariables *variables, const Variable *variable) {
    uint32_t count = 0;
    for (const Access *read = variable->reads; read; read = read->next)
        if (reads_start(variables, read))
            make_live(variables, read->block, &count);
    for (uint32_t next = 0; next < count; next++) {
        const IrBlock *block = variables->work[next];
        if (count + block->predecessor_count > SHORT_RANGE)
            return false;
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            if (!is_written(variables, block->predecessors[i]))
                make_live(variables, block->predecessors[i], &count);
    }
    return true;
}

typedef struct {
    IrVariables *variables;
    bool is_short;    // its live blocks are marked
    uint32_t horizon; // of its reads
    uint32_t count;
} Definitions;

// What is known of liveness saves following the frontiers far past the last read.
static void add_merge(void *context, IrBlock *join) {
    Definitions *found = context;
    IrVariables *variables = found->variables;
    BlockState *state = &variables->blocks[join->id];
    if (state->merges == variables->stamp ||
        (found->is_short ? state->live != variables->stamp : join->id > found->horizon))
        return;
    state->merges = variables->stamp;
    state->phi = NULL;
    if (!is_written(variables, join))
        variables->work[found->count++] = join;
}

// Lists in `work` the blocks that write the variable or may merge it, and gives their number.
static uint32_t find_definitions(IrVariables *variables, const Variable *variable) {
    Definitions found = {variables, .is_short = find_live_blocks(variables, variable)};
    for (const Access *read = variable->reads; read; read = read->next)
        if (reads_start(variables, read))
            found.horizon = MAX(found.horizon, variables->blocks[read->block->id].horizon);
    for (const Access *write = variable->writes; write; write = write->next)
        if (write->block->id != IR_UNREACHABLE)
            variables->work[found.count++] = write->block;
    for (uint32_t next = 0; next < found.count; next++)
        ir_frontier_visit(variables->frontiers, variables->work[next], variables->stamp, add_merge,
                          &found);
    return found.count;
}

static IrValue *phi_at(IrVariables *variables, IrBlock *join) {
    BlockState *state = &variables->blocks[join->id];
    if (!state->phi) {
        state->phi = ir_phi_new(variables->function, join, join->first->position);
        variables->empty_phis[variables->empty_count++] = state->phi;
        variables->operand_count += join->predecessor_count;
    }
    return state->phi;
}

// `block` is NULL for what precedes the entry.
static IrValue *value_at_end(IrVariables *variables, IrBlock *block) {
    IrBlock *owner = block ? owner_of(&variables->territories, block) : NULL;
    if (!owner)
        return ir_constant(variables->function, 0);
    return is_written(variables, owner) ? variables->blocks[owner->id].at_end
                                        : phi_at(variables, owner);
}

static IrValue *value_at_start(IrVariables *variables, IrBlock *block) {
    return variables->blocks[block->id].merges == variables->stamp
               ? phi_at(variables, block)
               : value_at_end(variables, block->dominator);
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
    divide(&variables->territories, variables->work, find_definitions(variables, variable));
    for (const Access *read = variable->reads; read; read = read->next)
        if (read->block->id != IR_UNREACHABLE)
            read->value->replacement =
                (read->is_last ? value_at_end : value_at_start)(variables, read->block);
    while (variables->empty_count) {
        IrValue *phi = variables->empty_phis[--variables->empty_count];
        phi->range = range;
        for (uint32_t i = 0; i < phi->operand_count; i++)
            phi->operands[i] = value_at_end(variables, phi->block->predecessors[i]);
    }
}

bool ir_variables_finish(IrVariables *variables, uint64_t operand_limit) {
    ir_analyse(variables->function);
    uint32_t block_count = variables->function->block_count;
    variables->blocks = ARENA_NEW(variables->arena, BlockState, block_count);
    variables->work = ARENA_NEW(variables->arena, IrBlock *, block_count);
    variables->territories.stretches = ARENA_NEW(variables->arena, Stretch, 2 * block_count + 1);
    variables->territories.open = ARENA_NEW(variables->arena, IrBlock *, block_count + 1);
    g_autofree Keyed *order = variables->territories.order = g_new(Keyed, block_count);
    variables->empty_phis = ARENA_NEW(variables->arena, IrValue *, block_count);
    variables->frontiers = ir_frontiers_new(variables->arena, variables->function);
    find_horizons(variables);
    bool fits = true;
    for (uint32_t i = 0; fits && i < variables->items->len; i++) {
        resolve(variables, variable_at(variables, i));
        fits = variables->operand_count <= operand_limit;
    }
    g_array_unref(variables->items);
    arena_free(variables->arena);
    return fits;
}

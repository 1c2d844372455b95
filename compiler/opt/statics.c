// Keeps scalar statics and globals in SSA values. A load goes if the word's value is at hand on
// every path, and a store goes if the word is not read before it is stored again. First, loops get
// loads before them and stores after them, to make their own ones needless. Stores are left as they
// are in a program whose state is seen after a trap.
#include "compiler/ir/batches.h"
#include "compiler/ir/variables.h"
#include "compiler/opt/loop.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/words.h"

// An access counts as frequent in at most so many of the loops around it.
enum { LOOP_LEVELS = 16 };

// How a block changes a set of words that flows through it, and the set where it flows out.
typedef struct {
    WordSet adds, removes, out;
} Flow;

typedef struct {
    WordEffect all, frequent;
    WordSet delayed; // stored only on leaving this loop, or one around it
} LoopUse;

static uint32_t first_word(WordSet set) {
    return __builtin_ctzll(set);
}

static void insert_accesses(const Words *words, IrFunction *function, IrValue *before, WordSet set,
                            bool store_too) {
    for (; set; set &= set - 1)
        words_insert_access(function, before, &words->items[first_word(set)], store_too);
}

static LoopUse *find_loop_uses(const Words *words, const IrFunction *function) {
    LoopUse *uses = g_new0(LoopUse, function->loop_count);
    IR_EACH_BLOCK (block, function) {
        if (!block->loop)
            continue;
        WordEffect effect = {0};
        IR_EACH_VALUE (value, block)
            words_add_effect(&effect, words_effect(words, value));
        words_add_effect(&uses[block->loop->id].all, effect);
        const IrLoop *loop = block->loop;
        for (unsigned level = 0; loop && level < LOOP_LEVELS; level++, loop = loop->parent)
            if (block->frequency >= loop->header->frequency / 5)
                words_add_effect(&uses[loop->id].frequent, effect);
    }
    for (uint32_t id = 0; id < function->loop_count; id++)
        if (function->loops[id]->parent)
            words_add_effect(&uses[function->loops[id]->parent->id].all, uses[id].all);
    return uses;
}

// A word is stored where control leaves the outermost loop that delays it.
static void store_at_exits(const Words *words, IrFunction *function, const LoopUse *uses,
                           IrBlock *block) {
    const IrLoop *loop = block->loop;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        IrBlock *to = block->successors[i];
        const IrLoop *common = loop;
        while (common && !ir_loop_holds(common, to))
            common = common->parent;
        WordSet set = uses[loop->id].delayed & ~(common ? uses[common->id].delayed : 0);
        if (set && to->predecessor_count > 1 && ir_has_plain_edges(block))
            to = ir_split_edge(function, block, i);
        if (set && to->predecessor_count == 1)
            insert_accesses(words, function, ir_first_after_phis(to), set, true);
    }
}

// Nothing that this adds can change what the program does, whether or not it comes to pay.
static void surround_loops(const Words *words, IrFunction *function, bool delays_stores) {
    loop_add_preheaders(function);
    g_autofree LoopUse *uses = find_loop_uses(words, function);
    for (uint32_t id = function->loop_count; id-- > 0;) {
        const IrLoop *loop = function->loops[id];
        LoopUse *use = &uses[id];
        use->delayed = loop->parent ? uses[loop->parent->id].delayed : 0;
        IrBlock *preheader = loop_preheader(loop);
        if (!preheader)
            continue;
        if (delays_stores)
            use->delayed |= use->frequent.stores & ~use->all.writes & ~use->all.reads;
        insert_accesses(words, function, preheader->last, use->delayed | use->frequent.loads,
                        false);
    }
    IR_EACH_BLOCK (block, function)
        if (block->loop)
            store_at_exits(words, function, uses, block);
    ir_order_blocks(function);
}

static void extend(Flow *flow, WordSet adds, WordSet removes) {
    flow->adds = (flow->adds & ~removes) | adds;
    flow->removes |= removes;
}

static bool update(Flow *flow, WordSet in) {
    WordSet old = flow->out;
    flow->out = (in & ~flow->removes) | flow->adds;
    return flow->out != old;
}

static WordSet at_hand_on_entry(const Flow *flows, const IrBlock *block) {
    WordSet set = block->predecessor_count ? ~(WordSet)0 : 0;
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        set &= flows[block->predecessors[i]->id].out;
    return set;
}

static Flow *find_at_hand(const Words *words, const IrFunction *function) {
    Flow *flows = g_new0(Flow, function->block_count);
    IR_EACH_BLOCK (block, function) {
        flows[block->id].out = ~(WordSet)0;
        IR_EACH_VALUE (value, block) {
            WordEffect effect = words_effect(words, value);
            extend(&flows[block->id], effect.loads | effect.stores, effect.writes);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, function)
            changed |= update(&flows[block->id], at_hand_on_entry(flows, block));
    }
    return flows;
}

// What a load of the word would give after this store.
static IrValue *stored_value(IrFunction *function, IrValue *store) {
    IrValue *value = ir_operand(store, 1);
    return store->op != OP_I32_STORE || ir_is_narrow(value)
               ? value
               : ir_insert_operation(function, store, OP_I32_WRAP_I64, value, NULL);
}

// A stand-in is in no block. It has the load's range until it is replaced in turn.
static void replace_load(IrValue *load, IrValue *value) {
    if (value->kind == IR_PHI && !value->block)
        value->range = ir_range_of_type(ir_is_narrow(load) ? TYPE_I32 : TYPE_I64);
    ir_replace(load, value);
}

static void remove_loads(const Words *words, IrFunction *function) {
    g_autofree Flow *flows = find_at_hand(words, function);
    IrVariables *variables = ir_variables_new(function);
    ir_variables_add(variables, words->count);
    IR_EACH_BLOCK (block, function) {
        WordSet at_hand = at_hand_on_entry(flows, block);
        IR_EACH_VALUE (value, block) {
            WordEffect effect = words_effect(words, value);
            if (effect.loads & at_hand)
                replace_load(value, ir_variable_read(variables, first_word(effect.loads), block));
            else if (effect.loads | effect.stores)
                ir_variable_write(variables, first_word(effect.loads | effect.stores), block,
                                  effect.loads ? value : stored_value(function, value));
            at_hand = (at_hand & ~effect.writes) | effect.loads | effect.stores;
        }
    }
    ir_variables_finish(variables, UINT64_MAX);
}

static WordSet wanted_on_exit(const Flow *flows, const IrBlock *block, WordSet on_return) {
    WordSet set = block->successor_count || ir_ends_in_trap(block) ? 0 : on_return;
    for (uint32_t i = 0; i < block->successor_count; i++)
        set |= flows[block->successors[i]->id].out;
    return set;
}

static void remove_stores(const Words *words, IrFunction *function, WordSet on_return) {
    g_autofree Flow *flows = g_new0(Flow, function->block_count);
    IR_EACH_BLOCK (block, function) {
        for (const IrValue *value = block->last; value; value = value->previous) {
            WordEffect effect = words_effect(words, value);
            extend(&flows[block->id], effect.loads | effect.reads, effect.stores);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = function->block_count; id-- > 0;)
            changed |= update(&flows[id], wanted_on_exit(flows, function->blocks[id], on_return));
    }
    IR_EACH_BLOCK (block, function) {
        WordSet wanted = wanted_on_exit(flows, block, on_return);
        for (IrValue *value = block->last; value; value = value->previous) {
            WordEffect effect = words_effect(words, value);
            if (effect.stores & ~wanted)
                ir_remove(value);
            wanted = (wanted & ~effect.stores) | effect.loads | effect.reads;
        }
    }
}

static bool names_words(const Words *words, const IrFunction *function) {
    IR_EACH_VALUE_OF (value, function) {
        WordEffect effect = words_effect(words, value);
        if (effect.loads | effect.stores)
            return true;
    }
    return false;
}

typedef struct {
    const IrProgram *program;
    const Words *words;
} Promotion;

static void promote_in_batch(const IrBatch *batch, void *context) {
    const IrProgram *program = ((const Promotion *)context)->program;
    const Words *words = ((const Promotion *)context)->words;
    IR_EACH_FUNCTION_IN (function, batch, program) {
        if (!names_words(words, function))
            continue;
        surround_loops(words, function, !program->keeps_state);
        remove_loads(words, function);
        bool ends_program = function == program->main && !words->main_is_called;
        if (!program->keeps_state)
            remove_stores(words, function, ends_program ? 0 : ~(WordSet)0);
        ir_tidy(function);
    }
}

void opt_promote_statics(IrProgram *program) {
    g_autoptr(Words) words = words_find(program);
    if (words->count)
        ir_edit_in_batches(program, promote_in_batch, &(Promotion){program, words});
}

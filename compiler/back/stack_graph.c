#include "compiler/back/stack_block.h"

#include "compiler/back/compose.h"
#include "compiler/back/naive.h"
#include "compiler/back/select.h"
#include "compiler/back/stack_rows.h"
#include "support/search.h"

#include <string.h>

// What a scan of one block last saw of a variable. It holds only if its stamp is the scan's.
typedef struct VariableState {
    uint32_t stamp;
    StackInput value;
} VariableState;

// The forms that were last found for a row with this immediate, if it has one.
typedef struct KnownForms {
    const Row *row;
    Value immediate;
    uint8_t count;
    StackForm forms[FORMS];
} KnownForms;

enum { KNOWN_FORMS_BITS = 5 };

typedef struct {
    StackContext *context;
    StackGraph graph;
    StackInput *next_input;
} Builder;

StackContext *stack_context_new(Liveness *liveness) {
    StackContext *context = ARENA_NEW(liveness->arena, StackContext, 1);
    *context = (StackContext){liveness->routine->target, liveness,
                              ARENA_NEW(liveness->arena, VariableState, liveness->place_count),
                              ARENA_NEW(liveness->arena, KnownForms, 1 << KNOWN_FORMS_BITS), 0};
    return context;
}

static StackInput value_of(const StackContext *context, Operand operand) {
    const VariableState *state = operand.constant ? NULL : &context->variables[operand.value];
    return state && state->stamp == context->stamp ? state->value : (StackInput){operand, NO_NODE};
}

static void set_value(StackContext *context, uint32_t variable, StackInput value) {
    context->variables[variable] = (VariableState){context->stamp, value};
}

static uint64_t bit_for(uint32_t node, uint32_t later) {
    return later - node - 1 < 64 ? (uint64_t)1 << (later - node - 1) : 0;
}

static StackNode *add_node(Builder *builder, const Instruction *instruction) {
    StackNode *node = &builder->graph.nodes[builder->graph.count++];
    *node = (StackNode){.instruction = instruction,
                        .inputs = builder->next_input,
                        .result = PLACE_NONE,
                        .form_count = 1,
                        .forms = {{.order = {0, 1, 2}}}};
    return node;
}

static void add_input(Builder *builder, StackNode *node, Operand operand) {
    StackInput input = *builder->next_input++ = value_of(builder->context, operand);
    node->input_count++;
    if (input.node == NO_NODE)
        return;
    StackNode *source = &builder->graph.nodes[input.node];
    uint64_t bit = bit_for(input.node, builder->graph.count - 1);
    source->reads++;
    source->readers |= bit;
    source->must_store |= !bit;
}

static void set_result(Builder *builder, StackNode *node, uint32_t variable, bool is_live_out) {
    node->result = variable;
    node->pushes = true;
    node->must_store = is_live_out;
    set_value(builder->context, variable,
              (StackInput){operand_place(variable), builder->graph.count - 1});
}

static void add_form(StackNode *node, StackForm form) {
    for (unsigned i = 0; i < node->form_count; i++)
        if (memcmp(node->forms[i].order, form.order, sizeof form.order) == 0)
            return;
    node->forms[node->form_count++] = form;
}

typedef struct {
    const Target *target;
    StackNode *node;
    unsigned pops;
} FormSearch;

// An order that takes an escape is not free.
static bool could_give_form(const Row *row, const void *context) {
    const FormSearch *search = context;
    return row_steps(row) <= row_steps(search->node->instruction->row) &&
           stack_row_pops(row) == search->pops && target_reaches_hop(search->target, row);
}

// The effect's places are the numbers of the node's inputs, so a binding spells out an order.
static void note_form(const Binding *binding, void *context) {
    const FormSearch *search = context;
    StackForm form = search->node->forms[0];
    for (unsigned turn = 0; turn < search->pops; turn++) {
        if (binding->constants >> (STACK_ROW_INPUTS + turn) & 1)
            return;
        form.order[turn] = binding->inputs[STACK_ROW_INPUTS + turn];
    }
    add_form(search->node, form);
}

static void search_forms(const Target *target, StackNode *node, unsigned pops) {
    FormSearch search = {target, node, pops};
    if (!naive_is_open_call(node->instruction)) {
        Instruction numbered = *node->instruction;
        numbered.operands[0] = search.pops;
        for (unsigned i = 0; i < search.pops; i++)
            numbered.operands[STACK_ROW_INPUTS + i] = i;
        Composer composer;
        isa_match(
            target->operations, composer_single(&composer, &numbered, PLACE_NONE),
            &(BindingVisitor){.visit = note_form, .context = &search, .wants = could_give_form});
    }
    for (unsigned i = 0, direct = node->form_count; i < direct && target->has_exchange; i++) {
        StackForm form = {.exchanges = true};
        memcpy(form.order, node->forms[i].order, sizeof form.order);
        form.order[search.pops - 1] = node->forms[i].order[search.pops - 2];
        form.order[search.pops - 2] = node->forms[i].order[search.pops - 1];
        add_form(node, form);
    }
}

static void find_forms(const StackContext *context, StackNode *node) {
    const Row *row = node->instruction->row;
    unsigned pops = node->input_count - node->passes_on, first_immediate = STACK_ROW_INPUTS + pops;
    if (pops < 2 || pops > FORM_INPUTS)
        return;
    if (naive_is_open_call(node->instruction) || row->field_count > first_immediate + 1) {
        search_forms(context->target, node, pops);
        return;
    }
    Value immediate =
        row->field_count > first_immediate ? node->instruction->operands[first_immediate] : 0;
    KnownForms *known =
        &context->known_forms[hash_index((uintptr_t)row + immediate, KNOWN_FORMS_BITS)];
    if (known->row != row || known->immediate != immediate) {
        search_forms(context->target, node, pops);
        *known = (KnownForms){row, immediate, node->form_count, {}};
        memcpy(known->forms, node->forms, sizeof known->forms);
    }
    node->form_count = known->count;
    memcpy(node->forms, known->forms, sizeof node->forms);
}

// Tries the node on the first local, with its constant inputs set in the places after that.
static bool updates_local(const Target *target, const StackNode *node) {
    if (!target->has_updates || node->result == PLACE_NONE || node->instruction->row->units == 0)
        return false;
    Composer composer;
    composer_start(&composer, 1, 1);
    Instruction update = *node->instruction;
    update.operands[0] = 0;
    for (unsigned i = 0; i < node->input_count; i++) {
        Operand operand = node->inputs[i].operand;
        Instruction set = naive_move(1 + i, operand);
        update.operands[STACK_ROW_INPUTS + i] = operand.constant ? 1 + i : 0;
        if (operand.constant ? !composer_add(&composer, &set, NULL) : operand.value != node->result)
            return false;
    }
    const Effect *effect =
        composer_add(&composer, &update, NULL) ? composer_effect(&composer, 0) : NULL;
    return effect && select_exact(target, effect, (Setting){.depth = 1, .stack_base = 1}, &update);
}

static void add_operands(Builder *builder, StackNode *node) {
    const Instruction *instruction = node->instruction;
    for (unsigned i = 0; i < instruction->argument_count; i++)
        add_input(builder, node, instruction->arguments[i]);
    if (naive_is_constant(instruction))
        add_input(builder, node, naive_operand(instruction, NAIVE_FIRST));
    for (unsigned i = 0; i < instruction->row->field_count; i++)
        if (instruction->row->fields[i].read)
            add_input(builder, node, operand_place(instruction->operands[i]));
}

// A variable that no successor reads is still owed to them, and any value will do.
static void pass_on(Builder *builder, StackNode *node, const Block *block, uint32_t variable) {
    bool is_live = liveness_leaves(builder->context->liveness, variable, block);
    add_input(builder, node, is_live ? operand_place(variable) : operand_constant(0));
    node->passes_on = true;
}

static void add_instruction(Builder *builder, const Block *block, uint32_t index,
                            const Lifetime *lifetime, uint32_t carried) {
    const Instruction *instruction = &block->code[index];
    bool is_call = naive_is_open_call(instruction);
    unsigned field = is_call ? NAIVE_FIRST : NAIVE_RESULT;
    uint32_t result = instruction->operands[field];
    bool has_result = instruction->row->fields[field].written;
    bool is_live_out = has_result && lifetime->until[field] == LIVE_OUT;
    if (naive_is_constant(instruction) && !is_live_out && lifetime->readers <= 1) {
        set_value(builder->context, result,
                  (StackInput){naive_operand(instruction, NAIVE_FIRST), NO_NODE});
        return;
    }
    StackNode *node = add_node(builder, instruction);
    if (carried != PLACE_NONE && index + 1 == block->count && block_forks(block))
        pass_on(builder, node, block, carried);
    add_operands(builder, node);
    if (has_result)
        set_result(builder, node, result, is_live_out && result != carried);
    node->pushes |= instruction->has_result;
    find_forms(builder->context, node);
    node->updates_local = updates_local(builder->context->target, node);
}

// A node follows whatever reads or sets the variable that it sets, and accesses keep their order.
static void find_followers(StackContext *context, const StackGraph *graph) {
    uint32_t barrier = NO_NODE;
    uint64_t loads = 0; // between the node in hand and the barrier
    context->stamp++;
    for (uint32_t i = graph->count; i-- > 0;) {
        StackNode *node = &graph->nodes[i];
        node->followers = node->readers;
        for (uint32_t k = 0; k < node->input_count; k++)
            node->followers |= bit_for(i, value_of(context, node->inputs[k].operand).node);
        if (node->result != PLACE_NONE) {
            node->followers |= bit_for(i, value_of(context, operand_place(node->result)).node);
            set_value(context, node->result, (StackInput){.node = i});
        }
        Ordering ordering =
            node->instruction ? instruction_ordering(node->instruction) : ORDERING_NONE;
        if (ordering != ORDERING_NONE)
            node->followers |= bit_for(i, barrier);
        if (ordering == ORDERING_BARRIER) {
            node->followers |= loads;
            barrier = i;
        }
        loads = ordering == ORDERING_BARRIER ? 0 : loads << 1 | (ordering == ORDERING_LOAD);
    }
}

static size_t count_inputs(const Block *block) {
    size_t count = 1;
    EACH_INSTRUCTION (instruction, block)
        count += instruction->row->field_count + instruction->argument_count;
    return count;
}

StackGraph stack_graph_of(StackContext *context, const Block *block, Carried carried) {
    StackGraph graph = {g_new(StackNode, block->count + 2), g_new(StackInput, count_inputs(block)),
                        0, carried.in != PLACE_NONE};
    Builder builder = {context, graph, graph.inputs};
    g_autofree Lifetime *lifetimes = liveness_scan(context->liveness, block);
    context->stamp++;
    if (graph.receives)
        set_result(&builder, add_node(&builder, NULL), carried.in, false);
    for (uint32_t i = 0; i < block->count; i++)
        add_instruction(&builder, block, i, &lifetimes[i], carried.out);
    if (carried.out != PLACE_NONE && !block_forks(block))
        pass_on(&builder, add_node(&builder, NULL), block, carried.out);
    if (graph.receives && carried.in != carried.out &&
        value_of(context, operand_place(carried.in)).node == 0)
        graph.nodes[0].must_store |= liveness_leaves(context->liveness, carried.in, block);
    find_followers(context, &builder.graph);
    return builder.graph;
}

void stack_graph_clear(StackGraph *graph) {
    g_free(graph->nodes);
    g_free(graph->inputs);
}

// Many machines compare only as they branch, and some branch only one way. Here a comparison whose
// value is wanted becomes a branch between a 0 and a 1, and a branch that no row takes is turned
// round.
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"
#include "compiler/back/rewrite.h"

typedef struct {
    Routine *routine;
    const uint32_t *reads; // of each variable
    GPtrArray *layout;
} Writer;

static uint32_t *count_reads(const Routine *routine) {
    uint32_t *reads = g_new0(uint32_t, routine->place_count), places[ACCESS_LIMIT];
    EACH_BLOCK (block, routine)
        EACH_INSTRUCTION (instruction, block)
            for (unsigned k = instruction_reads(instruction, routine->place_count, places); k--;)
                reads[places[k]]++;
    return reads;
}

// Whether the instruction is a comparison that only the next one, a branch, reads.
static bool is_test(const Writer *writer, const Instruction *instruction, const Instruction *end) {
    Op op = naive_op(instruction);
    uint32_t result = instruction->operands[NAIVE_RESULT];
    return op != OP_COUNT && op_is(op, OP_COMPARES) && instruction + 1 < end &&
           instruction[1].row->effect.control == CONTROL_BRANCH &&
           instruction_names(&instruction[1], result, false) && writer->reads[result] == 1;
}

static Block *add_block(const Writer *writer, const Block *like, float share,
                        uint32_t predecessors) {
    Block *block = ARENA_NEW(writer->routine->arena, Block, 1);
    *block = (Block){.id = PLACE_NONE,
                     .predecessor_count = predecessors,
                     .loop = like->loop,
                     .frequency = like->frequency * share};
    g_ptr_array_add(writer->layout, block);
    return block;
}

// The last is the one that control falls into.
static void lead_to(const Writer *writer, Block *block, Block *const *successors, uint32_t count) {
    block->successors = ARENA_NEW(writer->routine->arena, Block *, count);
    block->successor_count = count;
    block->case_count = 0;
    block->cases = NULL;
    for (uint32_t i = 0; i < count; i++)
        block->next = block->successors[i] = successors[i];
}

// `test` is the comparison that the branch reads, or OP_COUNT. The branch's target is left to be
// set.
static void end_with_branch(const Target *target, Block *block, Op test, Operand condition,
                            bool if_zero, uint32_t position) {
    if (!target->can_test[test][if_zero]) {
        if_zero = !if_zero;
        block->next = block->successors[0];
        block->successors[0] = block->successors[1];
        block->successors[1] = block->next;
    }
    Instruction branch = naive_branch(0, condition, if_zero);
    branch.position = position;
    block_append(block, branch);
}

// Gives the block in which the code goes on.
static Block *branch_between_values(const Writer *writer, Block *block, Instruction comparison) {
    uint32_t result = comparison.operands[NAIVE_RESULT], position = comparison.position;
    const Target *target = writer->routine->target;
    bool if_zero = !target->can_test[naive_op(&comparison)][false];
    Block *falls = add_block(writer, block, 0.5F, 1), *taken = add_block(writer, block, 0.5F, 1);
    Block *rest = add_block(writer, block, 1, 2);
    rest->successors = block->successors;
    rest->successor_count = block->successor_count;
    rest->next = block->next;
    rest->cases = block->cases;
    rest->case_count = block->case_count;
    lead_to(writer, block, (Block *[]){taken, falls}, 2);
    lead_to(writer, falls, &rest, 1);
    lead_to(writer, taken, &rest, 1);
    naive_append_move(falls, result, operand_constant(if_zero), position);
    naive_append_move(taken, result, operand_constant(!if_zero), position);
    comparison.operands[NAIVE_RESULT] = routine_new_place(writer->routine);
    block_append(block, comparison);
    end_with_branch(target, block, naive_op(&comparison),
                    operand_place(comparison.operands[NAIVE_RESULT]), if_zero, position);
    return rest;
}

static bool is_taken_if_zero(const Instruction *branch) {
    return branch->row == naive_branch(0, naive_operand(branch, NAIVE_FIRST), true).row;
}

static void write_block(const Writer *writer, Block *block) {
    const Target *target = writer->routine->target;
    uint32_t count;
    g_autofree Instruction *code = block_take_code(block, &count);
    g_ptr_array_add(writer->layout, block);
    Op test = OP_COUNT;
    for (const Instruction *at = code; at < code + count; at++) {
        Op op = naive_op(at);
        Rewriter rewriter = {writer->routine, block, target, at->position};
        Operand operands[OP_OPERANDS] = {naive_operand(at, NAIVE_FIRST),
                                         naive_operand(at, NAIVE_SECOND)};
        test = is_test(writer, at, code + count) ? op : test;
        if (at->row->effect.control == CONTROL_BRANCH)
            end_with_branch(target, block, test, operands[0], is_taken_if_zero(at), at->position);
        else if (op == OP_COUNT || op == test || !target->is_only_tested[op])
            block_append(block, *at);
        else if (!rewrite_by_shortcut(&rewriter, op, at->operands[NAIVE_RESULT], operands))
            block = branch_between_values(writer, block, *at);
    }
}

// A branch's target is its first successor. Other transfers still name the blocks' old ids.
static void renumber(Routine *routine, const GPtrArray *layout) {
    Block **old = routine->blocks;
    routine->block_count = layout->len;
    routine->blocks = ARENA_NEW(routine->arena, Block *, layout->len);
    for (uint32_t id = 0; id < layout->len; id++)
        (routine->blocks[id] = layout->pdata[id])->id = id;
    EACH_BLOCK (block, routine) {
        for (uint32_t i = 0; i < block->case_count; i++)
            block->cases[i] = old[block->cases[i]]->id;
        EACH_INSTRUCTION (instruction, block) {
            Value *target = &instruction->operands[NAIVE_RESULT];
            if (instruction->row->effect.control == CONTROL_BRANCH)
                *target = block->successors[0]->id;
            else if (instruction->row->effect.control == CONTROL_MARK)
                *target = old[*target]->id;
        }
    }
}

void write_out_conditions(Routine *routine) {
    if (!routine->target->lacks_tests)
        return;
    g_autofree uint32_t *reads = count_reads(routine);
    g_autoptr(GPtrArray) layout = g_ptr_array_new();
    Writer writer = {routine, reads, layout};
    EACH_BLOCK (block, routine)
        write_block(&writer, block);
    renumber(routine, layout);
}

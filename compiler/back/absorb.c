#include "compiler/back/absorb.h"

#include "compiler/back/combine.h"
#include "compiler/back/naive.h"
#include "compiler/back/select.h"
#include "compiler/ir/edit.h"

// What sharing a value would cost, against copying it into all the users that could absorb it.
typedef struct {
    uint32_t users;
    float excess;      // of the copies, in their users
    bool copies_index; // some of them take the index too
} Tally;

// At most an index, an operation, an offset and their user, on variables that are numbered as they
// come.
typedef struct {
    Instruction code[COMBINE_PRICED_LENGTH];
    unsigned count, fetches;
    uint32_t places;
} Sample;

static const IrValue *candidate_of(const IrValue *user) {
    if (user->kind != IR_BRANCH && !ir_is_access(user))
        return NULL;
    const IrValue *operand = user->operands[0];
    bool can_absorb = user->kind == IR_BRANCH
                          ? ir_has_flags(operand, OP_COMPARES)
                          : ir_is_op(operand, OP_I32_ADD) || ir_is_op_constant(operand, OP_I32_SHL);
    return can_absorb ? operand : NULL;
}

static const IrValue *index_of(const IrValue *operation) {
    for (unsigned side = 0; operation->op == OP_I32_ADD && side < 2; side++)
        if (ir_is_op_constant(operation->operands[side], OP_I32_SHL) &&
            operation->operands[side] != operation->operands[!side])
            return operation->operands[side];
    return NULL;
}

static Operand sample_variable(Sample *sample) {
    sample->fetches++;
    return operand_place(sample->places++);
}

static Operand sample_operation(Sample *sample, const Target *target, const IrValue *operation,
                                const IrValue *index) {
    Operand operands[2];
    for (unsigned i = 0; i < 2; i++) {
        const IrValue *operand = operation->operands[i];
        operands[i] = ir_is_constant(operand) ? operand_constant(operand->number)
                      : operand == index      ? sample_operation(sample, target, index, NULL)
                                              : sample_variable(sample);
    }
    bool inverts = absorbed_inverts((Absorbed){operation, index}, target);
    sample->code[sample->count++] =
        naive_operation(inverts ? op_opposite(operation->op) : operation->op, sample->places,
                        operands[inverts], operands[!inverts]);
    return operand_place(sample->places++);
}

// The cost of what is absorbed and then of its user, if there is one.
static float price(const Target *target, const IrValue *user, Absorbed absorbed) {
    Sample sample = {.count = 0};
    Operand first = absorbed.operation
                        ? sample_operation(&sample, target, absorbed.operation, absorbed.index)
                        : sample_variable(&sample);
    if (user && ir_is_access(user) && user->offset) {
        sample.code[sample.count++] =
            naive_operation(OP_I32_ADD_SAT_U, sample.places, first, operand_constant(user->offset));
        first = operand_place(sample.places++);
    }
    if (user)
        sample.code[sample.count++] =
            user->kind == IR_BRANCH
                ? naive_branch(0, first, false)
                : naive_operation(user->op, sample.places, first, operand_place(sample.places + 1));
    return (float)(combine_price(target, sample.code, sample.count) +
                   sample.fetches * target_fetch_steps(target) * COST_STEP);
}

static bool is_private(const IrValue *value, const IrValue *user) {
    return value->use_count == 1 && value->block == user->block;
}

// What the user would absorb if its operand were copied.
static Absorbed best_copy(const Target *target, const IrValue *user, const IrValue *operation) {
    Absorbed whole = {operation, index_of(operation)}, top = {operation, NULL};
    if (!whole.index || (is_private(operation, user) && is_private(whole.index, user)))
        return whole;
    // A row with an index may be a little longer than one without.
    return price(target, user, whole) < price(target, user, top) + COST_STEP / 2.0F ? whole : top;
}

// A value that something else needs too is computed anyway, and is then cheapest to use as it is.
static bool is_worth_copying(const Target *target, const IrValue *operation, const Tally *tally) {
    const IrValue *index = index_of(operation);
    bool spares_index = tally->copies_index && index->use_count == 1;
    return tally->users == operation->use_count &&
           (tally->excess <= 0 ||
            tally->excess <=
                operation->block->frequency *
                    price(target, NULL, (Absorbed){operation, spares_index ? index : NULL}));
}

Absorbed *absorb_choose(const IrFunction *function, const Target *target) {
    Absorbed *choices = g_new0(Absorbed, function->value_count);
    g_autofree Tally *tallies = g_new0(Tally, function->value_count);
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (user, block)
            if (candidate_of(user)) {
                tallies[candidate_of(user)->id].users++;
                g_ptr_array_add(users, user);
            }
    for (guint i = 0; i < users->len; i++) {
        const IrValue *user = users->pdata[i], *operation = user->operands[0];
        Tally *tally = &tallies[operation->id];
        if (tally->users < operation->use_count)
            continue;
        Absorbed *choice = &choices[user->id];
        *choice = best_copy(target, user, operation);
        tally->copies_index |= choice->index != NULL;
        if (is_private(operation, user))
            continue;
        float excess = price(target, user, *choice) - price(target, user, (Absorbed){0});
        tally->excess += MAX(excess, 0) * user->block->frequency;
    }
    for (guint i = 0; i < users->len; i++) {
        const IrValue *user = users->pdata[i], *operation = user->operands[0];
        if (!is_worth_copying(target, operation, &tallies[operation->id]))
            choices[user->id] = (Absorbed){0};
    }
    return choices;
}

unsigned absorbed_operands(const IrValue *user, Absorbed absorbed, IrValue **operands) {
    unsigned count = 0;
    for (unsigned i = 0; i < 2; i++) {
        IrValue *operand = absorbed.operation->operands[i];
        operands[count++] = operand == absorbed.index ? operand->operands[0] : operand;
    }
    if (user->operand_count > 1)
        operands[count++] = user->operands[1];
    return count;
}

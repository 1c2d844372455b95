// A trial is the handler between generic ones, which load the host registers and save them:
//
//     call body; save; halt      body: load; HANDLER; save; return      target: save; return
//
// Each save has slots of its own, so the frames also show which way control went. The cells are
// made here, and not by the loader, so that a handler that no program needs is tried too.
#include "vms/check/check.h"

#include "support/error.h"
#include "vms/check/reference.h"
#include "vms/check/rig.h"
#include "vms/direct/layout.h"

enum {
    OPERAND_SLOTS = 12, // few, so that operands often share one
    SAVED_SLOTS = 2 + CELL_REGISTERS,
    FRAME_SLOTS = OPERAND_SLOTS + 3 * SAVED_SLOTS,
    ALL_SLOTS = 3 * FRAME_SLOTS,
    MOST_STEPS = 64,
    LARGEST_STEP = CELL_HEAD + LARGEST_OPERANDS,
    ACTION_HALT = ACTION_COUNT,
};

typedef enum { LABEL_BODY, LABEL_TARGET, LABEL_COUNT } Label;

typedef struct {
    Form form;
    Value values[MICRO_OPERANDS];
    Label label;
    uint32_t end;  // of its bytes
    uint8_t *link; // where its label's address goes, if it has one
} Step;

typedef struct {
    const Handlers *handlers;
    VmEntry *vm;
    const CellTable *table;
    Rig *rig;
    Step steps[MOST_STEPS];
    uint32_t step_count, size, labels[LABEL_COUNT];
    Value slots[ALL_SLOTS];
    _Alignas(void *) uint8_t cells[MOST_STEPS * LARGEST_STEP];
} Trial;

static void put_address(Trial *trial, const void *address) {
    cell_write_address(trial->cells + trial->size, address);
    trial->size += sizeof address;
}

// A call moves the frame by its second value, and a return leaves its result there.
static void put_step(Trial *trial, Step step) {
    CellLayout layout = cell_layout(step.form, trial->size);
    cell_write(trial->cells, layout, step.values, step.values[MICRO_SECOND]);
    step.link = layout.target ? trial->cells + layout.target : NULL;
    step.end = trial->size = layout.end;
    trial->steps[trial->step_count++] = step;
}

static void put_generic(Trial *trial, Step step) {
    put_address(trial,
                cell_handler(trial->table, handlers_find_single(trial->handlers, step.form)));
    put_step(trial, step);
}

static void put_move(Trial *trial, Where to, uint32_t slot, Where from, Value value) {
    put_generic(trial, (Step){{ACTION_MOVE, .where = {to, from}}, .values = {slot, value}});
}

// A register is saved by being written to its own slot, whose earlier value is kept first.
static void put_save(Trial *trial, unsigned number) {
    uint32_t slot = OPERAND_SLOTS + number * SAVED_SLOTS;
    put_move(trial, WHERE_MEMORY, slot++, WHERE_LAST, 0);
    put_move(trial, WHERE_MEMORY, slot++, WHERE_SPARE, 0);
    for (unsigned i = 0; i < CELL_REGISTERS; i++) {
        put_move(trial, WHERE_MEMORY, slot++, WHERE_MEMORY, i);
        put_move(trial, WHERE_REGISTER + i, 0, WHERE_REGISTER + i, 0);
    }
}

static Value random_operand(Trial *trial, Where where) {
    return where == WHERE_CONSTANT
               ? (uint32_t)rig_value(trial->rig)
               : CELL_REGISTERS + rig_below(trial->rig, OPERAND_SLOTS - CELL_REGISTERS);
}

static void put_subject(Trial *trial, uint32_t handler) {
    const Pattern *pattern = handlers_pattern(trial->handlers, handler);
    put_address(trial, cell_handler(trial->table, handler));
    for (uint32_t i = 0; i < pattern->length; i++) {
        Step step = {pattern->forms[i], .label = LABEL_TARGET};
        for (unsigned k = 0; k < MICRO_OPERANDS; k++)
            step.values[k] = random_operand(trial, step.form.where[k]);
        put_step(trial, step);
    }
}

static const uint8_t *address_of(const Trial *trial, Label label) {
    return trial->cells + trial->steps[trial->labels[label] - 1].end;
}

static uint32_t point_of(const uint8_t *address) {
    return (uint32_t)(uintptr_t)address;
}

static uint32_t slot_of(const Step *step, unsigned operand) {
    Where where = step->form.where[operand];
    return where == WHERE_MEMORY ? step->values[operand] : where - WHERE_REGISTER;
}

static void build(Trial *trial, uint32_t handler) {
    Step leave = {.form.action = ACTION_RETURN, .label = LABEL_BODY};
    trial->step_count = trial->size = 0;
    put_generic(trial, (Step){.form.action = ACTION_CALL,
                              .values[MICRO_SECOND] = FRAME_SLOTS,
                              .label = LABEL_BODY});
    put_save(trial, 0);
    put_address(trial, trial->table->halt);
    trial->steps[trial->step_count++] = (Step){.form.action = ACTION_HALT, .end = trial->size};

    trial->labels[LABEL_BODY] = trial->step_count;
    put_move(trial, WHERE_SPARE, 0, WHERE_CONSTANT, (uint32_t)rig_value(trial->rig));
    put_generic(trial,
                (Step){{ACTION_OPERATE, OP_I32_OR, {WHERE_NONE, WHERE_CONSTANT, WHERE_CONSTANT}},
                       .values = {0, (uint32_t)rig_value(trial->rig), 0}});
    put_subject(trial, handler);
    const Step *last = &trial->steps[trial->step_count - 1];
    put_save(trial, 1);
    put_generic(trial, leave);

    trial->labels[LABEL_TARGET] = trial->step_count;
    put_save(trial, 2);
    put_generic(trial, leave);

    for (const Step *step = trial->steps; step < trial->steps + trial->step_count; step++)
        if (step->link)
            cell_write_address(step->link, address_of(trial, step->label));
    for (uint32_t i = 0; i < FRAME_SLOTS + OPERAND_SLOTS; i++)
        trial->slots[i] = i < FRAME_SLOTS ? i : rig_value(trial->rig);
    if (last->form.action == ACTION_SWAP)
        trial->slots[FRAME_SLOTS + slot_of(last, MICRO_FIRST)] =
            point_of(address_of(trial, LABEL_TARGET));
}

// The reference has no host registers: memory is always up to date with them.
typedef struct {
    const Trial *trial;
    Guest *guest;
    Value last, spare;
    Trap trap;
    bool is_lost; // a swap's slot was overwritten, so the VM must not run this trial
} Reference;

static Value read_operand(const Reference *reference, const Value *frame, const Step *step,
                          unsigned operand) {
    switch (step->form.where[operand]) {
    case WHERE_NONE: return 0;
    case WHERE_LAST: return reference->last;
    case WHERE_SPARE: return reference->spare;
    case WHERE_CONSTANT: return step->values[operand];
    case WHERE_ONE: return 1;
    case WHERE_TWO: return 2;
    default: return frame[slot_of(step, operand)];
    }
}

static void run_function(Reference *reference, uint32_t next, Value *frame) {
    const Trial *trial = reference->trial;
    while (!reference->trap) {
        const Step *step = &trial->steps[next++];
        Form form = step->form;
        Value value = read_operand(reference, frame, step, MICRO_FIRST);
        Value second = read_operand(reference, frame, step, MICRO_SECOND);
        uint32_t target = point_of(address_of(trial, step->label));
        switch (form.action) {
        case ACTION_HALT: return;
        case ACTION_MOVE:
        case ACTION_NOTHING: break;
        case ACTION_MARK: value = target; break;
        case ACTION_JUMP: next = trial->labels[step->label]; break;
        case ACTION_CALL:
            run_function(reference, trial->labels[step->label], frame + step->values[MICRO_SECOND]);
            break;
        case ACTION_RETURN:
            if (form.where[MICRO_FIRST] != WHERE_NONE)
                frame[step->values[MICRO_SECOND]] = reference->last = value;
            return;
        case ACTION_SWAP:
            reference->is_lost |= value != target;
            reference->last = value;
            value = point_of(trial->cells + step->end);
            next = trial->labels[step->label];
            break;
        default:
            value =
                reference_operate(reference->guest, form.op, value, second, 0, &reference->trap);
            if (form.action == ACTION_BRANCH)
                next = value ? trial->labels[step->label] : next;
            else if (!op_is(form.op, OP_NO_RESULT))
                reference->last = value;
        }
        if (form.where[MICRO_RESULT] == WHERE_SPARE)
            reference->spare = value;
        else if (form.where[MICRO_RESULT] != WHERE_NONE)
            frame[slot_of(step, MICRO_RESULT)] = value;
    }
}

static bool check_handler(Trial *trial, uint32_t handler, GError **error) {
    for (unsigned done = 0, built = 0; done < CELL_TRIALS; built++) {
        if (built == 100 * CELL_TRIALS)
            return FAIL(error, "the handler h%u cannot be tried: it overwrites a coroutine",
                        handler);
        build(trial, handler);
        Value expected[ALL_SLOTS];
        memcpy(expected, trial->slots, sizeof expected);
        Reference reference = {.trial = trial, .guest = rig_reset(trial->rig)};
        run_function(&reference, 0, expected);
        if (reference.is_lost)
            continue;
        if (!rig_agrees(trial->rig, trial->vm, trial->cells, trial->slots, ALL_SLOTS,
                        reference.trap) ||
            (!reference.trap && !rig_slots_agree(trial->rig, expected, ALL_SLOTS)))
            return FAIL(error, "the handler h%u does not do what its pattern says", handler);
        done++;
    }
    return true;
}

bool cells_check(const Handlers *handlers, VmEntry *vm, const CellTable *table, bool guard,
                 GError **error) {
    g_autoptr(Rig) rig = rig_new(guard, error);
    Trial trial = {.handlers = handlers, .vm = vm, .table = table, .rig = rig};
    for (uint32_t i = 0; rig && i < handlers_count(handlers); i++)
        if (!check_handler(&trial, i, error))
            return false;
    return rig != NULL;
}

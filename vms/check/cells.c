// A trial is the handler between generic ones, which load the host registers and save them:
//
//     call body; save; halt      body: load; HANDLER; onward: save; return      target: save;
//     return
//
// Each save has slots of its own, so the frames also show which way control went. The cells are
// made here, and not by the loader, so that a handler that no program needs is tried too.
#include "vms/check/check.h"

#include "support/error.h"
#include "vms/check/reference.h"
#include "vms/check/rig.h"
#include "vms/direct/layout.h"

enum {
    OPERAND_SLOTS = 12,    // few, so that operands often share one
    SEEDS = OPERAND_SLOTS, // plus a queue's home: the slot that it is loaded from
    SAVES = SEEDS + WHERE_SLOT,
    FRAME_SLOTS = SAVES + 3 * WHERE_SLOT,
    ALL_SLOTS = 3 * FRAME_SLOTS,
    MOST_STEPS = 64,
    MOST_CASES = 4,
    LARGEST_STEP = CELL_HEAD + LARGEST_OPERANDS,
    ACTION_HALT = ACTION_CASE + 1,
};

typedef enum { LABEL_BODY, LABEL_ONWARD, LABEL_TARGET, LABEL_COUNT } Label;

typedef struct {
    Form form;
    Value values[MICRO_OPERANDS];
    uint32_t frame; // how far a call moves the frame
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
    const uint8_t *callees[RIG_CALLABLES];
    _Alignas(void *) uint8_t cells[MOST_STEPS * LARGEST_STEP];
} Trial;

static void put_address(Trial *trial, const void *address) {
    cell_write_address(trial->cells + trial->size, address);
    trial->size += sizeof address;
}

static void put_step(Trial *trial, Step step) {
    CellLayout layout = cell_layout(step.form, trial->size);
    cell_write(trial->cells, step.form, layout, step.values, step.frame);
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

static void put_save(Trial *trial, unsigned number) {
    for (Where where = WHERE_FLOAT; where < WHERE_SLOT; where++)
        put_move(trial, WHERE_SLOT, SAVES + number * WHERE_SLOT + where, where, 0);
}

static void put_seeds(Trial *trial) {
    for (Where where = WHERE_SLOT; --where >= WHERE_FLOAT;)
        put_move(trial, where < WHERE_INTEGER ? WHERE_FLOAT : WHERE_INTEGER, 0, WHERE_SLOT,
                 SEEDS + where);
}

static uint32_t random_slot(Trial *trial) {
    return rig_below(trial->rig, OPERAND_SLOTS);
}

static Value suitable_value(Rig *rig, Form form, unsigned operand) {
    if (form.action == ACTION_SWITCH && (operand == MICRO_SECOND || rig_below(rig, 4)))
        return rig_below(rig, MOST_CASES);
    if (operand > MICRO_SECOND && form.where[operand] == WHERE_CONSTANT && form_is_access(form))
        return rig_below(rig, 8) ? rig_below(rig, 16) : rig_value(rig);
    if (form.action == ACTION_CALL_TABLE)
        return rig_operand(rig, OP_TABLE_FIND, operand - MICRO_FIRST);
    return form_is(form, ACTIONS_WITH_OP) && operand <= op_table[form.op].arity
               ? rig_operand(rig, form.op, operand - MICRO_FIRST)
               : rig_value(rig);
}

// Puts a value that suits the operand where the handler will find it, unless it computes another.
static void choose_operand(Trial *trial, Step *step, unsigned operand) {
    Where where = step->form.where[operand];
    Value value = suitable_value(trial->rig, step->form, operand);
    Value *frame = trial->slots + FRAME_SLOTS;
    step->values[operand] = where == WHERE_WIDE       ? value
                            : where == WHERE_CONSTANT ? VALUE_AS_I32(value)
                                                      : random_slot(trial);
    if (where == WHERE_SLOT)
        frame[step->values[operand]] = value;
    else if (where_is_queued(where))
        frame[SEEDS + where] = value;
}

static void put_subject(Trial *trial, uint32_t handler) {
    Pattern pattern = handlers_pattern(trial->handlers, handler);
    Step steps[PATTERN_LENGTH];
    for (uint32_t i = pattern.length; i-- > 0;) {
        steps[i] = (Step){pattern.forms[i], .values[MICRO_RESULT] = random_slot(trial),
                          .frame = random_slot(trial), .label = LABEL_TARGET};
        for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++)
            if (steps[i].form.where[k] != WHERE_NONE)
                choose_operand(trial, &steps[i], k);
    }
    put_address(trial, cell_handler(trial->table, handler));
    for (const Step *step = steps; step < steps + pattern.length; step++) {
        put_step(trial, *step);
        // A case takes only the room of its address.
        for (Value i = 0; step->form.action == ACTION_SWITCH && i <= step->values[MICRO_SECOND];
             i++)
            put_step(trial,
                     (Step){.form.action = ACTION_CASE,
                            .label = rig_below(trial->rig, 2) ? LABEL_ONWARD : LABEL_TARGET});
    }
}

static const uint8_t *address_of(const Trial *trial, Label label) {
    return trial->cells + trial->steps[trial->labels[label] - 1].end;
}

static uint32_t point_of(const uint8_t *address) {
    return (uint32_t)(uintptr_t)address;
}

// Every other callable is the target, and the rest lead onward.
static void link_steps(Trial *trial) {
    for (const Step *step = trial->steps; step < trial->steps + trial->step_count; step++)
        if (step->link)
            cell_write_address(step->link, step->form.action == ACTION_CALL_TABLE
                                               ? (const uint8_t *)trial->callees
                                               : address_of(trial, step->label));
    for (uint32_t i = 0; i < RIG_CALLABLES; i++)
        trial->callees[i] = address_of(trial, i % 2 ? LABEL_TARGET : LABEL_ONWARD);
}

static void build(Trial *trial, uint32_t handler) {
    Step leave = {.form.action = ACTION_RETURN, .label = LABEL_BODY};
    trial->step_count = trial->size = 0;
    for (uint32_t i = 0; i < FRAME_SLOTS + SAVES; i++)
        trial->slots[i] = i < FRAME_SLOTS ? i : rig_value(trial->rig);
    put_generic(trial,
                (Step){.form.action = ACTION_CALL, .frame = FRAME_SLOTS, .label = LABEL_BODY});
    put_save(trial, 0);
    put_address(trial, trial->table->halt);
    trial->steps[trial->step_count++] = (Step){.form.action = ACTION_HALT, .end = trial->size};

    trial->labels[LABEL_BODY] = trial->step_count;
    put_seeds(trial);
    put_subject(trial, handler);
    const Step *last = &trial->steps[trial->step_count - 1];
    trial->labels[LABEL_ONWARD] = trial->step_count;
    put_save(trial, 1);
    put_generic(trial, leave);

    trial->labels[LABEL_TARGET] = trial->step_count;
    put_save(trial, 2);
    put_generic(trial, leave);

    link_steps(trial);
    if (last->form.action == ACTION_SWAP)
        trial->slots[FRAME_SLOTS + last->values[MICRO_FIRST]] =
            point_of(address_of(trial, LABEL_TARGET));
}

typedef struct {
    const Trial *trial;
    Guest *guest;
    Value queues[WHERE_SLOT];
    Trap trap;
    bool is_lost; // a swap's slot was overwritten, so the VM must not run this trial
} Reference;

static Value read_operand(const Reference *reference, const Value *frame, const Step *step,
                          unsigned operand) {
    Where where = step->form.where[operand];
    switch (where) {
    case WHERE_SLOT: return frame[step->values[operand]];
    case WHERE_CONSTANT:
    case WHERE_WIDE: return step->values[operand];
    default: return where < WHERE_SLOT ? reference->queues[where] : where - WHERE_LITERAL;
    }
}

// An offset means a saturating addition, which is not how a handler does it.
static Value operate(Reference *reference, Form form, Value a, Value b, Value c) {
    if (form_is_access(form))
        a = op_evaluate(OP_I32_ADD_SAT_U, a, c);
    return reference_operate(reference->guest, form.op, a, b, c, &reference->trap);
}

static void write_result(Reference *reference, Value *frame, const Step *step, Value value) {
    Form form = step->form;
    if (form.where[MICRO_RESULT] >= WHERE_SLOT)
        frame[step->values[form.where[MICRO_RESULT] == WHERE_FIRST ? MICRO_FIRST : MICRO_RESULT]] =
            value;
    for (unsigned k = MICRO_FIRST; k <= MICRO_SECOND; k++)
        if (form_clears(form, k))
            reference->queues[form.where[k]] = 0;
    Where head = form_queue(form);
    if (!head)
        return;
    for (Where where = form_queue_end(form); where > head; where--)
        reference->queues[where] = reference->queues[where - 1];
    reference->queues[head] = value;
}

static void run_function(Reference *reference, uint32_t next, Value *frame) {
    const Trial *trial = reference->trial;
    while (!reference->trap) {
        const Step *step = &trial->steps[next++];
        Form form = step->form;
        Value value = read_operand(reference, frame, step, MICRO_FIRST);
        Value second = read_operand(reference, frame, step, MICRO_SECOND);
        Value third = read_operand(reference, frame, step, MICRO_THIRD);
        if (form.where[MICRO_ADJUSTMENT])
            value = op_evaluate(OP_I32_ADD, value, step->values[MICRO_ADJUSTMENT]);
        uint32_t target = point_of(address_of(trial, step->label));
        switch (form.action) {
        case ACTION_HALT: return;
        case ACTION_MOVE:
        case ACTION_NOTHING: break;
        case ACTION_MARK: value = target; break;
        case ACTION_JUMP: next = trial->labels[step->label]; break;
        case ACTION_SWITCH:
            next = trial->labels[step[1 + MIN(VALUE_AS_I32(value), second)].label];
            break;
        case ACTION_CALL:
            run_function(reference, trial->labels[step->label], frame + step->frame);
            break;
        case ACTION_CALL_TABLE:
            value =
                operate(reference, (Form){ACTION_OPERATE, .op = OP_TABLE_FIND}, value, second, 0);
            if (!reference->trap)
                run_function(reference, trial->labels[value % 2 ? LABEL_TARGET : LABEL_ONWARD],
                             frame + step->frame);
            break;
        case ACTION_RETURN:
            if (form.where[MICRO_FIRST] != WHERE_NONE)
                frame[0] = reference->queues[WHERE_INTEGER] = value;
            return;
        case ACTION_SWAP:
            reference->is_lost |= value != target;
            value = point_of(trial->cells + step->end);
            next = trial->labels[step->label];
            break;
        default:
            value = operate(reference, form, value, second, third);
            if (form.action == ACTION_BRANCH)
                next = value ? trial->labels[step->label] : next;
        }
        write_result(reference, frame, step, value);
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

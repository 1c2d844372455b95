#include "vms/interpreter/boxes.h"

#include "support/error.h"
#include "vms/generate/values/heap.h"
#include "vms/runtime/guest_start.h"
#include "vms/runtime/region.h"

// The empty box has so many that it is never freed, even if a program computes with an empty slot.
#define EMPTY_REFERENCES (UINT32_MAX / 2)

struct Boxes {
    const Bytecode *bytecode;
    uint8_t *handlers, *notes;
    GArray *kept; // the values of the boxes that the program always has
    Region region;
};

#define UNIT(boxes) isa_unit_bytes((boxes)->bytecode->isa)
#define ENTRY(Type, boxes, table, address)                                                         \
    HEAP_ENTRY(Type, (boxes)->table, (size_t)(address) * UNIT(boxes), UNIT(boxes))

static Value constant_of(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                         unsigned index) {
    const EffectNode *node = &bytecode->isa->rows[instruction->row->index]->effect.nodes[index];
    if (node->kind != NODE_OPERATION)
        return node->kind == NODE_FIELD ? bytecode_operand(bytecode, instruction, node->value)
                                        : node->value;
    return op_evaluate(node->op, constant_of(bytecode, instruction, node->operands[0]),
                       constant_of(bytecode, instruction, node->operands[1]));
}

// Gives the index of the first. Instructions that have the same constants share their boxes.
static uint32_t keep_constants(Boxes *boxes, GHashTable *indices,
                               const BytecodeInstruction *instruction, const Plan *plan) {
    Value values[PLAN_TEMPORARIES] = {0};
    PLAN_EACH_ACTION (action, plan)
        if (action->kind == PLAN_CONSTANT)
            values[action->number] = constant_of(boxes->bytecode, instruction, action->node);
    if (plan->constants == 1 && values[0] < SMALL_NUMBERS)
        return (uint32_t)values[0];
    g_autoptr(GBytes) key = g_bytes_new(values, plan->constants * sizeof(Value));
    uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(indices, key));
    if (!index) {
        index = boxes->kept->len;
        g_array_append_vals(boxes->kept, values, plan->constants);
        g_hash_table_insert(indices, g_bytes_ref(key), GUINT_TO_POINTER(index));
    }
    return index;
}

static void fill_tables(Boxes *boxes, const Variants *variants, const Ownership *ownership) {
    const Bytecode *bytecode = boxes->bytecode;
    g_autoptr(GHashTable) indices =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        const Row *row = instruction->row;
        const Plan *plan = &variants->plans[row->index];
        uint32_t address = instruction->address + row->prefix_count;
        if (row->prefix)
            ENTRY(HandlerNumber, boxes, handlers, instruction->address) = row->prefix->opcode;
        ENTRY(HandlerNumber, boxes, handlers, address) =
            variants_number(variants, bytecode->isa->rows[row->index], ownership->variants[i]);
        if (plan->constants)
            ENTRY(uint32_t, boxes, notes, address) =
                keep_constants(boxes, indices, instruction, plan);
    }
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        ENTRY(uint32_t, boxes, notes, bytecode->functions[i].entry - 1) = ownership->unwritten[i];
}

Boxes *boxes_new(const Bytecode *bytecode, const Variants *variants, const Ownership *ownership,
                 GError **error) {
    g_autoptr(Boxes) boxes = g_new0(Boxes, 1);
    boxes->bytecode = bytecode;
    boxes->handlers = g_malloc0_n(bytecode->size, HEAP_STRIDE(HandlerNumber, UNIT(boxes)));
    boxes->notes = g_malloc0_n(bytecode->size, HEAP_STRIDE(uint32_t, UNIT(boxes)));
    boxes->kept = g_array_new(false, false, sizeof(Value));
    for (Value value = 0; value < SMALL_NUMBERS; value++)
        g_array_append_val(boxes->kept, value);
    fill_tables(boxes, variants, ownership);
    uint64_t count = boxes->kept->len + GUEST_STACK_SIZE / sizeof(Reference);
    uint64_t size = sizeof(Heap) + count * sizeof(Box);
    return region_map(&boxes->region, size, 0, "boxes", error) ? g_steal_pointer(&boxes) : NULL;
}

void boxes_free(Boxes *boxes) {
    if (!boxes)
        return;
    region_unmap(&boxes->region);
    g_array_unref(boxes->kept);
    g_free(boxes->handlers);
    g_free(boxes->notes);
    g_free(boxes);
}

void boxes_start(Boxes *boxes, Guest *guest) {
    Heap *heap = guest->heap = (Heap *)boxes->region.start;
    uintptr_t code = (uintptr_t)boxes->bytecode->bytes;
    *heap = (Heap){
        .empty = {.references = EMPTY_REFERENCES, .tag = TAG_EMPTY},
        .unused = heap->boxes + boxes->kept->len,
        .cleared = (Reference *)guest->stack,
        .handlers = (uintptr_t)boxes->handlers - code * HEAP_STRIDE(HandlerNumber, UNIT(boxes)),
        .notes = (uintptr_t)boxes->notes - code * HEAP_STRIDE(uint32_t, UNIT(boxes)),
        .ledger = guest->ledger,
    };
    for (uint32_t i = 0; i < boxes->kept->len; i++)
        heap->boxes[i] =
            (Box){.references = 1, .tag = TAG_NUMBER, .bits = g_array_index(boxes->kept, Value, i)};
}

static void release(uintptr_t word) {
    if (!(word & REFERENCE_IS_LOAN))
        REFERENCE_BOX(word)->references--;
}

bool boxes_audit(Boxes *boxes, const Guest *guest, GError **error) {
    const Heap *heap = guest->heap;
    const Ledger *ledger = guest->ledger;
    for (const Reference *slot = (Reference *)guest->stack; slot < (Reference *)ledger->roots_end;
         slot++)
        release(slot->word);
    release(ledger->held);
    uint64_t miscounted = 0;
    for (const Box *box = heap->boxes; box < heap->unused; box++)
        miscounted += box->references != (box < heap->boxes + boxes->kept->len);
    if (ledger->stale_uses)
        return FAIL(error, "the VM is at fault: it used a box after freeing it");
    return !miscounted || FAIL(error,
                               "the VM is at fault: it left the wrong count of references in "
                               "%" G_GUINT64_FORMAT " of its boxes",
                               miscounted);
}

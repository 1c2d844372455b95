#include "compiler/back/backend.h"

#include "compiler/back/pool.h"
#include "compiler/back/select.h"

#include <string.h>

static void encode_table(const Routine *routine, const Block *block, uint32_t address,
                         uint8_t *bytes) {
    UNALIGNED(uint32_t, , bytes) = block->case_count - 1;
    for (size_t i = 0; i < block->case_count; i++)
        UNALIGNED(uint32_t, , bytes + (i + 1) * sizeof(uint32_t)) =
            routine->blocks[block->cases[i]]->address - address;
}

static void encode_pool(const Draft *draft, const Routine *owner, const Pool *pool,
                        uint8_t *bytes) {
    for (guint i = 0; i < pool->entries->len; i++) {
        const PoolEntry *entry = &g_array_index(pool->entries, PoolEntry, i);
        uint8_t *at = bytes + pool_entry_offset(draft->target->isa, owner->address, entry->kind,
                                                entry->index);
        if (entry->kind == FIELD_POOL64)
            UNALIGNED(Value, , at) = entry->value;
        else
            UNALIGNED(uint32_t, , at) =
                entry->kind == FIELD_CALLEE
                    ? draft->routines[entry->value]->address - owner->address
                    : (uint32_t)entry->value;
    }
}

static void encode_instruction(const Target *target, Instruction *instruction, uint8_t *bytes) {
    const Field *fields = instruction->row->fields;
    for (unsigned i = 0; target->pool && i < instruction->row->field_count; i++)
        if (field_is_pooled(&fields[i]))
            instruction->operands[i] =
                pool_index(target->pool, fields[i].kind, instruction->operands[i]);
    instruction_encode(target->isa, instruction, bytes);
}

static void encode_routine(const Draft *draft, const Routine *routine, Bytecode *bytecode,
                           GArray *notes) {
    FunctionHeader header = {routine->place_count, routine->parameter_count, routine->has_result};
    uint32_t address = routine->address;
    memcpy(bytecode->bytes + (size_t)address * isa_unit_bytes(bytecode->isa) - sizeof header,
           &header, sizeof header);
    const Pool *pool = pool_before(draft, routine);
    if (pool)
        encode_pool(draft, routine, pool, bytecode->bytes);
    bytecode->functions[routine->id] = (BytecodeFunction){
        .name = g_strdup(routine->name), .entry = address, .pool_entries = pool ? pool->size : 0};
    Sequence sequence;
    EACH_BLOCK (block, routine) {
        address = block->address;
        EACH_INSTRUCTION (instruction, block) {
            relax_expand(draft, routine, instruction, address, &sequence);
            for (Instruction *item = sequence.items; item < sequence.items + sequence.count;
                 item++) {
                BytecodeNote note = {item->position, item->row->replaces ? item->saves : 0};
                for (const Origin *other = instruction->origins; other; other = other->next)
                    g_array_append_vals(bytecode->shared,
                                        &(SharedWork){notes->len, other->position}, 1);
                g_array_append_val(notes, note);
                encode_instruction(routine->target, item,
                                   bytecode->bytes +
                                       (size_t)address * isa_unit_bytes(bytecode->isa));
                address += item->row->units;
            }
        }
        if (block->cases)
            encode_table(routine, block, address,
                         bytecode->bytes + (size_t)address * isa_unit_bytes(bytecode->isa));
    }
}

Bytecode *draft_assemble(const Draft *draft, GError **error) {
    const Isa *isa = draft->target->isa;
    g_autoptr(Bytecode) bytecode = g_new(Bytecode, 1);
    *bytecode = (Bytecode){.isa = isa,
                           .size = draft->units * isa_unit_bytes(isa),
                           .main = draft->main,
                           .function_count = draft->routine_count,
                           .callable_count = draft->callable_count,
                           .signature_count = draft->signature_count};
    bytecode->callables =
        g_memdup2(draft->callables, draft->callable_count * sizeof(BytecodeCallable));
    bytecode->signatures =
        g_memdup2(draft->signatures, draft->signature_count * sizeof(BytecodeSignature));
    bytecode->bytes = g_malloc0(bytecode->size + CODE_PADDING);
    bytecode->functions = g_new0(BytecodeFunction, bytecode->function_count);
    bytecode->shared = g_array_new(false, false, sizeof(SharedWork));
    g_autoptr(GArray) notes = g_array_new(false, false, sizeof(BytecodeNote));
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        encode_routine(draft, draft->routines[i], bytecode, notes);
    if (!bytecode_verify(bytecode, error))
        return NULL;
    bytecode_annotate(bytecode, &g_array_index(notes, BytecodeNote, 0));
    return g_steal_pointer(&bytecode);
}

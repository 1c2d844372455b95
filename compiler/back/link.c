#include "compiler/back/naive.h"
#include "compiler/back/passes.h"

// For each block, the first with code that control reaches from it. An endless loop of empty
// blocks keeps one of them.
static Block **resolve_blocks(const Routine *routine) {
    Block **resolved = g_new0(Block *, routine->block_count);
    g_autofree uint32_t *visited = g_new0(uint32_t, routine->block_count);
    for (uint32_t b = 0; b < routine->block_count; b++) {
        Block *end = routine->blocks[b];
        while (end->count == 0 && !resolved[end->id] && visited[end->id] != b + 1) {
            visited[end->id] = b + 1;
            end = end->next;
        }
        end = resolved[end->id] ? resolved[end->id] : end;
        resolved[end->id] = end;
        for (Block *block = routine->blocks[b]; !resolved[block->id]; block = block->next)
            resolved[block->id] = end;
    }
    return resolved;
}

static void retarget(Block *block, Block **resolved) {
    for (uint32_t i = 0; i < block->case_count; i++)
        block->cases[i] = resolved[block->cases[i]]->id;
    EACH_INSTRUCTION (instruction, block) {
        const Effect *effect = &instruction->row->effect;
        if (effect->target != EFFECT_NO_FIELD && effect->control != CONTROL_CALL)
            instruction->operands[effect->target] =
                resolved[instruction->operands[effect->target]]->id;
    }
}

static void add_jump(const Routine *routine, Block *block, const Block *to) {
    Instruction jump = naive_jump(to->id);
    jump.position = block->count ? block->code[block->count - 1].position : 0;
    jump.depth = routine->place_count + block->carried_out;
    block_append(block, jump);
}

void link_blocks(Routine *routine) {
    g_autofree Block **resolved = resolve_blocks(routine);
    const Block *following = NULL;
    for (uint32_t b = routine->block_count; b-- > 0;) {
        Block *block = routine->blocks[b];
        if (b > 0 && resolved[b] != block)
            continue;
        retarget(block, resolved);
        if (block->next && resolved[block->next->id] != following)
            add_jump(routine, block, resolved[block->next->id]);
        following = block;
    }
}

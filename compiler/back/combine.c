
#include "compiler/back/combine.h"

#include "compiler/back/adapt.h"
#include "compiler/back/compose.h"
#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"
#include "compiler/back/scratch.h"
#include "compiler/back/select.h"

// Naive stack code spells out each operand, so one row can stand for many instructions.
enum { LONGEST_WINDOW = 8 };

typedef enum { COMBINE_VARIABLES, COMBINE_SLOTS, COMBINE_FUSED } CombineStage;

typedef enum { TILE_AS_IS, TILE_NOTHING, TILE_ROW, TILE_ADAPTED, TILE_LITERAL } TileKind;

// The start of the cheapest cover from some instruction to the end of its block.
typedef struct {
    uint64_t cost;
    unsigned length;
    TileKind kind;
    union {
        Instruction instruction;
        Binding binding;
    };
} Tile;

typedef struct {
    Routine *routine;
    const Target *target;
    CombineStage stage;
    const Block *block;
    Block *out;
    Instruction *code;
    uint32_t count;
    const Lifetime *lifetimes;
    Tile *tiles;
} Combiner;

static Window window_at(const Combiner *combiner, uint32_t start, unsigned length) {
    uint32_t written[ACCESS_LIMIT];
    bool has_fresh =
        start > 0 && instruction_writes(&combiner->code[start - 1], PLACE_PINNED, written);
    return (Window){&combiner->code[start], &combiner->lifetimes[start], length,
                    has_fresh ? written[0] : PLACE_NONE, !combiner->block || combiner->block->loop};
}

static bool only_moves(const Effect *effect) {
    for (unsigned i = 0; i < effect->write_count; i++)
        if (effect->nodes[effect->writes[i].node].kind == NODE_OPERATION)
            return false;
    return effect->control == CONTROL_NEXT && effect->ordered_count == 0;
}

// The allocator needs to see moves and calls as they are.
static unsigned price_on_variables(const Combiner *combiner, const Effect *effect, uint32_t start,
                                   Tile *tile) {
    if (only_moves(effect) || effect->control == CONTROL_CALL ||
        control_is_coroutine(effect->control))
        return COST_IMPOSSIBLE;
    Window window = window_at(combiner, start, tile->length);
    tile->kind = TILE_ADAPTED;
    return adapt_choose(combiner->target, effect, &window, &tile->binding);
}

static unsigned price_on_slots(const Combiner *combiner, const Effect *effect, uint32_t start,
                               Tile *tile) {
    if (only_moves(effect) && effect->write_count == 0 && effect->growth == 0) {
        tile->kind = TILE_NOTHING;
        return 0;
    }
    const Instruction *last = &combiner->code[start + tile->length - 1];
    Setting setting = {combiner->code[start].depth, combiner->routine->place_count,
                       instruction_direction(last, combiner->routine, combiner->block),
                       .unsettled = true};
    tile->kind = TILE_ROW;
    tile->instruction = *last;
    return select_exact(combiner->target, effect, setting, &tile->instruction)
               ? instruction_cost(&tile->instruction)
               : COST_IMPOSSIBLE;
}

// A row that also writes a value which turns out dead is as good as one that does not.
bool combine_fused(const Target *target, Composer *composer, const Instruction *parts,
                   unsigned count, uint32_t last, Instruction *fused) {
    unsigned steps = 0, units = 0;
    for (unsigned i = 0; i < count; i++) {
        steps += parts[i].steps + parts[i].saves;
        units += parts[i].units;
    }
    *fused = parts[count - 1];
    Setting setting = {composer->depth, composer->stack_base, fused->reach, .allow_fused = true};
    const Effect *effect = composer_effect(composer, last);
    unsigned needed_writes = effect ? effect->write_count : 0;
    if (!effect || !select_exact(target, effect, setting, fused)) {
        effect = composer_effect(composer, 0);
        if (!effect || effect->write_count == needed_writes ||
            !select_exact(target, effect, setting, fused))
            return false;
    }
    fused->saves = steps > fused->steps ? steps - fused->steps : 0;
    return fused->units <= units;
}

static unsigned price(const Combiner *combiner, Composer *composer, uint32_t start, Tile *tile) {
    uint32_t last = start + tile->length - 1;
    if (combiner->stage == COMBINE_FUSED) {
        tile->kind = TILE_ROW;
        bool can_gain = tile->length > 1 || combiner->code[start].steps > 1;
        return can_gain && combine_fused(combiner->target, composer, &combiner->code[start],
                                         tile->length, last, &tile->instruction)
                   ? instruction_cost(&tile->instruction)
                   : COST_IMPOSSIBLE;
    }
    const Effect *effect = composer_effect(composer, last);
    return !effect ? COST_IMPOSSIBLE
                   : (combiner->stage == COMBINE_SLOTS ? price_on_slots : price_on_variables)(
                         combiner, effect, start, tile);
}

// What to do with an instruction that no row matches.
static void start_with_fallback(const Combiner *combiner, uint32_t start) {
    const Instruction *instruction = &combiner->code[start];
    Tile *tile = &combiner->tiles[start];
    unsigned cost = instruction_cost(instruction);
    tile->kind = TILE_AS_IS;
    tile->length = 1;
    if (combiner->stage == COMBINE_SLOTS && naive_is_constant(instruction)) {
        LiteralSize size = literal_size(combiner->target, instruction->operands[NAIVE_FIRST]);
        tile->kind = TILE_LITERAL;
        cost = size.steps * COST_STEP + size.units + 1;
        if ((instruction->operands[NAIVE_RESULT] == PLACE_ACCUMULATOR) !=
            combiner->target->builds_in_accumulator)
            cost = COST_IMPOSSIBLE;
    } else if (instruction_is_naive(instruction) && combiner->stage != COMBINE_FUSED) {
        Control control = instruction->row->effect.control;
        bool can_wait = combiner->stage == COMBINE_VARIABLES && naive_is_move(instruction);
        can_wait |=
            control == CONTROL_JUMP || control == CONTROL_CALL || control_is_coroutine(control);
        cost = can_wait ? COST_STEP : COST_IMPOSSIBLE;
    }
    tile->cost = cost + combiner->tiles[start + 1].cost;
}

static void choose_tile(const Combiner *combiner, uint32_t start) {
    start_with_fallback(combiner, start);
    const Target *target = combiner->target;
    Composer composer;
    composer_start(&composer, combiner->code[start].depth,
                   combiner->stage == COMBINE_VARIABLES
                       ? PLACE_NONE
                       : target_stack_base(target, combiner->routine));
    bool is_last_stage = combiner->stage == COMBINE_FUSED;
    unsigned longest =
        MIN(is_last_stage ? COMBINE_FUSED_LENGTH : LONGEST_WINDOW, combiner->count - start);
    unsigned operations = 0;
    for (unsigned length = 1; length <= longest; length++) {
        uint32_t last = start + length - 1;
        operations +=
            naive_op(&combiner->code[last]) != OP_COUNT || combiner->code[last].row->units > 0;
        if ((!is_last_stage && operations > target->most_operations + 1) ||
            !composer_add(&composer, &combiner->code[last], &combiner->lifetimes[last]))
            return;
        Tile tile;
        tile.length = length;
        unsigned cost = price(combiner, &composer, start, &tile);
        tile.cost = cost + combiner->tiles[last + 1].cost;
        if (cost < COST_IMPOSSIBLE && tile.cost <= combiner->tiles[start].cost)
            combiner->tiles[start] = tile;
    }
}

static void choose_tiles(const Combiner *combiner) {
    combiner->tiles[combiner->count].cost = 0;
    for (uint32_t start = combiner->count; start-- > 0;)
        choose_tile(combiner, start);
}

static void emit_literal(const Combiner *combiner, const Instruction *move) {
    Sequence sequence;
    sequence.count = 0;
    literal_build(combiner->target, move->operands[NAIVE_FIRST], move->operands[NAIVE_RESULT],
                  &sequence);
    for (unsigned i = 0; i < sequence.count; i++) {
        sequence.items[i].position = move->position;
        block_append(combiner->out, sequence.items[i]);
    }
}

static void emit_tile(const Combiner *combiner, uint32_t start) {
    Tile *tile = &combiner->tiles[start];
    const Instruction *first = &combiner->code[start];
    switch (tile->kind) {
    case TILE_NOTHING: break;
    case TILE_AS_IS: block_append(combiner->out, *first); break;
    case TILE_LITERAL: emit_literal(combiner, first); break;
    case TILE_ROW:
        instruction_set_origins(&tile->instruction, first, tile->length, combiner->routine->arena);
        block_append(combiner->out, tile->instruction);
        break;
    case TILE_ADAPTED: {
        Window window = window_at(combiner, start, tile->length);
        adapt_emit(combiner->routine, combiner->out, &tile->binding, &window);
        break;
    }
    }
}

unsigned combine_price(const Target *target, Instruction *code, unsigned count) {
    Lifetime lifetimes[COMBINE_PRICED_LENGTH];
    Tile tiles[COMBINE_PRICED_LENGTH + 1];
    for (unsigned i = 0; i < count; i++)
        lifetimes[i] = (Lifetime){.until[NAIVE_RESULT] = i + 1, .readers = 1};
    Combiner combiner = {NULL, target, COMBINE_VARIABLES, NULL, NULL,
                         code, count,  lifetimes,         tiles};
    choose_tiles(&combiner);
    return (unsigned)MIN(tiles[0].cost, COST_IMPOSSIBLE);
}

static void combine(Routine *routine, CombineStage stage) {
    g_autoptr(Liveness) liveness = liveness_new(routine);
    uint32_t longest = 0;
    EACH_BLOCK (block, routine)
        longest = MAX(longest, block->count);
    g_autofree Lifetime *lifetimes = g_new(Lifetime, longest);
    g_autofree Tile *tiles = g_new(Tile, longest + 1);
    Block made = {0};
    EACH_BLOCK (block, routine) {
        uint32_t count = block->count;
        if (count == 0)
            continue;
        liveness_scan_into(liveness, block, lifetimes);
        Combiner combiner = {routine,     routine->target, stage,     block, &made,
                             block->code, count,           lifetimes, tiles};
        choose_tiles(&combiner);
        for (uint32_t start = 0; start < count; start += tiles[start].length)
            emit_tile(&combiner, start);
        scratch_move_to(&made, block);
    }
    g_free(made.code);
}

void select_rows(Routine *routine) {
    combine(routine, COMBINE_VARIABLES);
}

void combine_on_slots(Routine *routine) {
    combine(routine, COMBINE_SLOTS);
}

void fuse(Routine *routine) {
    combine(routine, COMBINE_FUSED);
    routine->is_fused = true;
}

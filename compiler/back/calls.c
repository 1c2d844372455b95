#include "compiler/back/allocate.h"

#include "compiler/back/moves.h"
#include "compiler/back/naive.h"

GArray *calls_find(const Liveness *liveness) {
    GArray *sites = g_array_new(false, false, sizeof(CallSite));
    EACH_BLOCK (block, liveness->routine) {
        for (uint32_t i = 0; i < block->count; i++) {
            CallSite site = {.instruction = &block->code[i],
                             .point = liveness_point(liveness, block, i)};
            if (naive_is_open_call(site.instruction))
                g_array_append_val(sites, site);
        }
    }
    return sites;
}

static guint first_call_from(const GArray *sites, uint32_t point) {
    return FIRST_INDEX(i, sites->len, g_array_index(sites, CallSite, i).point >= point);
}

static bool is_inside(const GArray *sites, guint index, Range range) {
    return index < sites->len && g_array_index(sites, CallSite, index).point + 1 < range.end;
}

// A variable that is both an argument and the result has one range through the call, but its
// value does not outlive it.
static bool outlives(const CallSite *site, uint32_t variable) {
    return !site->instruction->row->fields[NAIVE_FIRST].written ||
           site->instruction->operands[NAIVE_FIRST] != variable;
}

bool calls_crossed_by(const GArray *sites, const Ranges *ranges) {
    for (uint32_t i = 0; i < ranges->count; i++)
        if (is_inside(sites, first_call_from(sites, ranges->items[i].start), ranges->items[i]))
            return true;
    return false;
}

void calls_measure(GArray *sites, const Palette *palette) {
    const Routine *routine = palette->liveness->routine;
    for (guint i = 0; i < sites->len; i++) {
        g_array_index(sites, CallSite, i).base = routine_pinned_end(routine);
        g_array_index(sites, CallSite, i).kept = 0;
    }
    for (uint32_t variable = 0; sites->len && variable < routine->place_count; variable++) {
        const Ranges *ranges = &palette->liveness->ranges[variable];
        uint32_t slot = palette->colours[variable] == PLACE_NONE ? palette->colour_count
                                                                 : palette->colours[variable];
        for (const Range *range = ranges->items; range < ranges->items + ranges->count; range++)
            for (guint i = first_call_from(sites, range->start); is_inside(sites, i, *range); i++) {
                CallSite *site = &g_array_index(sites, CallSite, i);
                if (!outlives(site, variable))
                    continue;
                site->base = MAX(site->base, slot + 1);
                site->kept |= slot < 64 ? (uint64_t)1 << slot : 0;
            }
    }
}

static unsigned count_in_place(const Instruction *call, uint32_t base) {
    unsigned count = call->row->fields[NAIVE_FIRST].written && call->operands[NAIVE_FIRST] == base;
    for (unsigned i = 0; i < call->argument_count; i++)
        count += !call->arguments[i].constant && call->arguments[i].value == base + i;
    return count;
}

// A higher base is as good, and may find the arguments already in place.
static uint32_t choose_base(const Instruction *call, uint32_t lowest) {
    uint32_t best = lowest;
    for (unsigned i = 0; i < call->argument_count; i++) {
        Operand argument = call->arguments[i];
        if (!argument.constant && argument.value >= lowest + i &&
            count_in_place(call, argument.value - i) > count_in_place(call, best))
            best = argument.value - i;
    }
    return best;
}

typedef struct {
    const Routine *routine;
    uint32_t registers;
    uint32_t variables_end; // the first slot that no variable has
    uint32_t frame_end;
} Frame;

// Nothing may write a coroutine's slot, even to put it back.
static void emit_moves(Frame *frame, Block *block, const Move *moves, unsigned count,
                       MoveSetting setting) {
    uint32_t pinned_end = routine_pinned_end(frame->routine);
    for (uint32_t slot = frame->routine->parameter_count; slot < MIN(pinned_end, 64); slot++)
        setting.kept |= (uint64_t)1 << slot;
    setting.lender = pinned_end;
    setting.registers = frame->registers;
    setting.spare = MAX(setting.spare, frame->variables_end);
    unsigned spares_used = moves_emit(block, moves, count, &setting);
    frame->frame_end = MAX(frame->frame_end, setting.spare + spares_used);
}

static void place_call(Frame *frame, Block *block, const Instruction *call, const CallSite *site) {
    uint32_t base = choose_base(call, site->base);
    MoveSetting setting = {.kept = site->kept,
                           .spare = base + MAX(call->argument_count, 1U),
                           .position = call->position};
    Move moves[ACCESS_LIMIT];
    for (unsigned i = 0; i < call->argument_count; i++)
        moves[i] = (Move){base + i, call->arguments[i]};
    emit_moves(frame, block, moves, call->argument_count, setting);

    bool has_index = effect_calls_table(&call->row->effect);
    uint32_t callee = call->operands[NAIVE_RESULT], arguments = call->argument_count - has_index;
    Instruction placed = has_index ? naive_placed_table_call(callee, base, base + arguments)
                                   : naive_placed_call(callee, base);
    placed.argument_count = arguments;
    placed.position = call->position;
    block_append(block, placed);
    if (call->row->fields[NAIVE_FIRST].written)
        emit_moves(frame, block, &(Move){call->operands[NAIVE_FIRST], operand_place(base)}, 1,
                   setting);
}

void calls_place(Routine *routine, const GArray *sites, const Palette *palette,
                 uint32_t registers) {
    uint32_t parameters = routine->parameter_count;
    Move arrivals[ACCESS_LIMIT];
    unsigned arrival_count = 0;
    for (uint32_t i = 0; i < parameters; i++)
        if (liveness_enters(palette->liveness, routine->parameters[i], routine->blocks[0]))
            arrivals[arrival_count++] =
                (Move){palette->colours[routine->parameters[i]], operand_place(i)};
    uint32_t end = MAX(palette_extent(palette), parameters + routine->pinned_slots);
    Frame frame = {routine, registers, end, end};
    routine_rename(routine, palette->colours);

    const CallSite *site = (const CallSite *)sites->data;
    for (uint32_t b = 0; b < routine->block_count && (b == 0 || sites->len); b++) {
        Block *block = routine->blocks[b];
        uint32_t count;
        g_autofree Instruction *code = block_take_code(block, &count);
        if (b == 0)
            emit_moves(&frame, block, arrivals, arrival_count,
                       (MoveSetting){.position = count ? code[0].position : 0});
        for (uint32_t i = 0; i < count; i++)
            if (naive_is_open_call(&code[i]))
                place_call(&frame, block, &code[i], site++);
            else
                block_append(block, code[i]);
    }
    routine->place_count = frame.frame_end;
}

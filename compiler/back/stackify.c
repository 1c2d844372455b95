// Three-address code becomes stack code a block at a time. What is decided here is which values
// stay on the operand stack from one block to the next.
//
// Both ways out of a branch get the same stack, and all ways into a block must agree. So the ends
// of blocks fall into bundles, as in LLVM's spill placement, and a bundle carries one variable or
// none. A choice is tried by making the code of the blocks around it, and kept if that takes fewer
// steps.
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"
#include "compiler/back/scratch.h"
#include "compiler/back/stack_block.h"

// A bundle with more around it than this is not worth the trials.
enum { CANDIDATES = 2, MOST_BLOCKS = 16, MOST_INSTRUCTIONS = 96 };

typedef struct {
    uint32_t variable;
    float frequency; // of the hottest block that ends in it
    uint32_t instructions, block_count;
    const Block **blocks; // room for MOST_BLOCKS, once it has any
} Bundle;

// What the search found for a block with these variables at its ends. Trials come back to them.
typedef struct Plan {
    Carried carried;
    unsigned steps;
    StackChoice *choices;
    struct Plan *next;
} Plan;

typedef struct {
    Routine *routine;
    StackContext *context;
    uint32_t *ends;  // disjoint sets, in which 2b is the start of block b and 2b + 1 its end
    Bundle *bundles; // by the leader of each set
    Plan **plans;    // a list for each block
} Carrier;

static uint32_t leader_at(const Carrier *carrier, const Block *block, bool at_end) {
    return names_leader(carrier->ends, 2 * block->id + at_end);
}

static Bundle *bundle_at(const Carrier *carrier, const Block *block, bool at_end) {
    return &carrier->bundles[leader_at(carrier, block, at_end)];
}

static Carried carried_by(const Carrier *carrier, const Block *block) {
    return (Carried){bundle_at(carrier, block, false)->variable,
                     bundle_at(carrier, block, true)->variable};
}

// Gives its steps, and appends its code to `out` unless that is NULL.
static unsigned make_code(const Carrier *carrier, const Block *block, Block *out) {
    Carried carried = carried_by(carrier, block);
    if (block->count == 0 && carried.in == carried.out)
        return 0;
    Plan *plan = carrier->plans[block->id];
    while (plan && (plan->carried.in != carried.in || plan->carried.out != carried.out))
        plan = plan->next;
    if (plan && !out)
        return plan->steps;
    const Target *target = carrier->context->target;
    g_auto(StackGraph) graph = stack_graph_of(carrier->context, block, carried);
    if (!plan) {
        Arena *arena = carrier->context->liveness->arena;
        plan = ARENA_NEW(arena, Plan, 1);
        *plan = (Plan){carried, 0, ARENA_NEW(arena, StackChoice, graph.count),
                       carrier->plans[block->id]};
        carrier->plans[block->id] = plan;
        stack_search(target, &graph, plan->choices);
    }
    return plan->steps = stack_emit(target, &graph, plan->choices, out);
}

// An empty block that control falls into is a free place to push, store or drop a value on the way
// to a join. Elsewhere code would cost it a jump, or could as well go in the next block.
static bool stays_empty(const Block *block) {
    return block->count == 0 && block->id > 0 && block->successor_count == 1 &&
           (block->successors[0]->predecessor_count == 1 || block->predecessor_count != 1 ||
            block->predecessors[0]->next != block);
}

static void add_to_bundle(const Carrier *carrier, Bundle *bundle, const Block *block) {
    if (!bundle->blocks)
        bundle->blocks = ARENA_NEW(carrier->context->liveness->arena, const Block *, MOST_BLOCKS);
    if (bundle->block_count < MOST_BLOCKS)
        bundle->blocks[bundle->block_count] = block;
    bundle->block_count++;
    bundle->instructions += block->count;
}

static void find_bundles(const Carrier *carrier) {
    const Routine *routine = carrier->routine;
    for (uint32_t i = 0; i < 2 * routine->block_count; i++)
        carrier->bundles[i].variable = PLACE_NONE;
    EACH_BLOCK (block, routine) {
        for (uint32_t i = 0; i < block->successor_count; i++)
            carrier->ends[leader_at(carrier, block->successors[i], false)] =
                leader_at(carrier, block, true);
        if (stays_empty(block))
            carrier->ends[leader_at(carrier, block, false)] = leader_at(carrier, block, true);
    }
    EACH_BLOCK (block, routine) {
        Bundle *start = bundle_at(carrier, block, false), *end = bundle_at(carrier, block, true);
        if (stays_empty(block))
            continue;
        end->frequency = MAX(end->frequency, block->frequency);
        add_to_bundle(carrier, start, block);
        if (end != start)
            add_to_bundle(carrier, end, block);
    }
}

static bool is_read_after(const Carrier *carrier, const Bundle *bundle, uint32_t variable) {
    uint32_t places[ACCESS_LIMIT], limit = carrier->routine->place_count;
    for (uint32_t b = 0; b < bundle->block_count; b++) {
        const Block *block = bundle->blocks[b];
        for (uint32_t i = 0; bundle_at(carrier, block, false) == bundle && i < block->count; i++)
            for (unsigned k = instruction_reads(&block->code[i], limit, places); k-- > 0;)
                if (places[k] == variable)
                    return true;
    }
    return false;
}

// The last variables that the hottest block before the bundle sets, and that one after it reads.
static unsigned find_candidates(const Carrier *carrier, const Bundle *bundle, uint32_t *found) {
    const Block *const *hottest = bundle->blocks;
    while (bundle_at(carrier, *hottest, true) != bundle ||
           (*hottest)->frequency < bundle->frequency)
        hottest++;
    unsigned count = 0;
    uint32_t written[ACCESS_LIMIT];
    for (uint32_t i = (*hottest)->count; i-- > 0 && count < CANDIDATES;)
        if (instruction_writes(&(*hottest)->code[i], carrier->routine->place_count, written) &&
            (count == 0 || found[count - 1] != written[0]) &&
            liveness_leaves(carrier->context->liveness, written[0], *hottest) &&
            is_read_after(carrier, bundle, written[0]))
            found[count++] = written[0];
    return count;
}

static float cost_around(const Carrier *carrier, const Bundle *bundle) {
    float cost = 0;
    for (uint32_t b = 0; b < bundle->block_count; b++)
        cost += bundle->blocks[b]->frequency * (float)make_code(carrier, bundle->blocks[b], NULL);
    return cost;
}

static void choose_variable(const Carrier *carrier, Bundle *bundle) {
    uint32_t candidates[CANDIDATES], best = PLACE_NONE;
    unsigned count = find_candidates(carrier, bundle, candidates);
    // Frequencies are guesses, so the gain must be a clear one.
    float least = count ? cost_around(carrier, bundle) - bundle->frequency / 4 : 0;
    for (unsigned i = 0; i < count; i++) {
        bundle->variable = candidates[i];
        float cost = cost_around(carrier, bundle);
        best = cost < least ? candidates[i] : best;
        least = MIN(cost, least);
    }
    bundle->variable = best;
}

static int hottest_first(const void *a, const void *b) {
    const Bundle *left = *(Bundle *const *)a, *right = *(Bundle *const *)b;
    return (left->frequency < right->frequency) - (left->frequency > right->frequency);
}

static void choose_variables(const Carrier *carrier) {
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    const Bundle *entry = bundle_at(carrier, carrier->routine->blocks[0], false);
    for (Bundle *bundle = carrier->bundles;
         bundle < carrier->bundles + (size_t)2 * carrier->routine->block_count; bundle++)
        if (bundle != entry && bundle->frequency > 0 && bundle->block_count <= MOST_BLOCKS &&
            bundle->instructions <= MOST_INSTRUCTIONS)
            g_ptr_array_add(open, bundle);
    g_ptr_array_sort(open, hottest_first);
    for (guint i = 0; i < open->len; i++)
        choose_variable(carrier, open->pdata[i]);
}

void stackify(Routine *routine) {
    g_autoptr(Liveness) liveness = liveness_new(routine);
    g_autofree Bundle *bundles = g_new0(Bundle, (size_t)2 * routine->block_count);
    g_autofree uint32_t *ends = names_new(2 * routine->block_count);
    Carrier carrier = {routine, stack_context_new(liveness), ends, bundles,
                       ARENA_NEW(liveness->arena, Plan *, routine->block_count)};
    find_bundles(&carrier);
    choose_variables(&carrier);
    Block made = {0};
    EACH_BLOCK (block, routine) {
        make_code(&carrier, block, &made);
        scratch_move_to(&made, block);
        block->carried_out = carried_by(&carrier, block).out != PLACE_NONE;
    }
    g_free(made.code);
}

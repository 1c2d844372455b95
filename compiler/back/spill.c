#include "compiler/back/allocate.h"

#include "compiler/back/naive.h"

enum { CLUSTER_GAP = 6 };

// The references to one spilled variable that are being gathered into a piece.
typedef struct {
    const Block *block; // NULL if there are none
    uint32_t last;
    uint32_t index; // among the block's clusters
} OpenCluster;

typedef struct {
    uint32_t home, piece;
    uint32_t first, last, last_write; // PLACE_NONE if it is never written
    bool starts_with_read, needs_register;
    bool is_final;   // the block has no later one of its home
    bool is_awaited; // what it leaves in its home is read
} Cluster;

typedef struct {
    Routine *routine;
    GArray *states;
    uint32_t count; // of the variables that there were before
    uint32_t *names;
} Spiller;

static SpillState *state_of(const Spiller *spiller, uint32_t variable) {
    return &g_array_index(spiller->states, SpillState, variable);
}

static bool is_spilled(const Spiller *spiller, uint32_t place) {
    return place < spiller->count && state_of(spiller, place)->is_spilled;
}

// A constant is set afresh rather than kept in a slot.
static Operand source_of(const Spiller *spiller, uint32_t home) {
    gpointer value;
    GHashTable *constants = spiller->routine->constants;
    return constants &&
                   g_hash_table_lookup_extended(constants, GUINT_TO_POINTER(home), NULL, &value)
               ? operand_constant(GPOINTER_TO_SIZE(value))
               : operand_place(home);
}

static uint32_t new_piece(const Spiller *spiller, uint32_t home, Grain grain) {
    SpillState state = {home, grain, false};
    g_array_append_val(spiller->states, state);
    return routine_new_place(spiller->routine);
}

// Drops each setting of a spilled constant, and gives moves and calls the constant itself.
static void rematerialise(const Spiller *spiller, Block *block) {
    uint32_t kept = 0;
    EACH_INSTRUCTION (original, block) {
        Instruction instruction = *original;
        uint32_t result = instruction.operands[NAIVE_RESULT],
                 first = instruction.operands[NAIVE_FIRST];
        if (naive_is_constant(&instruction) && is_spilled(spiller, result) &&
            source_of(spiller, result).constant)
            continue;
        if (naive_is_copy(&instruction) && is_spilled(spiller, first) && result < spiller->count) {
            instruction = naive_move(result, source_of(spiller, first));
            instruction.position = original->position;
        }
        for (unsigned k = 0; k < instruction.argument_count; k++)
            if (!instruction.arguments[k].constant &&
                is_spilled(spiller, instruction.arguments[k].value))
                instruction.arguments[k] = source_of(spiller, instruction.arguments[k].value);
        block->code[kept++] = instruction;
    }
    block->count = kept;
}

// A piece that failed gives its references back to its home.
static void retire(Spiller *spiller, const GArray *failed) {
    bool has_constant = false;
    for (guint i = 0; i < failed->len; i++) {
        uint32_t variable = g_array_index(failed, uint32_t, i);
        const SpillState *state = state_of(spiller, variable);
        uint32_t home = state->grain == GRAIN_WHOLE ? variable : state->home;
        g_assert(state->grain < GRAIN_INSTRUCTION);
        Grain finer = MAX(state_of(spiller, home)->grain, state->grain + 1);
        *state_of(spiller, home) = (SpillState){home, finer, true};
        spiller->names[variable] = home;
        has_constant |= source_of(spiller, home).constant;
    }
    routine_rename(spiller->routine, spiller->names);
    for (guint i = 0; i < failed->len; i++)
        spiller->names[g_array_index(failed, uint32_t, i)] = g_array_index(failed, uint32_t, i);
    for (uint32_t b = 0; has_constant && b < spiller->routine->block_count; b++)
        rematerialise(spiller, spiller->routine->blocks[b]);
}

// Renames the loop's references, and lists the variables that it splits.
static void gather_loop(Spiller *spiller, const GPtrArray *blocks, GArray *homes,
                        bool *is_written) {
    uint32_t places[2 * ACCESS_LIMIT];
    for (guint b = 0; b < blocks->len; b++) {
        Block *block = blocks->pdata[b];
        EACH_INSTRUCTION (instruction, block) {
            unsigned reads = instruction_reads(instruction, spiller->count, places);
            unsigned count =
                reads + instruction_writes(instruction, spiller->count, places + reads);
            for (unsigned k = 0; k < count; k++) {
                uint32_t home = places[k];
                if (!is_spilled(spiller, home) || state_of(spiller, home)->grain != GRAIN_LOOP)
                    continue;
                if (spiller->names[home] == home) {
                    spiller->names[home] = new_piece(spiller, home, GRAIN_LOOP);
                    is_written[home] = false;
                    g_array_append_val(homes, home);
                }
                is_written[home] |= k >= reads;
            }
            instruction_rename(instruction, spiller->count, spiller->names);
        }
    }
}

static void store_at_exits(const Liveness *liveness, const Loop *loop, const GPtrArray *blocks,
                           uint32_t home, uint32_t piece) {
    for (guint b = 0; b < blocks->len; b++) {
        const Block *block = blocks->pdata[b];
        for (uint32_t i = 0; i < block->successor_count; i++)
            if (block->successors[i]->loop != loop &&
                liveness_enters(liveness, home, block->successors[i]))
                block_insert(block->successors[i], 0, naive_move(home, operand_place(piece)));
    }
}

static void split_loop(Spiller *spiller, const Liveness *liveness, const Loop *loop,
                       const GPtrArray *blocks, bool *is_written) {
    g_autoptr(GArray) homes = g_array_new(false, false, sizeof(uint32_t));
    gather_loop(spiller, blocks, homes, is_written);
    for (guint i = 0; i < homes->len; i++) {
        uint32_t home = g_array_index(homes, uint32_t, i), piece = spiller->names[home];
        Operand source = source_of(spiller, home);
        if (source.constant || liveness_enters(liveness, home, loop->header))
            loop_insert_before(loop, naive_move(piece, source));
        if (is_written[home])
            store_at_exits(liveness, loop, blocks, home, piece);
        spiller->names[home] = home;
    }
}

// Of the spilled variables whose next pieces are no finer than `grain`; NULL if there are none.
static Liveness *liveness_of_homes(const Spiller *spiller, Grain grain) {
    g_autofree bool *is_home = g_new0(bool, spiller->routine->place_count);
    bool has_any = false;
    for (uint32_t variable = 0; variable < spiller->count; variable++) {
        const SpillState *state = state_of(spiller, variable);
        has_any |= is_home[variable] = state->is_spilled && state->grain <= grain;
    }
    return has_any ? liveness_of_some(spiller->routine, is_home) : NULL;
}

static void split_innermost_loops(Spiller *spiller) {
    const Routine *routine = spiller->routine;
    g_autoptr(Liveness) liveness =
        routine->loop_count ? liveness_of_homes(spiller, GRAIN_LOOP) : NULL;
    if (!liveness)
        return;
    liveness_add_ranges(liveness);
    bool *is_outer = ARENA_NEW(liveness->arena, bool, routine->loop_count);
    bool *is_written = ARENA_NEW(liveness->arena, bool, spiller->count);
    g_autoptr(GPtrArray) members =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (uint32_t i = 0; i < routine->loop_count; i++) {
        g_ptr_array_add(members, g_ptr_array_new());
        if (routine->loops[i].parent)
            is_outer[routine->loops[i].parent->id] = true;
    }
    EACH_BLOCK (block, routine)
        if (block->loop && !is_outer[block->loop->id])
            g_ptr_array_add(members->pdata[block->loop->id], block);
    for (uint32_t i = 0; i < routine->loop_count; i++)
        if (!is_outer[i])
            split_loop(spiller, liveness, &routine->loops[i], members->pdata[i], is_written);
}

// For a spilled variable that the instruction reads, or else writes. A call takes operands from
// anywhere, and a move can have a slot at one end. Of a move between two slots, only the source
// needs a register.
static bool needs_register(const Spiller *spiller, const Instruction *instruction, bool reads) {
    if (!naive_is_copy(instruction))
        return !naive_is_open_call(instruction);
    uint32_t other = instruction->operands[reads ? NAIVE_RESULT : NAIVE_FIRST];
    return other == PLACE_ACCUMULATOR || (reads && is_spilled(spiller, other));
}

static void gather_clusters(const Spiller *spiller, const Liveness *liveness, const Block *block,
                            OpenCluster *open, GArray *clusters) {
    EACH_MENTION (mention, &liveness->mentions, block->id) {
        uint32_t home = mention->place, i = liveness_index(liveness, block, mention);
        bool reads = !mention_writes(mention);
        uint32_t gap = state_of(spiller, home)->grain == GRAIN_INSTRUCTION ? 0 : CLUSTER_GAP;
        if (open[home].block != block || i - open[home].last > gap) {
            Cluster cluster = {home, home, i, i, PLACE_NONE, reads, .is_final = true};
            if (open[home].block == block) {
                Cluster *before = &g_array_index(clusters, Cluster, open[home].index);
                before->is_final = false;
                before->is_awaited = reads;
            }
            open[home] = (OpenCluster){block, i, clusters->len};
            g_array_append_val(clusters, cluster);
        }
        Cluster *cluster = &g_array_index(clusters, Cluster, open[home].index);
        cluster->last = open[home].last = i;
        cluster->last_write = reads ? cluster->last_write : i;
        cluster->needs_register |= needs_register(spiller, &block->code[i], reads);
    }
}

static void split_clusters(Spiller *spiller, Block *block, GArray *clusters) {
    uint32_t count, next = 0;
    g_autofree Instruction *code = block_take_code(block, &count);
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    for (uint32_t i = 0; i < count; i++) {
        for (; next < clusters->len && g_array_index(clusters, Cluster, next).first == i; next++) {
            Cluster *cluster = &g_array_index(clusters, Cluster, next);
            if (!cluster->needs_register)
                continue;
            Grain grain = cluster->first == cluster->last ? GRAIN_INSTRUCTION : GRAIN_CLUSTER;
            cluster->piece = spiller->names[cluster->home] =
                new_piece(spiller, cluster->home, grain);
            if (cluster->starts_with_read)
                naive_append_move(block, cluster->piece, source_of(spiller, cluster->home),
                                  code[i].position);
            g_ptr_array_add(active, cluster);
        }
        instruction_rename(&code[i], spiller->count, spiller->names);
        block_append(block, code[i]);
        for (guint k = active->len; k-- > 0;) {
            const Cluster *cluster = active->pdata[k];
            if (cluster->last_write == i && (cluster->last + 1 == count || cluster->is_awaited))
                naive_append_move(block, cluster->home, operand_place(cluster->piece),
                                  code[i].position);
            if (cluster->last == i) {
                spiller->names[cluster->home] = cluster->home;
                g_ptr_array_remove_index_fast(active, k);
            }
        }
    }
}

// Gives whether any cluster needs a piece.
static bool settle_clusters(const Liveness *liveness, const Block *block, GArray *clusters) {
    bool has_piece = false;
    for (guint i = 0; i < clusters->len; i++) {
        Cluster *cluster = &g_array_index(clusters, Cluster, i);
        has_piece |= cluster->needs_register;
        if (cluster->is_final)
            cluster->is_awaited = liveness_leaves(liveness, cluster->home, block);
    }
    return has_piece;
}

// Splitting one block changes neither the mentions of another, nor what is live at its end.
static void split_blocks(Spiller *spiller) {
    g_autoptr(Liveness) liveness = liveness_of_homes(spiller, GRAIN_INSTRUCTION);
    g_autofree OpenCluster *open = g_new0(OpenCluster, spiller->count);
    g_autoptr(GArray) clusters = g_array_new(false, false, sizeof(Cluster));
    EACH_BLOCK (block, spiller->routine) {
        gather_clusters(spiller, liveness, block, open, clusters);
        if (clusters->len == 0)
            continue;
        if (settle_clusters(liveness, block, clusters))
            split_clusters(spiller, block, clusters);
        g_array_set_size(clusters, 0);
    }
}

void spill(Routine *routine, GArray *states, const GArray *failed) {
    g_autofree uint32_t *names = names_new(routine->place_count);
    Spiller spiller = {routine, states, routine->place_count, names};
    retire(&spiller, failed);
    split_innermost_loops(&spiller);
    split_blocks(&spiller);
    for (uint32_t variable = 0; variable < spiller.count; variable++) {
        SpillState *state = state_of(&spiller, variable);
        if (state->is_spilled)
            state->grain = MAX(state->grain, GRAIN_CLUSTER);
    }
}

#include "compiler/back/pool.h"

#include "compiler/back/target.h"

// A target for each pool, which differs from the draft's only in having it.
typedef struct PoolTarget {
    Target target;
    Pool pool;
} PoolTarget;

static guint hash_entry(gconstpointer entry) {
    return g_int64_hash(&((const PoolEntry *)entry)->value);
}

static gboolean are_equal(gconstpointer a, gconstpointer b) {
    const PoolEntry *left = a, *right = b;
    return left->kind == right->kind && left->value == right->value;
}

static const PoolEntry *find(const Pool *pool, FieldKind kind, Value value) {
    PoolEntry key = {.kind = kind, .value = value};
    return pool->indices ? g_hash_table_lookup(pool->indices, &key) : NULL;
}

uint32_t pool_index(const Pool *pool, FieldKind kind, Value value) {
    return find(pool, kind, value)->index;
}

// A constant that is new to the pool will come last, so it takes the widest field that there is.
bool pool_reaches(const Target *target, const Field *field, Value value) {
    const PoolEntry *entry = target->pool ? find(target->pool, field->kind, value) : NULL;
    if (entry)
        return field_holds_index(field, entry->index);
    return !target->pool || (!target->pool->is_closed &&
                             field->bits >= target->pool_bits[field->kind - FIELD_POOL32]);
}

typedef bool UseVisitor(const Field *field, Value value, float weight, void *context);

// A call's row is only chosen as it is relaxed, so every callee gets an entry if any may need one.
static bool visit_uses(const Routine *routine, UseVisitor *visit, void *context) {
    const Field callee = {.kind = FIELD_CALLEE, .bits = 32};
    bool pools_callees = routine->target->pool_bits[FIELD_CALLEE - FIELD_POOL32] > 0;
    EACH_BLOCK (block, routine)
        EACH_INSTRUCTION (instruction, block) {
            const Row *row = instruction->row;
            for (unsigned i = 0; i < row->field_count; i++) {
                bool is_callee = row->effect.control == CONTROL_CALL && i == row->effect.target;
                if ((is_callee ? pools_callees : field_is_pooled(&row->fields[i])) &&
                    !visit(is_callee ? &callee : &row->fields[i], instruction->operands[i],
                           block->frequency, context))
                    return false;
            }
        }
    return true;
}

static bool note_use(const Field *field, Value value, float weight, void *uses) {
    PoolEntry key = {field->kind, value, g_hash_table_size(uses), 0};
    PoolEntry *entry = g_hash_table_lookup(uses, &key);
    if (!entry)
        g_hash_table_add(uses, entry = g_memdup2(&key, sizeof key));
    entry->weight += weight;
    return true;
}

static bool use_fits(const Field *field, Value value, float weight G_GNUC_UNUSED, void *pool) {
    return field_holds_index(field, pool_index(pool, field->kind, value));
}

// Until it is sorted, a new entry's index is the turn in which it was first seen.
static int compare_entries(gconstpointer a, gconstpointer b, gpointer old) {
    const PoolEntry *left = a, *right = b;
    const PoolEntry *had_left = find(old, left->kind, left->value);
    const PoolEntry *had_right = find(old, right->kind, right->value);
    if (had_left || had_right)
        return !had_right || (had_left && had_left->index < had_right->index) ? -1 : 1;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

static void pool_clear(Pool *pool) {
    g_clear_pointer(&pool->indices, g_hash_table_unref);
    g_clear_pointer(&pool->entries, g_array_unref);
}

static void refill(Pool *pool, const Isa *isa, GHashTable *uses, bool close) {
    GArray *entries = g_array_new(false, false, sizeof(PoolEntry));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, uses);
    for (gpointer entry; g_hash_table_iter_next(&iterator, &entry, NULL);)
        g_array_append_vals(entries, entry, 1);
    g_array_sort_with_data(entries, compare_entries, pool);
    pool_clear(pool);
    *pool = (Pool){entries, g_hash_table_new(hash_entry, are_equal), 0, close};
    for (guint i = 0; i < entries->len; i++) {
        PoolEntry *entry = &g_array_index(entries, PoolEntry, i);
        entry->index = pool->size;
        pool->size += isa_pool_entries(isa, entry->kind);
        g_hash_table_add(pool->indices, entry);
    }
}

static const Routine *fill(PoolTarget *own, Routine *const *routines, uint32_t count, bool close) {
    g_autoptr(GHashTable) uses = g_hash_table_new_full(hash_entry, are_equal, g_free, NULL);
    for (uint32_t i = 0; i < count; i++)
        visit_uses(routines[i], note_use, uses);
    refill(&own->pool, own->target.isa, uses, close);
    const Routine *crowded = NULL;
    for (uint32_t i = count; i-- > 0;) {
        routines[i]->target = &own->target;
        crowded = visit_uses(routines[i], use_fits, &own->pool) ? crowded : routines[i];
    }
    return crowded;
}

static uint32_t pool_count(const Draft *draft) {
    return draft->target->isa->pool_scope == POOL_FUNCTION ? draft->routine_count : 1;
}

const Routine *pools_fill(Draft *draft, bool close) {
    if (!draft->target->isa->pool_scope)
        return NULL;
    uint32_t count = pool_count(draft), sharers = draft->routine_count / count;
    if (!draft->pools)
        draft->pools = ARENA_NEW(draft->arena, PoolTarget, count);
    const Routine *crowded = NULL;
    for (uint32_t i = count; i-- > 0;) {
        PoolTarget *own = &draft->pools[i];
        own->target = *draft->target;
        own->target.pool = &own->pool;
        crowded = fill(own, &draft->routines[i], sharers, close) ?: crowded;
    }
    return crowded;
}

void pools_free(Draft *draft) {
    for (uint32_t i = 0; draft->pools && i < pool_count(draft); i++)
        pool_clear(&draft->pools[i].pool);
}

const Target *pools_target(const Draft *draft, uint32_t function) {
    return draft->pools ? &draft->pools[function % pool_count(draft)].target : draft->target;
}

const Pool *pool_before(const Draft *draft, const Routine *routine) {
    bool is_owner = pool_count(draft) > 1 || routine->id == draft->main;
    return is_owner ? routine->target->pool : NULL;
}

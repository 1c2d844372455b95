// What a row does with the values in its places, for a VM in which they are more than bits. The
// generator prints a plan as a handler, and the analysis follows the same plan through a program.
#pragma once

#include "compiler/isa/isa.h"
#include "compiler/ownership/sharing.h"

typedef struct {
    enum { HOLDER_FIELD, HOLDER_DEPTH, HOLDER_TEMPORARY } kind;
    int32_t index; // a depth is one that is the same in all of the row's instructions
} Holder;

// A plan has them in this order, but that a temporary is shared after it is made.
typedef enum {
    PLAN_READ,     // `node` is the number that the holder has
    PLAN_SHARE,    // the temporary gets the value of a holder that stays
    PLAN_TAKE,     // or of one that the row pops or overwrites
    PLAN_WRAP,     // or the number `node`
    PLAN_CONSTANT, // likewise, where that is known before the program runs
    PLAN_DROP,     // the row is done with a value that it has read
    PLAN_CLEAR,    // or with whatever the holder has, which may be nothing
    PLAN_PUT,      // the holder gets the temporary's value
} PlanActionKind;

// Each way to share in a row's first few copies is a handler of its own, called a **variant**.
enum { PLAN_CHOICES = 3, PLAN_ACTIONS = 64, PLAN_TEMPORARIES = EFFECT_WRITES };

typedef struct {
    PlanActionKind kind;
    Holder holder;
    uint8_t temporary, node;
    bool is_choice;
    uint8_t number; // among the plan's choices or its constants; else its Sharing
} PlanAction;

// Fields are read and accesses happen before any reference changes, so a trap finds them all whole.
typedef struct {
    PlanAction actions[PLAN_ACTIONS];
    unsigned count, choices, constants;
    int32_t growth; // a return leaves all but its result for the frame to drop
    uint8_t result; // the temporary that it returns, or EFFECT_NONE
} Plan;

#define PLAN_EACH_ACTION(action, plan)                                                             \
    for (const PlanAction *action = (plan)->actions; action < (plan)->actions + (plan)->count;     \
         action++)

// For a row of the description. Its members and forms have the same.
void plan_row(Plan *plan, const Row *row);

// The plans of all the rows, by index, for the caller to free.
Plan *plan_rows(const Isa *isa);

Holder holder_of_field(const Row *row, unsigned index);

// Whether the node of a row stands for what a place holds.
static inline bool node_is_held(const EffectNode *node) {
    return node->kind == NODE_FIELD && !node->fixed;
}

static inline bool holder_is_depth(Holder holder, int32_t depth) {
    return holder.kind == HOLDER_DEPTH && holder.index == depth;
}

static inline unsigned plan_variants(const Plan *plan, OwnershipRules rules) {
    return 1U << plan->choices * rules;
}

// Variant 0 copies wherever there is a choice.
static inline Sharing action_sharing(const PlanAction *action, OwnershipRules rules,
                                     unsigned variant) {
    return action->is_choice ? variant >> action->number * rules & ((1U << rules) - 1)
                             : action->number;
}

// What a choice adds to the number of its variant.
static inline unsigned action_variant(const PlanAction *action, OwnershipRules rules,
                                      Sharing sharing) {
    return sharing << action->number * rules;
}

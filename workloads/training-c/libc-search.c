// Keeps keys in the tree and the hash table of <search.h>.
#include "training.h"

#include <search.h>

static int keys[700];
static char names[300][6];

static int compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void visit(const void *node, VISIT when, int depth) {
    (void)depth;
    if (when == postorder || when == leaf)
        note(**(int *const *)node);
}

int main(void) {
    void *root = NULL;
    for (int i = 0; i < COUNT_OF(keys); i++) {
        keys[i] = random_below(500);
        if (i % 3 == 2 && tfind(&keys[i], &root, compare))
            tdelete(&keys[i], &root, compare);
        else if (!tsearch(&keys[i], &root, compare))
            return 1;
    }
    twalk(root, visit);

    if (!hcreate(512))
        return 1;
    for (int i = 0; i < COUNT_OF(names); i++)
        for (int k = 0; k < 5; k++)
            names[i][k] = (char)('a' + random_below(4));
    for (int i = 0; i < 1500; i++) {
        ENTRY wanted = {names[i * 7 % COUNT_OF(names)], &keys[i % COUNT_OF(keys)]};
        const ENTRY *found = hsearch(wanted, i % 7 ? FIND : ENTER);
        note(found ? *(int *)found->data : -1);
    }
    hdestroy();
    return finish();
}

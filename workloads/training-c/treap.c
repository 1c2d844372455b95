// An ordered set as a treap of allocated nodes, with splits, merges and ranks.
#include "training.h"

typedef struct Node {
    int key, priority, size;
    struct Node *left, *right;
} Node;

static int size_of(const Node *node) {
    return node ? node->size : 0;
}

static Node *update(Node *node) {
    node->size = 1 + size_of(node->left) + size_of(node->right);
    return node;
}

static void split(Node *node, int key, Node **below, Node **rest) {
    if (!node) {
        *below = *rest = NULL;
    } else if (node->key < key) {
        split(node->right, key, &node->right, rest);
        *below = update(node);
    } else {
        split(node->left, key, below, &node->left);
        *rest = update(node);
    }
}

static Node *merge(Node *low, Node *high) {
    if (!low || !high)
        return low ? low : high;
    if (low->priority > high->priority) {
        low->right = merge(low->right, high);
        return update(low);
    }
    high->left = merge(low, high->left);
    return update(high);
}

static int rank_of(const Node *node, int key) {
    int rank = 0;
    while (node) {
        if (key > node->key)
            rank += size_of(node->left) + 1;
        node = key > node->key ? node->right : node->left;
    }
    return rank;
}

int main(void) {
    Node *root = NULL;
    for (int i = 0; i < 1200; i++) {
        int key = random_below(800) - 400;
        Node *below, *rest, *same;
        split(root, key, &below, &rest);
        split(rest, key + 1, &same, &rest);
        if (same) {
            free(same);
            same = NULL;
        } else {
            same = allocate(sizeof *same);
            *same = (Node){key, random_below(1 << 20), 1, NULL, NULL};
        }
        root = merge(merge(below, same), rest);
        note(rank_of(root, -key));
    }
    return finish();
}

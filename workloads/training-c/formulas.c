// Parses a spreadsheet's formulas into trees of tagged values, and evaluates them.
#include "training.h"

typedef enum { WHOLE, REAL, CELL, OPERATION } Kind;

typedef struct Node {
    Kind kind;
    union {
        int whole;
        double real;
        struct {
            char sign;
            struct Node *left, *right;
        };
    };
} Node;

static Node nodes[128], cells[4];
static int node_count;

static Node *add_node(Node node) {
    nodes[node_count] = node;
    return &nodes[node_count++];
}

static Node *parse(const char **text, int level);

static Node *parse_atom(const char **text) {
    char first = *(*text)++;
    if (first == '(') {
        Node *inner = parse(text, 0);
        ++*text;
        return inner;
    }
    if (first >= 'A')
        return add_node((Node){CELL, .whole = first - 'A'});
    int value = first - '0';
    while (**text >= '0' && **text <= '9')
        value = value * 10 + *(*text)++ - '0';
    return add_node((Node){WHOLE, .whole = value});
}

static int precedence(char sign) {
    switch (sign) {
    case '<': return 1;
    case '+':
    case '-': return 2;
    case '*':
    case '/': return 3;
    default: return 0;
    }
}

static Node *parse(const char **text, int level) {
    Node *left = parse_atom(text);
    while (precedence(**text) > level) {
        char sign = *(*text)++;
        Node *right = parse(text, precedence(sign));
        left = add_node((Node){OPERATION, .sign = sign, .left = left, .right = right});
    }
    return left;
}

static double as_real(const Node *value) {
    return value->kind == WHOLE ? value->whole : value->real;
}

static Node evaluate(const Node *node) {
    if (node->kind != OPERATION)
        return node->kind == CELL ? cells[node->whole] : *node;
    Node a = evaluate(node->left), b = evaluate(node->right);
    bool is_whole = a.kind == WHOLE && b.kind == WHOLE;
    switch (node->sign) {
    case '+':
        return is_whole ? (Node){WHOLE, .whole = a.whole + b.whole}
                        : (Node){REAL, .real = as_real(&a) + as_real(&b)};
    case '-':
        return is_whole ? (Node){WHOLE, .whole = a.whole - b.whole}
                        : (Node){REAL, .real = as_real(&a) - as_real(&b)};
    case '*': return (Node){REAL, .real = as_real(&a) * as_real(&b)};
    case '/': return (Node){REAL, .real = as_real(&a) / as_real(&b)};
    default: return (Node){WHOLE, .whole = as_real(&a) < as_real(&b)};
    }
}

int main(void) {
    static const char *const formulas[] = {"A+B*(C-12)/4", "(A+1)*(A+2)-(B<C)*1000+D",
                                           "100-A-B-C+(D/8<25)", "((A*3+B)*3+C)*3+D/(A+7)"};
    for (int i = 0; i < 300; i++) {
        const char *text = formulas[i % COUNT_OF(formulas)];
        node_count = 0;
        const Node *tree = parse(&text, 0);
        for (int k = 0; k < 3; k++) {
            cells[random_below(COUNT_OF(cells))] = (Node){WHOLE, .whole = (i + k) % 97};
            Node value = evaluate(tree);
            note((int)as_real(&value));
        }
    }
    return finish();
}

// A threaded language with a data stack and a return stack, run by one switch.
#include "training.h"

enum {
    LITERAL,
    ADD,
    SUBTRACT,
    MULTIPLY,
    MODULO,
    DUP,
    DROP,
    SWAP,
    OVER,
    LESS,
    IF,
    JUMP,
    CALL,
    EXIT,
    FETCH,
    STORE,
    HALT
};

typedef struct {
    const int16_t *code;
    int stack[32], returns[8], variables[4];
    int depth, calls, next;
} Machine;

static void push(Machine *machine, int value) {
    machine->stack[machine->depth++] = value;
}

static int pop(Machine *machine) {
    return machine->stack[--machine->depth];
}

static int operand(Machine *machine) {
    return machine->code[machine->next++];
}

static void run(Machine *machine) {
    for (;;) {
        int a, b;
        switch (operand(machine)) {
        case LITERAL: push(machine, operand(machine)); break;
        case ADD: b = pop(machine), a = pop(machine), push(machine, a + b); break;
        case SUBTRACT: b = pop(machine), a = pop(machine), push(machine, a - b); break;
        case MULTIPLY: b = pop(machine), a = pop(machine), push(machine, a * b); break;
        case MODULO: b = pop(machine), a = pop(machine), push(machine, b ? a % b : 0); break;
        case LESS: b = pop(machine), a = pop(machine), push(machine, a < b); break;
        case DUP: push(machine, machine->stack[machine->depth - 1]); break;
        case OVER: push(machine, machine->stack[machine->depth - 2]); break;
        case DROP: machine->depth--; break;
        case SWAP: b = pop(machine), a = pop(machine), push(machine, b), push(machine, a); break;
        case IF: a = operand(machine), machine->next = pop(machine) ? machine->next : a; break;
        case JUMP: a = operand(machine), machine->next = a; break;
        case CALL:
            a = operand(machine);
            machine->returns[machine->calls++] = machine->next;
            machine->next = a;
            break;
        case EXIT: machine->next = machine->returns[--machine->calls]; break;
        case FETCH: push(machine, machine->variables[operand(machine)]); break;
        case STORE: a = operand(machine), machine->variables[a] = pop(machine); break;
        default: return;
        }
    }
}

// Sums the greatest common divisors of 360 and the squares from the stack's top down to 1.
// clang-format off
static const int16_t program[] = {
    LITERAL, 0, OVER, LESS, IF, 23,
    DUP, DUP, MULTIPLY, LITERAL, 360, CALL, 24, FETCH, 0, ADD, STORE, 0,
    LITERAL, 1, SUBTRACT, JUMP, 0,
    HALT,
    DUP, IF, 32, SWAP, OVER, MODULO, JUMP, 24,
    DROP, EXIT,
};
// clang-format on

int main(void) {
    static Machine machine;
    machine.code = program;
    push(&machine, 900 + random_below(50));
    run(&machine);
    note(machine.variables[0]);
    return finish();
}

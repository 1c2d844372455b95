// Decides formulas in conjunctive normal form, by unit propagation and backtracking.
#include "training.h"

enum { VARIABLES = 30, CLAUSES = 125, WIDTH = 3 };

typedef struct {
    int literals[CLAUSES][WIDTH];
    signed char values[VARIABLES + 1];
    int trail[VARIABLES], assigned, decisions;
} Solver;

static int value_of(const Solver *solver, int literal) {
    return literal > 0 ? solver->values[literal] : -solver->values[-literal];
}

static void assume(Solver *solver, int literal) {
    solver->values[abs(literal)] = literal > 0 ? 1 : -1;
    solver->trail[solver->assigned++] = abs(literal);
}

static bool propagate(Solver *solver) {
    for (int before = -1; before != solver->assigned;) {
        before = solver->assigned;
        for (int clause = 0; clause < CLAUSES; clause++) {
            int open = 0, last = 0, k = 0;
            for (; k < WIDTH; k++) {
                int literal = solver->literals[clause][k], value = value_of(solver, literal);
                if (value > 0)
                    break;
                if (value == 0)
                    open++, last = literal;
            }
            if (k == WIDTH && open == 0)
                return false;
            if (k == WIDTH && open == 1)
                assume(solver, last);
        }
    }
    return true;
}

static bool solve(Solver *solver) {
    if (!propagate(solver))
        return false;
    int variable = 1, mark = solver->assigned;
    while (variable <= VARIABLES && solver->values[variable])
        variable++;
    for (int sign = 1; variable <= VARIABLES && sign >= -1; sign -= 2) {
        solver->decisions++;
        assume(solver, sign * variable);
        if (solve(solver))
            return true;
        while (solver->assigned > mark)
            solver->values[solver->trail[--solver->assigned]] = 0;
    }
    return variable > VARIABLES;
}

int main(void) {
    for (int formula = 0; formula < 2; formula++) {
        Solver solver = {0};
        for (int clause = 0; clause < CLAUSES; clause++)
            for (int k = 0; k < WIDTH; k++) {
                int variable = 1 + random_below(VARIABLES);
                solver.literals[clause][k] = random_below(1000) < 500 ? variable : -variable;
            }
        note(solve(&solver));
        note(solver.decisions);
    }
    return finish();
}

// Solves linear programmes by the simplex method, on a tableau of doubles.
#include "training.h"

typedef struct {
    int rows, columns;
    double **cells; // the last row is the objective, and the last column the bounds
} Tableau;

static int entering_column(const Tableau *tableau) {
    const double *objective = tableau->cells[tableau->rows - 1];
    int best = 0;
    for (int column = 1; column < tableau->columns - 1; column++)
        if (objective[column] < objective[best])
            best = column;
    return objective[best] < -1e-9 ? best : -1;
}

static int leaving_row(const Tableau *tableau, int column) {
    int best = 0;
    double least = 1e300;
    for (int row = 0; row < tableau->rows - 1; row++) {
        const double *cells = tableau->cells[row];
        if (cells[column] > 1e-9 && cells[tableau->columns - 1] / cells[column] < least) {
            least = cells[tableau->columns - 1] / cells[column];
            best = row;
        }
    }
    return best;
}

static void exchange(const Tableau *tableau, int row, int column) {
    double *pivot = tableau->cells[row], inverse = 1 / pivot[column];
    pivot[column] = 1;
    for (int k = 0; k < tableau->columns; k++)
        pivot[k] *= inverse;
    for (int other = 0; other < tableau->rows; other++) {
        double *cells = tableau->cells[other], factor = cells[column];
        if (other == row || factor == 0)
            continue;
        cells[column] = 0;
        for (int k = 0; k < tableau->columns; k++)
            cells[k] -= factor * pivot[k];
    }
}

enum { MOST = 24 };

int main(void) {
    static double cells[MOST][MOST], *rows[MOST];
    for (int problem = 0; problem < 16; problem++) {
        Tableau tableau = {12 + random_below(12), 12 + random_below(12), rows};
        for (int row = 0; row < tableau.rows; row++) {
            bool is_objective = row == tableau.rows - 1;
            int stride = 1 + random_below(28);
            rows[row] = cells[row];
            for (int k = 0; k < tableau.columns - 1; k++)
                rows[row][k] = (is_objective ? -0.1 : 0.5) * (1 + (row + k * stride) % 29);
            rows[row][tableau.columns - 1] = is_objective ? 0 : 500 + row;
        }
        for (int column; (column = entering_column(&tableau)) >= 0;)
            exchange(&tableau, leaving_row(&tableau, column), column);
        note((int64_t)(rows[tableau.rows - 1][tableau.columns - 1] * 1000));
    }
    return finish();
}

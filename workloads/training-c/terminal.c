// Emulates a terminal: escape sequences, a grid of cells with bit fields, and scrolling.
#include "training.h"

enum { ROWS = 12, COLUMNS = 40 };

typedef struct {
    uint16_t glyph;
    uint8_t colour : 4, is_bold : 1, is_underlined : 1;
} Cell;

typedef struct Terminal {
    Cell grid[ROWS][COLUMNS], pen;
    int row, column, parameters[4], count;
    void (*take)(struct Terminal *terminal, int c);
} Terminal;

static void take_text(Terminal *terminal, int c);

static int within(int value, int limit) {
    return value < 0 ? 0 : value >= limit ? limit - 1 : value;
}

static void set_style(Cell *pen, int code) {
    if (code == 0)
        *pen = (Cell){0};
    else if (code == 1)
        pen->is_bold = true;
    else if (code == 4)
        pen->is_underlined = true;
    else if (code >= 30 && code <= 37)
        pen->colour = code - 30;
}

static void take_sequence(Terminal *terminal, int c) {
    int *parameters = terminal->parameters;
    if (c >= '0' && c <= '9') {
        parameters[terminal->count] = parameters[terminal->count] * 10 + c - '0';
        return;
    }
    switch (c) {
    case '[': return;
    case ';': terminal->count = within(terminal->count + 1, 4); return;
    case 'A': terminal->row = within(terminal->row - parameters[0], ROWS); break;
    case 'B': terminal->row = within(terminal->row + parameters[0], ROWS); break;
    case 'C': terminal->column = within(terminal->column + parameters[0], COLUMNS); break;
    case 'D': terminal->column = within(terminal->column - parameters[0], COLUMNS); break;
    case 'K':
        for (int column = terminal->column; column < COLUMNS; column++)
            terminal->grid[terminal->row][column].glyph = ' ';
        break;
    case 'm':
        for (int i = 0; i <= terminal->count; i++)
            set_style(&terminal->pen, parameters[i]);
        break;
    }
    terminal->take = take_text;
}

static void take_text(Terminal *terminal, int c) {
    if (c == '\033') {
        memset(terminal->parameters, 0, sizeof terminal->parameters);
        terminal->count = 0;
        terminal->take = take_sequence;
    } else if (c != '\n') {
        terminal->pen.glyph = (uint16_t)c;
        terminal->grid[terminal->row][terminal->column++] = terminal->pen;
    }
    if (c != '\n' && terminal->column < COLUMNS)
        return;
    terminal->column = 0;
    if (++terminal->row == ROWS) {
        memmove(terminal->grid[0], terminal->grid[1], --terminal->row * sizeof terminal->grid[0]);
        memset(terminal->grid[ROWS - 1], 0, sizeof terminal->grid[0]);
    }
}

int main(void) {
    static const char *const output[] = {"\033[1;32mpassed\033[0m 12 of 14\n",
                                         "\033[2A\033[K",
                                         "\033[4;31merror:\033[m no such tide ",
                                         "\033[10C|\033[3D",
                                         "loading the charts... ",
                                         "\033[1B"};
    static Terminal terminal = {.take = take_text};
    for (int i = 0; i < 1600; i++) {
        for (const char *c = output[random_below(COUNT_OF(output))]; *c; c++)
            terminal.take(&terminal, *c);
        const Cell *cell = &terminal.grid[i % ROWS][i % COLUMNS];
        note(cell->glyph + cell->colour + cell->is_bold + cell->is_underlined);
    }
    return finish();
}

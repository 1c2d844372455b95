// Sorts records by several keys with qsort, and looks them up with bsearch.
#include "training.h"

typedef struct {
    int id;
    short year;
    char grade;
    float score;
} Record;

static Record records[160];

static int by_id(const void *a, const void *b) {
    const Record *left = a, *right = b;
    return (left->id > right->id) - (left->id < right->id);
}

static int by_merit(const void *a, const void *b) {
    const Record *left = a, *right = b;
    if (left->grade != right->grade)
        return left->grade - right->grade;
    if (left->score != right->score)
        return left->score < right->score ? 1 : -1;
    return left->year != right->year ? left->year - right->year : by_id(a, b);
}

int main(void) {
    for (int i = 0; i < COUNT_OF(records); i++) {
        records[i].id = i * 37 % 1009;
        records[i].year = (short)(1990 + random_below(30));
        records[i].grade = (char)('A' + random_below(5));
        records[i].score = (float)random_below(40) / 4;
    }
    qsort(records, COUNT_OF(records), sizeof *records, by_merit);
    for (int i = 0; i < COUNT_OF(records); i++)
        note(records[i].id);
    qsort(records, COUNT_OF(records), sizeof *records, by_id);
    for (Record key = {0}; key.id < 1009; key.id++) {
        const Record *found = bsearch(&key, records, COUNT_OF(records), sizeof key, by_id);
        if (found)
            note(found->year);
    }
    return finish();
}

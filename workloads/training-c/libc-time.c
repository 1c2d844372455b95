// Converts times to dates and back, and formats them.
#include "training.h"

#include <time.h>

int main(void) {
    for (int i = 0; i < 500; i++) {
        time_t moment = (time_t)random_below(2000000) * 1000 + i;
        struct tm date;
        if (!gmtime_r(&moment, &date))
            return 1;
        note(date.tm_yday * 7 + date.tm_wday);
        date.tm_mon += 14;
        date.tm_mday -= 45;
        note(timegm(&date));
        char text[64];
        if (i % 5 == 0 && strftime(text, sizeof text, "%a %d %b %Y %H:%M", &date))
            note_text(text);
    }
    return finish();
}

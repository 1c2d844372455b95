#include "runner/export/parts.h"

json_t *export_interval(Interval interval) {
    return OBJECT(KEY("value", interval.value), KEY("low", interval.low),
                  KEY("high", interval.high));
}

json_t *export_ratio(Ratio ratio) {
    return ratio.gap
               ? json_null()
               : PUT(export_interval(ratio.interval), KEY("verdict", verdict_name(ratio.verdict)));
}

json_t *export_texts(const GPtrArray *list) {
    return ARRAY(char, text, list, value_text(text));
}

json_t *export_truth(bool truth) {
    return json_boolean(truth);
}

json_t *export_taken(json_t *value) {
    return value ? value : json_null();
}

json_t *export_members(json_t *object, const Member *members) {
    for (; members->key; members++)
        json_object_set_new(object, members->key, members->value);
    return object;
}

#include "runner/store/breakeven.h"

#include "runner/host/facts.h"
#include "runner/store/runs.h"
#include "runner/version.h"

#include <sched.h>

int64_t store_begin_breakeven(Store *store, const char *command, const char *note, uint32_t seed,
                              GError **error) {
    g_autoptr(json_t) run =
        json_pack("{ss ss so so si}", "kind", "breakeven", "version", VMDUEL_VERSION, "command",
                  value_text(command), "note", value_text(note ? note : ""), "shards", 1);
    g_autoptr(json_t) host = facts_describe_host("/", sched_getcpu(), NULL);
    store_begin(store, STORE_WRITE);
    ShardKey key = runs_start(store, run, 1, host, seed);
    return store_end(store, error) ? key.run : 0;
}

bool store_add_breakeven(Store *store, int64_t run, const json_t *curve, GError **error) {
    store_begin(store, STORE_WRITE);
    store_execute(store, "INSERT INTO curves SELECT ?1, 1, count(*), ?2 FROM curves WHERE run = ?1",
                  "ij", run, curve);
    return store_end(store, error);
}

bool store_finish_breakeven(Store *store, int64_t run, GError **error) {
    store_begin(store, STORE_WRITE);
    runs_finish(store, (ShardKey){run, 1});
    return store_end(store, error);
}

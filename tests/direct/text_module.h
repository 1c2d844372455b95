// WebAssembly programs that tests give as text. A suite that uses this needs cli_clean_up.
#pragma once

#include "tests/support/guest.h"

// `fields` are those of a module, which gets a memory of one page and exports $main as its start.
static inline const char *text_module(const char *fields) {
    g_autofree char *all =
        g_strconcat("(import \"wasi_snapshot_preview1\" \"proc_exit\" (func $exit (param i32)))\n"
                    "(memory (export \"memory\") 1) (export \"_start\" (func $main))\n",
                    fields, NULL);
    guest_write_wasm("program", all);
    return cli_path("program.wasm");
}

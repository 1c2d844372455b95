// WebAssembly programs that tests give as text. A suite that uses this needs cli_clean_up.
#pragma once

#include "tests/support/cli.h"

// `fields` are those of a module, which gets a memory of one page and exports $main as its start.
static inline const char *text_module(const char *fields) {
    g_autofree char *text = g_strdup_printf(
        "(module (import \"wasi_snapshot_preview1\" \"proc_exit\" (func $exit (param i32)))\n"
        "(memory (export \"memory\") 1) (export \"_start\" (func $main))\n%s)",
        fields);
    cli_write("module.wat", text);
    cli_expect(0, cli_shell("wat2wasm module.wat"));
    return cli_path("module.wasm");
}

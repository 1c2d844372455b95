// The host as programs see it. Those in C take their numbers, types and layouts from wasi-libc.
#include "tests/support/guest.h"

TestSuite(wasi, .fini = cli_clean_up);

#define RUN "vmduel run --on ir "

Test(wasi, arguments_arrive_byte_for_byte_and_the_environment_is_empty) {
    guest_write_c("a.c", "extern char **environ; assert(!environ[0] && !argv[argc]);\n"
                         "for (int i = 0; i < argc; i++) printf(\"[%s]\", argv[i]);");
    cr_expect_str_eq(cli_expect(0, cli_shell(RUN "a.c -- --on '' 'b c' -- $'\\xe9'")).out,
                     "[a.c][--on][][b c][--][\xe9]");
    cr_expect_str_eq(cli_expect(0, cli_shell(RUN "-- a.c b")).out, "[a.c][b]");
    cli_expect_text(cli_expect(2, cli_shell(RUN "a.c b")).err, "a program's own go after --");
    cli_write("a.vmc", "fn main() {}\n");
    cli_expect_text(cli_expect(2, cli_shell(RUN "a.vmc -- b")).err, "a.vmc is VMC");
}

Test(wasi, run_passes_on_the_exit_status_in_silence) {
    guest_write_c("a.c", "printf(\"out\"); exit(atoi(argv[1]));");
    static const int statuses[][2] = {{0, 0}, {1, 1}, {42, 42}, {-1, 255}};
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        CliResult result = cli_expect(statuses[i][1], cli_shell(RUN "a.c -- %d", statuses[i][0]));
        cr_expect_str_eq(result.out, "out");
        cr_expect_str_empty(result.err);
    }
}

Test(wasi, streams_carry_more_than_a_buffer_and_keep_their_order) {
    guest_write_c("cat.c", "static char block[100000]; write(1, \"<\", 1); write(2, \"!\", 1);\n"
                           "for (size_t n; (n = fread(block, 1, sizeof block, stdin));)\n"
                           "    fwrite(block, 1, n, stdout);");
    cli_expect(0, cli_shell("seq 60000 > in; cat in | " RUN "cat.c > out 2>&1\n"
                            "{ printf '<!'; cat in; } | cmp - out"));
}

Test(wasi, a_read_gives_what_is_there_without_waiting_for_more) {
    guest_write_c("a.c", "char line[99]; while (fgets(line, 99, stdin)) {\n"
                         "    printf(\"%d\\n\", 2 * atoi(line)); fflush(stdout); }");
    CliResult result = cli_shell("coproc timeout 100 " RUN "a.c; echo 21 >&${COPROC[1]}\n"
                                 "read -r answer <&${COPROC[0]}; echo $answer");
    cr_expect_str_eq(result.out, "42\n");
}

Test(wasi, descriptors_answer_as_pipes_do) {
    guest_write_c(
        "a.c", "__wasi_fdstat_t status; __wasi_filestat_t file = {.size = 1}; char byte;\n"
               "for (int fd = 0; fd < 3; fd++) {\n"
               "    assert(!__wasi_fd_fdstat_get(fd, &status) && !isatty(fd));\n"
               "    assert(status.fs_filetype == __WASI_FILETYPE_UNKNOWN);\n"
               "    assert(status.fs_rights_base == (__WASI_RIGHTS_POLL_FD_READWRITE |\n"
               "        __WASI_RIGHTS_FD_FILESTAT_GET |\n"
               "        (fd ? __WASI_RIGHTS_FD_WRITE : __WASI_RIGHTS_FD_READ)));\n"
               "    assert(!__wasi_fd_filestat_get(fd, &file) && file.size == 0);\n"
               "    assert(lseek(fd, 0, SEEK_SET) == -1 && errno == ESPIPE);\n"
               "}\n"
               "assert(write(0, \"x\", 1) == -1 && errno == EBADF);\n"
               "assert(read(1, &byte, 1) == -1 && errno == EBADF);\n"
               "assert(write(3, \"x\", 1) == -1 && write(-1, \"x\", 1) == -1 && errno == EBADF);\n"
               "assert(!fopen(\"a.c\", \"r\") && !fopen(\"new\", \"w\"));\n"
               "assert(!close(0) && close(0) == -1 && read(0, &byte, 1) == -1 && errno == EBADF);\n"
               "assert(__wasi_fd_renumber(1, 0) == EBADF && !__wasi_fd_renumber(1, 2));\n"
               "assert(write(1, \"x\", 1) == -1 && write(2, \"moved\", 5) == 5);");
    cr_expect_str_eq(cli_expect(0, cli_shell(RUN "a.c 3> three && ! test -s three -o -e new")).out,
                     "moved");
}

// A wrong type in our table would be a trap.
Test(wasi, every_call_on_files_and_sockets_gives_an_error_number) {
    guest_write_c(
        "a.c",
        "static _Alignas(8) char room[64]; void *p = room;\n"
        "#define FAILS(error, name, ...) for (int fd = 1; fd < 4; fd += 2) \\\n"
        "    assert(__wasi_##name(__VA_ARGS__) == (fd == 1 ? __WASI_ERRNO_##error : EBADF));\n"
        "FAILS(SPIPE, fd_advise, fd, 0, 0, 0) FAILS(SPIPE, fd_allocate, fd, 0, 0)\n"
        "FAILS(INVAL, fd_datasync, fd) FAILS(INVAL, fd_sync, fd) FAILS(SPIPE, fd_tell, fd, p)\n"
        "FAILS(NOTSUP, fd_fdstat_set_flags, fd, 4) FAILS(NOTSUP, fd_fdstat_set_rights, fd, 0, 0)\n"
        "FAILS(INVAL, fd_filestat_set_size, fd, 0)\n"
        "FAILS(NOTSUP, fd_filestat_set_times, fd, 0, 0, 0)\n"
        "FAILS(SPIPE, fd_pread, fd, p, 0, 0, p) FAILS(SPIPE, fd_pwrite, fd, p, 0, 0, p)\n"
        "FAILS(BADF, fd_prestat_get, fd, p) FAILS(BADF, fd_prestat_dir_name, fd, p, 0)\n"
        "FAILS(NOTDIR, fd_readdir, fd, p, 0, 0, p) FAILS(NOTDIR, path_create_directory, fd, p)\n"
        "FAILS(NOTDIR, path_filestat_get, fd, 0, p, p)\n"
        "FAILS(NOTDIR, path_filestat_set_times, fd, 0, p, 0, 0, 0)\n"
        "FAILS(NOTDIR, path_link, fd, 0, p, fd, p)\n"
        "FAILS(NOTDIR, path_open, fd, 0, p, 0, 0, 0, 0, p)\n"
        "FAILS(NOTDIR, path_readlink, fd, p, p, 0, p) FAILS(NOTDIR, path_remove_directory, fd, p)\n"
        "FAILS(NOTDIR, path_rename, fd, p, fd, p) FAILS(NOTDIR, path_symlink, p, fd, p)\n"
        "FAILS(NOTDIR, path_unlink_file, fd, p) FAILS(NOTSOCK, sock_accept, fd, 0, p)\n"
        "FAILS(NOTSOCK, sock_recv, fd, p, 0, 0, p, p) FAILS(NOTSOCK, sock_send, fd, p, 0, 0, p)\n"
        "FAILS(NOTSOCK, sock_shutdown, fd, 0) assert(!__wasi_sched_yield());");
    cli_expect(0, cli_shell(RUN "a.c"));
}

Test(wasi, a_pointer_out_of_bounds_traps) {
    guest_write_c("a.c", "static _Alignas(8) char room[64]; void *good = room;\n"
                         "void *bad = (char *)(__builtin_wasm_memory_size(0) << 16) - 3;\n"
                         "__wasi_ciovec_t beyond = {bad, 4}, wrapping = {good, -1};\n"
                         "switch (atoi(argv[1])) {\n"
                         "case 0: return __wasi_args_get(bad, good);\n"
                         "case 1: return __wasi_args_get(good, bad);\n"
                         "case 2: return __wasi_args_sizes_get(good, bad);\n"
                         "case 3: return __wasi_environ_sizes_get(bad, good);\n"
                         "case 4: return __wasi_clock_res_get(0, bad);\n"
                         "case 5: return __wasi_clock_time_get(0, 0, bad);\n"
                         "case 6: return __wasi_fd_fdstat_get(0, bad);\n"
                         "case 7: return __wasi_fd_filestat_get(0, bad);\n"
                         "case 8: return __wasi_fd_write(1, bad, 1, good);\n"
                         "case 9: return __wasi_fd_write(1, good, 1 << 29, good);\n"
                         "case 10: return __wasi_fd_write(1, &beyond, 1, good);\n"
                         "case 11: return __wasi_fd_write(2, &wrapping, 1, good);\n"
                         "case 12: return __wasi_fd_read(0, (void *)&beyond, 1, good);\n"
                         "case 13: return __wasi_fd_read(0, good, 0, bad);\n"
                         "case 14: return __wasi_poll_oneoff(bad, good, 1, good);\n"
                         "case 15: return __wasi_poll_oneoff(good, bad, 1, good);\n"
                         "case 16: return __wasi_poll_oneoff(good, good, 1, bad);\n"
                         "case 17: return __wasi_random_get(bad, 4);\n"
                         "default: return __wasi_random_get(bad, 3); }");
    for (int i = 0; i < 18; i++)
        cr_expect_str_eq(cli_expect(3, cli_shell(RUN "a.c -- %d", i)).err,
                         "vmduel: trap: memory out of bounds\n");
    cli_expect(0, cli_shell(RUN "a.c -- 18"));
}

Test(wasi, run_has_the_real_time_and_fresh_random_bytes) {
    guest_write_c("a.c", "__wasi_timestamp_t before, after; long long random;\n"
                         "assert(__wasi_clock_time_get(4, 0, &before) == EINVAL);\n"
                         "assert(!__wasi_clock_time_get(__WASI_CLOCKID_MONOTONIC, 0, &before));\n"
                         "usleep(30000);\n"
                         "assert(!__wasi_clock_time_get(__WASI_CLOCKID_MONOTONIC, 0, &after));\n"
                         "assert(after - before >= 30000000 && time(0) >= atoll(argv[1]));\n"
                         "getentropy(&random, sizeof random); printf(\"%lld\", random);");
    const char *first = cli_expect(0, cli_shell(RUN "a.c -- $(date +%%s)")).out;
    cr_expect_str_neq(cli_expect(0, cli_shell(RUN "a.c -- 0")).out, first);
}

Test(wasi, poll_gives_the_events_that_are_due_first) {
    guest_write_c(
        "a.c",
        "__wasi_subscription_t wanted[] = {\n"
        "    {7, {__WASI_EVENTTYPE_CLOCK, {.clock = {__WASI_CLOCKID_MONOTONIC, -1}}}},\n"
        "    {8, {__WASI_EVENTTYPE_CLOCK, {.clock = {__WASI_CLOCKID_REALTIME, 1000000}}}},\n"
        "    {9, {__WASI_EVENTTYPE_CLOCK, {.clock = {__WASI_CLOCKID_REALTIME, 1ull << 59, 0,\n"
        "        __WASI_SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME}}}},\n"
        "    {10, {__WASI_EVENTTYPE_FD_WRITE, {.fd_write = {1}}}},\n"
        "    {11, {__WASI_EVENTTYPE_FD_READ, {.fd_read = {1}}}}};\n"
        "__wasi_event_t due[5]; __wasi_size_t count;\n"
        "assert(__wasi_poll_oneoff(wanted, due, 0, &count) == EINVAL);\n"
        "assert(!__wasi_poll_oneoff(wanted, due, 2, &count) && count == 1);\n"
        "assert(due[0].userdata == 8 && !due[0].error && due[0].type == __WASI_EVENTTYPE_CLOCK);\n"
        "assert(!__wasi_poll_oneoff(wanted, due, 5, &count) && count == 3);\n"
        "assert(due[0].userdata == 9 && due[1].type == __WASI_EVENTTYPE_FD_WRITE);\n"
        "assert(!due[1].error && due[2].userdata == 11 && due[2].error == EBADF);");
    cli_expect(0, cli_shell("timeout 100 " RUN "a.c"));
}

// Its subscription has the clock at 24, where the newer one has the time-out; its filestat ends at
// 56. The clock at 16 would be an invalid one, and so give an error.
Test(wasi, the_older_version_has_its_own_layouts) {
    guest_write_wasm(
        "old",
        "(import \"wasi_unstable\" \"poll_oneoff\"\n"
        "  (func $poll (param i32 i32 i32 i32) (result i32)))\n"
        "(import \"wasi_unstable\" \"fd_filestat_get\" (func $stat (param i32 i32) (result i32)))\n"
        "(import \"wasi_unstable\" \"proc_exit\" (func $exit (param i32)))\n"
        "(memory 1) (data (i32.const 0) \"\\2a\") (data (i32.const 16) \"\\09\")\n"
        "(func (export \"_start\")\n"
        "  (drop (call $stat (i32.const 1) (i32.const 65480)))\n"
        "  (drop (call $poll (i32.const 0) (i32.const 64) (i32.const 1) (i32.const 128)))\n"
        "  (call $exit (i32.add (i32.load (i32.const 64)) (i32.load16_u (i32.const 72)))))");
    cli_expect(42, cli_shell(RUN "old.wasm"));
}

Test(wasi, another_import_traps_only_when_called_and_names_itself) {
    static const char *const cases[][2] = {
        {"\"env\" \"dr\\1baw\"", "unknown import env.dr\\x1Baw\n"},
        {"\"wasi_snapshot_preview1\" \"start\"", "unknown import wasi_snapshot_preview1.start\n"},
        {"\"wasi_snapshot_preview1\" \"fd_write\"",
         "preview1.fd_write: the host's function of that "
         "name has another type\n"},
        {"\"bench\" \"start\"", NULL},
        {"\"bench\" \"end\"", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *fields = g_strdup_printf("(import \"env\" \"unused\" (func)) (import %s "
                                                  "(func)) (func (export \"_start\") call 1)",
                                                  cases[i][0]);
        guest_write_wasm("a", fields);
        CliResult result = cli_expect(cases[i][1] ? 3 : 0, cli_shell(RUN "a.wasm"));
        cli_expect_text(result.err, cases[i][1] ? cases[i][1] : "");
    }
}

Test(wasi, every_trap_has_its_name_and_status) {
    static const char *const cases[][2] = {
        {"unreachable", "unreachable"},
        {"(drop (i64.div_u (i64.const 1) (i64.const 0)))", "division by zero"},
        {"(drop (i32.div_s (i32.const 0x80000000) (i32.const -1)))", "integer overflow"},
        {"(drop (i32.trunc_f32_s (f32.const nan)))", "invalid conversion to integer"},
        {"(drop (i32.load offset=1 (i32.const -1)))", "memory out of bounds"},
        {"(call_indirect (i32.const 2))", "undefined element"},
        {"(call_indirect (i32.const 1))", "uninitialized element"},
        {"(drop (call_indirect (result i32) (i32.const 0)))", "indirect call type mismatch"},
        {"(call 0)", "stack overflow"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *fields = g_strdup_printf(
            "(memory 1) (table 2 funcref) (elem (i32.const 0) 0) (func (export \"_start\") %s)",
            cases[i][0]);
        guest_write_wasm("a", fields);
        g_autofree char *expected = g_strdup_printf("vmduel: trap: %s\n", cases[i][1]);
        cr_expect_str_eq(cli_expect(3, cli_shell(RUN "a.wasm")).err, expected);
    }
}

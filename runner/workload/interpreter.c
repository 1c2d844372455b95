// Runs Lua on a script, within its limits of time and memory. It is for a process that ends
// afterwards: it takes over SIGPROF, and frees nothing.
#include "compiler/front/lexer.h"
#include "runner/workload/script.h"
#include "support/paths.h"

#include <lauxlib.h>
#include <locale.h>
#include <lualib.h>
#include <signal.h>
#include <sys/time.h>

#define GRACE_MICROSECONDS 250000

// A signal handler can be given no argument, and the process has only one interpreter.
static struct {
    lua_State *state;
    const Workload *workload;
} running;

static void raise_timeout(lua_State *state, G_GNUC_UNUSED lua_Debug *event) {
    char message[64];
    g_snprintf(message, sizeof message, INTERPRETER_TIMED_OUT, running.workload->timeout);
    lua_pushstring(state, message);
    lua_error(state);
}

// A hook slows Lua down, so it is set only once time is up.
static void on_alarm(G_GNUC_UNUSED int number) {
    lua_sethook(running.state, raise_timeout, LUA_MASKCOUNT, 1); // Lua allows this in a handler
}

// The first alarm asks Lua to stop and say where it was; the second ends the process.
static void set_alarm(double seconds) {
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESETHAND}, NULL);
    int64_t microseconds = (int64_t)(MIN(seconds, 1e8) * G_USEC_PER_SEC) + 1;
    struct itimerval timer = {
        .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC},
        .it_interval = {0, GRACE_MICROSECONDS},
    };
    setitimer(ITIMER_PROF, &timer, NULL);
}

// Finds the source that a message's "#INDEX:LINE: " names, and takes that off the message.
static const Source *take_place(const char **message, uint32_t *line) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "^" NATIVES_CHUNK_MARK "(\\d{1,9}):(\\d{1,9}): ", *message, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3)
        return NULL;
    uint32_t index = strtoul(parts[1], NULL, 10);
    *line = strtoul(parts[2], NULL, 10);
    *message = strchr(*message, ' ') + 1;
    const Sources *sources = running.workload->script;
    return index < sources_count(sources) ? sources_get(sources, index) : NULL;
}

// Lua's message handler: gives a message with no place that of the script's innermost call.
static int add_place(lua_State *state) {
    const char *message =
        lua_isstring(state, 1) ? lua_tostring(state, 1) : luaL_tolstring(state, 1, NULL);
    uint32_t line;
    const char *cause = message;
    lua_Debug frame;
    lua_pushstring(state, message);
    if (take_place(&cause, &line))
        return 1;
    for (int level = 0; lua_getstack(state, level, &frame); level++) {
        lua_getinfo(state, "Sl", &frame);
        if (g_str_has_prefix(frame.short_src, NATIVES_CHUNK_MARK)) {
            lua_pushfstring(state, "%s:%d: %s", frame.short_src, frame.currentline, cause);
            break;
        }
    }
    return 1;
}

// Lua names a character that it cannot take by its first byte, as in "near '<\194>'".
static const char *find_stray(const char *cause, const char *line, uint32_t length) {
    const char *mention = strstr(cause, "near '<\\");
    char byte = (char)(mention ? strtoul(strchr(mention, '\\') + 1, NULL, 10) : 0), quote = 0;
    for (const char *at = line; byte && at < line + length; at++) {
        if (!quote && *at == byte)
            return at;
        if (*at == '\\')
            at++;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? '\0' : *at;
    }
    return NULL;
}

// Lua knows no columns, so the caret marks the start of the line, or a stray character that it met.
// That may be invisible, and the lexer of programs knows how to describe it.
static bool fail_at_place(const char *message, GError **error) {
    const Sources *sources = running.workload->script;
    uint32_t line = 0, length;
    const Source *source = take_place(&message, &line);
    g_autofree char *cause = g_utf8_make_valid(message, -1);
    if (!source || line < 1 || line > source->line_starts->len)
        return FAIL(error, "%s: %s", sources_get(sources, 0)->name, cause);
    const char *text = source_line(source, line, &length);
    uint32_t start = source->base + (uint32_t)(text - source->text);
    const char *stray = find_stray(cause, text, length);
    if (stray && (g_str_has_prefix(stray, "“") || g_str_has_prefix(stray, "‘")))
        return sources_fail(sources, start + (uint32_t)(stray - text), error,
                            "this is a curly quote; Lua takes \" or '");
    if (stray) {
        Lexer lexer = lexer_start(sources, source, stray - source->text, source->size);
        if (!lexer_next(&lexer, &(Token){0}, error))
            return false;
    }
    return sources_fail(sources, start + strspn(text, " \t"), error, "%s", cause);
}

// Leaves the answer and its time on the stack.
static int ask_host(lua_State *state) {
    const Question *question = lua_touserdata(state, 1);
    luaL_openlibs(state);
    if (luaL_loadfile(state, paths_data("runner/workload/host.lua")) != LUA_OK)
        return lua_error(state);
    natives_push(state, running.workload);
    lua_pushstring(state, question->topic);
    lua_pushstring(state, question->case_name);
    size_t size = 0;
    const char *input = question->input ? g_bytes_get_data(question->input, &size) : NULL;
    lua_pushlstring(state, input, size);
    lua_call(state, 4, 2);
    return 2;
}

bool interpreter_answer(const Workload *workload, const Question *question, Answer *answer,
                        GError **error) {
    setlocale(LC_ALL, "C"); // Lua compares strings and formats numbers by the locale
    running.workload = workload;
    lua_State *state = running.state = lua_newstate(heap_allocate, NULL);
    if (!state)
        return FAIL(error, "not enough memory to start Lua");
    lua_pushcfunction(state, add_place);
    lua_pushcfunction(state, ask_host);
    lua_pushlightuserdata(state, (void *)question);
    set_alarm(workload->timeout);
    int status = lua_pcall(state, 1, 1, 1);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    if (status == LUA_ERRMEM)
        return fail_at_place("the script ran out of memory; it may use " //
                             G_STRINGIFY(HEAP_LIMIT_GIB) " GiB",
                             error);
    if (status != LUA_OK)
        return fail_at_place(lua_tostring(state, -1), error);
    answer->bytes = lua_tolstring(state, -1, &answer->size);
    return true;
}

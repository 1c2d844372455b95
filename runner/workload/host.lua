-- Runs a workload's script, checks what it returns, and answers one question about it.

---@class Natives
---@field folder string the script's
---@field share string the root of the shipped files
---@field largest_memory integer
---@field compile fun(globals: table, path: string|nil): function the script itself for no path
---@field find fun(path: string, folder: string): string|false|nil false if outside, nil if absent
---@field packaged fun(name: string): string|nil the path of a file that a package supplies
---@field birth fun(value: any): integer|nil when a table, a closure or a coroutine was made
---@field suggest fun(typed: string, names: string): string
---@field json fun(value: table): string

---@class Lists
---@field arguments (string|integer)[]|nil
---@field sources string[]|nil
---@field include string[]|nil
---@field defines string[]|nil

---@class Case : Lists, table<string, any>
---@field quick boolean|nil
---@field program string|(fun(case: Case): string)|nil

---@class Workload : Lists
---@field about string|nil
---@field program string|(fun(case: Case): string)|nil
---@field cases table<string, Case>|nil
---@field memory integer|nil
---@field output_limit integer|nil
---@field input (fun(case: Case): string)|nil
---@field expect (fun(input: string, case: Case): string)|nil
---@field picture (fun(input: string, case: Case): table)|nil

---@type Natives, string, string|nil, string
local natives, topic, case_name, input = ...

local SEED = 1

---@param format string
---@param ... any
local function fail(format, ...)
    error(string.format(format, ...), 0)
end

---A rule gives a plain copy of a value that it accepts, and fails on any other.
---@alias Rule fun(value: any, name: string): any

---@param ... string
---@return Rule
local function of_type(...)
    local types = { ... }
    return function(value, name)
        for _, wanted in ipairs(types) do
            if type(value) == wanted then return value end
        end
        fail("%s must be a %s, not %s", name, table.concat(types, " or a "), type(value))
    end
end

---@param least integer
---@param most integer
---@return Rule
local function whole(least, most)
    return function(value, name)
        local number = math.type(value) and math.tointeger(value)
        if number and number >= least and number <= most then return number end
        fail("%s must be a whole number from %d to %d, not %s", name, least, most, value)
    end
end

---@param rule Rule
---@return Rule
local function optional(rule)
    return function(value, name)
        if value ~= nil then return rule(value, name) end
    end
end

local text, any_table = of_type("string"), of_type("table")

---@param rule Rule
---@return Rule
local function list_of(rule)
    return function(value, name)
        local copy = {}
        for i, item in ipairs(any_table(value, name)) do
            copy[i] = rule(item, name .. "[" .. i .. "]")
        end
        return copy[1] and copy or fail("%s must not be empty", name)
    end
end

---@param rules table<string, Rule>
---@return Rule
local function record(rules)
    local keys = {}
    for key in pairs(rules) do keys[#keys + 1] = key end
    table.sort(keys)
    return function(value, name)
        for key in pairs(any_table(value, name)) do
            if not rules[key] then
                local hint = natives.suggest(tostring(key), table.concat(keys, " "))
                fail("unknown key '%s' in %s%s", key, name, hint)
            end
        end
        local copy = {}
        for _, key in ipairs(keys) do copy[key] = rules[key](value[key], "'" .. key .. "'") end
        return copy
    end
end

---An argument, a path or a define.
---@type Rule
local function word(value, name)
    local written = math.type(value) == "integer" and tostring(value) or text(value, name)
    if not utf8.len(written) or string.find(written, "\0", 1, true) then
        fail("%s must be UTF-8 text with no zero byte", name)
    end
    return written
end

---A list that may be empty, as a case's is that undoes the script's.
---@type Rule
local function words(value, name)
    if value == nil then return nil end
    local count = 0
    for _ in pairs(any_table(value, name)) do count = count + 1 end
    local copy = value[1] ~= nil and list_of(word)(value, name) or {}
    return #copy == count and copy or fail('%s must be a list, such as { "a", "b" }', name)
end

local program_rule, hook = of_type("string", "function"), optional(of_type("function"))
local size = optional(whole(1, natives.largest_memory))
local workload_rule = record {
    about = optional(text), program = optional(program_rule), cases = optional(any_table),
    memory = size, output_limit = size, input = hook, expect = hook, picture = hook,
    arguments = words, sources = words, include = words, defines = words,
}

local side, place = whole(1, 1 << 13), whole(0, 1 << 13)

---@type table<string, Rule>
local picture_rules = {
    grid = record {
        kind = text, caption = optional(text), width = side, height = side, cells = text,
        path = optional(record { x = place, y = place, moves = text }),
    },
    tree = record {
        kind = text, caption = optional(text), parents = list_of(whole(-1, 1 << 20)),
        labels = optional(list_of(text)), weight_label = optional(text),
        weights = optional(list_of(whole(0, 1 << 53))),
    },
}

---@param drawn any
---@return table
local function check_picture(drawn)
    local rule = picture_rules[any_table(drawn, "the result of 'picture'").kind]
    if not rule then fail("a picture's kind must be 'grid' or 'tree'") end
    local picture = rule(drawn, "the picture")
    if picture.cells then
        local digits = (picture.width * picture.height + 3) // 4
        if #picture.cells ~= digits or string.find(picture.cells, "%X") then
            fail("'cells' must be %d hexadecimal digits", digits)
        end
    end
    if picture.path and string.find(picture.path.moves, "[^NESW]") then
        fail("'moves' must hold only N, E, S and W")
    end
    for i, parent in ipairs(picture.parents or {}) do
        if parent >= i - 1 or (parent < 0 and i > 1) then
            fail("the parent of node %d must be an earlier node", i - 1)
        end
    end
    return picture
end

local environment = assert(loadfile(natives.share .. "/runner/workload/sandbox.lua"))(natives)
assert(loadfile(natives.share .. "/runner/workload/repeatable.lua"))(natives, environment)
math.randomseed(SEED)
local returned = natives.compile(environment, nil)()
if type(returned) ~= "table" then fail("the script must end with 'return { ... }'") end

---@type Workload
local workload = workload_rule(returned, "the script's table")
local cases = workload.cases or { default = {} }
local case = cases[case_name]

---Calls one of the script's functions, always with the same random numbers to come.
---@param action function
---@param ... any
---@return any
local function call(action, ...)
    math.randomseed(SEED)
    return (action(...))
end

---A case that is in VMC takes none of the lists, and may use their keys for values of its own.
---@param each Case
---@param key string
---@param program string|function
---@return string[]|nil
local function inherit_list(each, key, program)
    local suffix = type(program) == "string" and string.match(string.lower(program), "%.(%w+)$")
    if suffix == "c" or suffix == "wasm" then
        return words(each[key], "'" .. key .. "'") or workload[key]
    end
    if workload[key] and not each.program then fail("'%s' does not apply to VMC", key) end
end

---@type table<string, fun(): string>
local answers = {}

function answers.description()
    local listed = {}
    for name, each in environment.pairs(cases) do
        if type(name) ~= "string" or not utf8.len(name) or not string.find(name, "^%C+$") then
            fail("each case needs a name, as in cases = { small = { ... } }")
        end
        any_table(each, "case '" .. name .. "'")
        local program = program_rule(each.program or workload.program, "'program'")
        listed[#listed + 1] = {
            name = name,
            quick = optional(of_type("boolean"))(each.quick, "'quick'") == true,
            program = type(program) == "string" and program or nil,
        }
        for _, key in ipairs { "arguments", "sources", "include", "defines" } do
            local list = inherit_list(each, key, program)
            listed[#listed][key] = list and list[1] and list or nil
        end
    end
    if #listed == 0 then fail("'cases' must not be empty") end
    return natives.json {
        about = workload.about, memory = workload.memory, output_limit = workload.output_limit,
        cases = listed, input = workload.input ~= nil, expect = workload.expect ~= nil,
        picture = workload.picture ~= nil,
    }
end

function answers.program()
    return text(call(case.program or workload.program, case), "the result of 'program'")
end

function answers.input()
    return text(call(workload.input, case), "the result of 'input'")
end

function answers.expect()
    return text(call(workload.expect, input, case), "the result of 'expect'")
end

function answers.picture()
    return natives.json(check_picture(call(workload.picture, input, case)))
end

return answers[topic]()

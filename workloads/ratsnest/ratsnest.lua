-- The program is a binary tree of functions, each with its own random statements. The reference
-- evaluates the same plan without going through its text.

local words = require "words"

local MASK = words.MASK

---@class Statement
---@field form integer an index into FORMS
---@field constant integer
---@field shift integer

---@class Node
---@field before Statement[] run before the first call
---@field after Statement[] run between the calls
---@field first integer|nil the callees, by number
---@field second integer|nil

---@class Form
---@field text string with K for the statement's constant and S for its shift
---@field apply fun(a: integer, b: integer, k: integer, s: integer): integer, integer

---@type Form[]
local FORMS = {
    { text = "a += b ^ K;", apply = function(a, b, k) return a + (b ~ k), b end },
    { text = "b ^= a >> S;", apply = function(a, b, _, s) return a, b ~ a >> s end },
    { text = "a = a * K + b;", apply = function(a, b, k) return a * k + b, b end },
    { text = "b += a << S;", apply = function(a, b, _, s) return a, b + (a << s) end },
    { text = "b -= a & K;", apply = function(a, b, k) return a, b - (a & k) end },
    {
        text = "a = rotl(a, S) - b;",
        apply = function(a, b, _, s) return (a << s | a >> 32 - s) - b, b end,
    },
    {
        text = "if (a < b) a += K;",
        apply = function(a, b, k) return a < b and a + k or a, b end,
    },
}

---@return Statement[]
local function random_statements()
    local statements = {}
    for i = 1, math.random(3) do
        statements[i] = {
            form = math.random(#FORMS),
            constant = math.random(1 << 4 * math.random(4)) | 1,
            shift = math.random(31),
        }
    end
    return statements
end

---Function n calls 2n and 2n + 1, in either order.
---@param case Case
---@return Node[]
local function plan(case)
    local nodes, leaves = {}, 1 << case.depth
    for n = 1, 2 * leaves - 1 do
        local first = n < leaves and 2 * n + math.random(0, 1) or nil
        nodes[n] = {
            before = random_statements(), after = random_statements(),
            first = first, second = first and first ~ 1,
        }
    end
    return nodes
end

local MAIN = [[
fn main() {
    let walks = read_word();
    let value = 0;
    for (let walk = 0; walk < walks; walk++) {
        value = f1(value, read_word());
        write_word(value);
    }
}
]]

---@param case Case
---@return string
local function generate(case)
    local lines = { "// A tree of calls, written by ratsnest.lua.\n", 'import "../lib/io.vmc";\n' }
    local function add(statements)
        for _, statement in ipairs(statements) do
            local values = { K = statement.constant, S = statement.shift }
            lines[#lines + 1] = "    " .. FORMS[statement.form].text:gsub("[KS]", values)
        end
    end
    for n, node in ipairs(plan(case)) do
        lines[#lines + 1] = ("fn f%d(a, b) {"):format(n)
        add(node.before)
        if node.first then lines[#lines + 1] = ("    a ^= f%d(b, a);"):format(node.first) end
        add(node.after)
        if node.second then lines[#lines + 1] = ("    b += f%d(a, b);"):format(node.second) end
        lines[#lines + 1] = "    return a + b;\n}\n"
    end
    lines[#lines + 1] = MAIN
    return table.concat(lines, "\n")
end

---@param statements Statement[]
---@param a integer
---@param b integer
---@return integer, integer
local function execute(statements, a, b)
    for _, statement in ipairs(statements) do
        a, b = FORMS[statement.form].apply(a & MASK, b & MASK, statement.constant, statement.shift)
    end
    return a, b
end

---@param nodes Node[]
---@param n integer
---@param a integer
---@param b integer
---@return integer
local function evaluate(nodes, n, a, b)
    local node = nodes[n]
    a, b = execute(node.before, a, b)
    if node.first then a = a ~ evaluate(nodes, node.first, b, a) end
    a, b = execute(node.after, a, b)
    if node.second then b = b + evaluate(nodes, node.second, a, b) end
    return a + b & MASK
end

---@type Workload
return {
    about = "Walks a generated tree of 2,047 functions: calls and the instruction cache.",
    program = generate,
    cases = { full = { depth = 10, walks = 32 }, small = { depth = 7, walks = 32, quick = true } },
    input = function(case) return words.pack { case.walks } .. words.random(case.walks) end,
    expect = function(input, case)
        local nodes, values = plan(case), {}
        for walk, word in ipairs(words.unpack(input:sub(5))) do
            values[walk] = evaluate(nodes, 1, values[walk - 1] or 0, word)
        end
        return words.pack(values)
    end,
    picture = function(_, case)
        local parents, labels, weights = {}, {}, {}
        for n, node in ipairs(plan(case)) do
            parents[n], labels[n], weights[n] = n // 2 - 1, "f" .. n, #node.before + #node.after
        end
        return {
            kind = "tree", caption = "The call graph: each function calls the two below it.",
            parents = parents, labels = labels, weights = weights, weight_label = "statements",
        }
    end,
}

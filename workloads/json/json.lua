local prose = require "prose"
local words = require "words"

local ESCAPES = { ['"'] = 34, ["\\"] = 92, ["/"] = 47, b = 8, f = 12, n = 10, r = 13, t = 9 }
local ORNAMENTS = { "\\n", '\\"', "\\\\", "\\u00e9", "\\u20AC", "\\t", "ü" }
local LITERALS = { "true", "false", "null" }

---@param next_word fun(): string
---@return string
local function random_scalar(next_word)
    local kind = math.random(10)
    if kind <= 3 then return tostring(math.random(-1000, 1000000)) end
    if kind == 4 then return ("%.4e"):format(math.random(1 << 20) / 1024) end
    if kind == 5 then return LITERALS[math.random(#LITERALS)] end
    local pieces = {}
    for i = 1, math.random(5) do
        pieces[i] = next_word() .. (ORNAMENTS[math.random(8 * #ORNAMENTS)] or "")
    end
    return '"' .. table.concat(pieces, " ") .. '"'
end

---@param next_word fun(): string
---@param depth integer
---@return string
local function random_value(next_word, depth)
    if math.random(8) <= 2 + depth then return random_scalar(next_word) end
    local is_object, items = math.random(3) > 1, {}
    for i = 1, math.random(0, 6) do
        local name = is_object and '"' .. next_word() .. '": ' or ""
        items[i] = "\n" .. ("  "):rep(depth + 1) .. name .. random_value(next_word, depth + 1)
    end
    return (is_object and "{%s}" or "[%s]"):format(table.concat(items, ","))
end

---@param case Case
---@return string
local function generate(case)
    local next_word, records, size = prose.words(), {}, 0
    while size < case.bytes do
        records[#records + 1] = random_value(next_word, 1)
        size = size + #records[#records]
    end
    return "[" .. table.concat(records, ",\n") .. "]\n"
end

---@param text string
---@param at integer just after the opening quote
---@param hash integer
---@return integer after, integer hash
local function hash_string(text, at, hash)
    while text:byte(at) ~= 34 do
        local unit, width = text:byte(at), 1
        if unit == 92 then
            unit, width = ESCAPES[text:sub(at + 1, at + 1)], 2
            if not unit then unit, width = tonumber(text:sub(at + 2, at + 5), 16), 6 end
        end
        at, hash = at + width, hash * 31 + unit
    end
    return at + 1, hash
end

---The text is known to be valid, so a flat pass over its tokens is enough.
---@param text string
---@return string
local function expect(text)
    local objects, arrays, strings, numbers, literals, depth, deepest, hash = 0, 0, 0, 0, 0, 0, 0, 0
    local at = 1
    while true do
        local first, after = text:match("([^%s,:])()", at)
        if not first then break end
        at = after
        if first == '"' then
            strings, at, hash = strings + 1, hash_string(text, at, hash)
        elseif first == "{" or first == "[" then
            if first == "{" then objects = objects + 1 else arrays = arrays + 1 end
            depth, deepest = depth + 1, math.max(deepest, depth + 1)
        elseif first == "}" or first == "]" then
            depth = depth - 1
        else
            if first:find("%a") then literals = literals + 1 else numbers = numbers + 1 end
            at = text:match("^[%w.+-]*()", at)
        end
    end
    return words.pack { objects, arrays, strings, numbers, literals, deepest, hash }
end

---@type Workload
return {
    about = "Scans and checks a JSON text: short runs and branches on each byte.",
    program = "json.vmc",
    cases = { full = { bytes = 2 << 20 }, small = { bytes = 64 << 10, quick = true } },
    input = generate,
    expect = expect,
}

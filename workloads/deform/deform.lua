local prose = require "prose"
local words = require "words"

local TEXT = 0
local WIDTHS = { 4, 4, 2, 1, TEXT, 4, 1, 2, 2, TEXT, 4, 1 }

local formats = { "<" }
for _, width in ipairs(WIDTHS) do formats[#formats + 1] = width == TEXT and "s1" or "I" .. width end
local TUPLE = table.concat(formats)

---Writes deform() for this one schema, as a JIT would: no loop, no test, and constant offsets.
---@return string
local function specialise()
    local lines = { "// Deforms a tuple of one schema; written by deform.lua.\n" }
    local function add(format, ...) lines[#lines + 1] = format:format(...) end
    add('import "scan.vmc";\n\nfn deform(tuple) {')
    local offset = 0
    for column, width in ipairs(WIDTHS) do
        local size = math.max(width, 1)
        add("    values[%d] = load%d(tuple + %d);", column - 1, 8 * size, offset)
        offset = offset + size
        if width == TEXT then add("    tuple += values[%d];", column - 1) end
    end
    add("    return tuple + %d;\n}\n", offset)
    return table.concat(lines, "\n")
end

---@param case Case
---@return string
local function generate(case)
    local next_word, tuples, fields = prose.words(), {}, {}
    for row = 1, case.rows do
        for column, width in ipairs(WIDTHS) do
            fields[column] = width == TEXT and next_word() or math.random(0, (1 << 8 * width) - 1)
        end
        tuples[row] = TUPLE:pack(table.unpack(fields))
    end
    return ("<s1I4s4"):pack(string.char(table.unpack(WIDTHS)), case.scans, table.concat(tuples))
end

---@param input string
---@return string
local function expect(input)
    local _, scans, tuples = ("<s1I4s4"):unpack(input)
    local sums = {}
    for scan = 1, scans do
        local sum, at = 0, 1
        while at <= #tuples do
            local fields = { TUPLE:unpack(tuples, at) }
            local field = fields[(scan - 1) % #WIDTHS + 1]
            sum, at = sum + (type(field) == "string" and #field or field), fields[#fields]
        end
        sums[scan] = sum
    end
    return words.pack(sums)
end

---@type Workload
return {
    about = "Extracts columns from packed tuples: for any schema, and specialised to one.",
    cases = {
        generic = { program = "generic.vmc", rows = 4096, scans = 72 },
        specialised = { program = specialise, rows = 4096, scans = 72 },
        ["generic-small"] = { program = "generic.vmc", rows = 512, scans = 24, quick = true },
        ["specialised-small"] = { program = specialise, rows = 512, scans = 24, quick = true },
    },
    input = generate,
    expect = expect,
}

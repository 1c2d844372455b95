local words = require "words"

local OPCODES = {
    push = 0, get = 1, set = 2, jump = 3, unless = 4, call = 5, load = 6, store = 7, print = 8,
    ["return"] = 9, halt = 10, ["+"] = 11, ["-"] = 12, ["*"] = 13, ["/"] = 14, ["<"] = 15,
}
local VARIABLES = { count = 0, gap = 1, i = 2, j = 3, item = 4 }

-- Shell sort, with the gaps 1, 4, 13, 40... A number pushes itself and a variable its value.
local GUEST = [[
            1 set.gap
    widen:  gap 3 * count < unless.pass
            gap 3 * 1 + set.gap jump.widen
    pass:   gap set.i
    next:   i count < unless.narrow
            call.insert i 1 + set.i jump.next
    narrow: gap 3 / set.gap gap unless.report jump.pass

    insert: i load set.item i set.j
    shift:  gap j 1 + < unless.place
            item j gap - load < unless.place
            j gap - load j store j gap - set.j jump.shift
    place:  item j store return

    report: 0 set.i
    more:   i count < unless.done
            i load print i 1 + set.i jump.more
    done:   halt
]]

---@param source string
---@param labels table<string, integer> filled in as they are met
---@return string
local function assemble_pass(source, labels)
    local code = ""
    for word in source:gmatch("%S+") do
        local name, operand = word:match("^(%a+)%.(%a+)$")
        if word:sub(-1) == ":" then
            labels[word:sub(1, -2)] = #code
        elseif name then
            code = code .. ("<BI2"):pack(OPCODES[name], VARIABLES[operand] or labels[operand] or 0)
        elseif OPCODES[word] then
            code = code .. string.char(OPCODES[word])
        elseif VARIABLES[word] then
            code = code .. ("<BI2"):pack(OPCODES.get, VARIABLES[word])
        else
            code = code .. ("<BI2"):pack(OPCODES.push, tonumber(word))
        end
    end
    return code
end

---@type Workload
return {
    about = "Interprets a bytecode whose program is a Shell sort: a broad mix.",
    program = "interpreter.vmc",
    cases = { full = { words = 3000 }, small = { words = 200, quick = true } },
    input = function(case)
        local labels = {}
        assemble_pass(GUEST, labels)
        return ("<s4I4"):pack(assemble_pass(GUEST, labels), case.words) .. words.random(case.words)
    end,
    expect = function(input)
        local _, _, data = ("<s4I4"):unpack(input)
        local items = words.unpack(input:sub(data))
        table.sort(items)
        return words.pack(items)
    end,
}

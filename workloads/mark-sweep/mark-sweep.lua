local words = require "words"

local ROOTS = 1024

---@class Cell
---@field value integer
---@field next Cell|nil
---@field other Cell|nil

---@param roots table<integer, Cell>
---@return integer live, integer sum
local function survey(roots)
    local seen, live, sum = {}, 0, 0
    local function visit(cell)
        while cell and not seen[cell] do
            seen[cell], live, sum = true, live + 1, sum + cell.value
            visit(cell.other)
            cell = cell.next
        end
    end
    for list = 0, ROOTS - 1 do visit(roots[list]) end
    return live, sum
end

---Lua's own collector manages the cells; this only counts how many the program would have free.
---@param input string
---@param case Case
---@return string
local function expect(input, case)
    local roots, free, output = {}, 0, {}
    for _, command in ipairs(words.unpack(input:sub(9))) do
        local list, action = command % ROOTS, command >> 26
        if action > 2 then
            if free == 0 then
                local live, sum = survey(roots)
                output[#output + 1] = words.pack { live, sum }
                free = case.cells - live
            end
            roots[list], free = { value = command, next = roots[list] }, free - 1
        elseif action > 0 then
            roots[list] = nil
        elseif roots[list] then
            roots[list].other = roots[command // ROOTS % ROOTS]
        end
    end
    return table.concat(output)
end

---@type Workload
return {
    about = "Collects garbage by marking and sweeping: scattered reads, then a linear pass.",
    program = "mark-sweep.vmc",
    cases = {
        full = { cells = 1 << 17, commands = 500000 },
        small = { cells = 1 << 14, commands = 20000, quick = true },
    },
    input = function(case)
        return words.pack { case.cells, case.commands } .. words.random(case.commands)
    end,
    expect = expect,
}

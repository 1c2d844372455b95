-- The reference keeps each player's discs as bits, seven to a column, and uses signed values.

local words = require "words"

local EVEN, WIN = 1000, 500
local CENTRE_FIRST = { 3, 2, 4, 1, 5, 0, 6 }

---@type table<integer, integer> by a cell's bit, the number of lines of four through it
local LINES = {}
for cell = 0, 41 do
    for _, step in ipairs { { 0, 1 }, { 1, 0 }, { 1, 1 }, { 1, -1 } } do
        local column, row = cell // 6, cell % 6
        local last_row = row + 3 * step[2]
        if column + 3 * step[1] < 7 and last_row >= 0 and last_row < 6 then
            for i = 0, 3 do
                local bit = 1 << 7 * (column + i * step[1]) + row + i * step[2]
                LINES[bit] = (LINES[bit] or 0) + 1
            end
        end
    end
end

---@param discs integer
---@return boolean
local function has_four(discs)
    local up, across = discs & discs >> 1, discs & discs >> 7
    local fall, rise = discs & discs >> 6, discs & discs >> 8
    return up & up >> 2 | fall & fall >> 12 | across & across >> 14 | rise & rise >> 16 ~= 0
end

---@param taken integer
---@param column integer
---@return integer bit 0 if the column is full
local function landing(taken, column)
    return taken + (1 << 7 * column) & 63 << 7 * column
end

---@param mine integer
---@param theirs integer
---@param standing integer
---@param depth integer
---@param alpha integer
---@param beta integer
---@return integer
local function search(mine, theirs, standing, depth, alpha, beta)
    if depth == 0 then return standing end
    for i = 1, 7 do
        local bit = landing(mine | theirs, CENTRE_FIRST[i])
        if bit ~= 0 then
            if has_four(mine | bit) then return WIN + depth end
            local after = standing + LINES[bit]
            local value = -search(theirs, mine | bit, -after, depth - 1, -beta, -alpha)
            if value > alpha then alpha = value end
            if alpha >= beta then break end
        end
    end
    return alpha
end

---@type Workload
return {
    about = "Searches Connect Four by alpha-beta: recursion, small calls and early exits.",
    program = "connect-four.vmc",
    cases = {
        full = { depth = 9, positions = 12 },
        small = { depth = 6, positions = 4, quick = true },
    },
    input = function(case)
        local bytes = { case.depth, case.positions }
        for i = 1, 4 * case.positions do bytes[2 + i] = math.random(0, 6) end
        return string.char(table.unpack(bytes))
    end,
    expect = function(input, case)
        local values = {}
        for position = 1, case.positions do
            local mine, theirs, standing = 0, 0, 0
            for _, column in ipairs { input:byte(4 * position - 1, 4 * position + 2) } do
                local bit = landing(mine | theirs, column)
                mine, theirs, standing = theirs, mine | bit, -standing - LINES[bit]
            end
            values[position] = EVEN + search(mine, theirs, standing, case.depth, -EVEN, EVEN)
        end
        return words.pack(values)
    end,
}

-- The reference solves each puzzle as an exact cover: of 729 choices (a digit in a cell), pick
-- those that meet each of 324 needs (a cell, or a digit in a row, column or box) once.
-- puzzles.txt holds random puzzles that have one solution and no clue to spare.

local NEEDS = 324

---@type table<integer, integer[]>, table<integer, integer[]>
local needs_of, choices_for = {}, {}
for choice = 0, 728 do
    local cell, digit = choice // 9, choice % 9
    local row, column, box = cell // 9, cell % 9, cell // 27 * 3 + cell % 9 // 3
    needs_of[choice] =
        { 1 + cell, 82 + 9 * row + digit, 163 + 9 * column + digit, 244 + 9 * box + digit }
    for _, need in ipairs(needs_of[choice]) do
        choices_for[need] = choices_for[need] or {}
        table.insert(choices_for[need], choice)
    end
end

---@class Cover
---@field blocked table<integer, integer> for each choice, the needs of its that are met already
---@field open integer[] for each need, the choices left; 100 more once it is met
---@field digits integer[]

---@param cover Cover
---@param choice integer
---@param step integer 1 to make the choice, -1 to take it back
local function choose(cover, choice, step)
    local blocked, open = cover.blocked, cover.open
    cover.digits[choice // 9 + 1] = choice % 9 + 1
    for _, need in ipairs(needs_of[choice]) do
        open[need] = open[need] + 100 * step
        for _, rival in ipairs(choices_for[need]) do
            local before = blocked[rival]
            blocked[rival] = before + step
            if before == 0 or before + step == 0 then
                for _, other in ipairs(needs_of[rival]) do open[other] = open[other] - step end
            end
        end
    end
end

---@param cover Cover
---@return boolean
local function search(cover)
    local best, fewest, open = nil, 10, cover.open
    for need = 1, NEEDS do
        if open[need] < fewest then best, fewest = need, open[need] end
    end
    if not best then return true end
    for _, choice in ipairs(choices_for[best]) do
        if cover.blocked[choice] == 0 then
            choose(cover, choice, 1)
            if search(cover) then return true end
            choose(cover, choice, -1)
        end
    end
    return false
end

---@param puzzle string
---@return string
local function solve(puzzle)
    local cover = { blocked = {}, open = {}, digits = {} }
    for choice = 0, 728 do cover.blocked[choice] = 0 end
    for need = 1, NEEDS do cover.open[need] = 9 end
    for at, clue in puzzle:gmatch("()(%d)") do
        choose(cover, 9 * (at - 1) + tonumber(clue) - 1, 1)
    end
    assert(search(cover), "a puzzle has no solution")
    return table.concat(cover.digits)
end

---@type Workload
return {
    about = "Solves sudokus by backtracking: bit sets and branches that depend on data.",
    program = "sudoku.vmc",
    cases = { full = { puzzles = 128 }, small = { puzzles = 6, quick = true } },
    input = function(case)
        local lines, next_line = {}, io.lines("puzzles.txt")
        for i = 1, case.puzzles do lines[i] = next_line():match("%S+") .. "\n" end
        return table.concat(lines)
    end,
    expect = function(input) return (input:gsub("%S+", solve)) end,
}

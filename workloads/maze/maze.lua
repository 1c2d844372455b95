local words = require "words"

local HEADER = 8
local WALL = ("#"):byte()

---Carves a maze by a random depth-first walk. It has no loops, so it has one solution.
---@param case Case
---@return string
local function generate(case)
    local width, height = case.width, case.height
    local grid, trail = {}, { width + 1 }
    for cell = 0, width * height - 1 do grid[cell] = "#" end
    grid[width + 1] = " "
    while #trail > 0 do
        local cell, ways = trail[#trail], {}
        local x, y = cell % width, cell // width
        if y > 1 and grid[cell - 2 * width] == "#" then ways[#ways + 1] = -width end
        if x < width - 2 and grid[cell + 2] == "#" then ways[#ways + 1] = 1 end
        if y < height - 2 and grid[cell + 2 * width] == "#" then ways[#ways + 1] = width end
        if x > 1 and grid[cell - 2] == "#" then ways[#ways + 1] = -1 end
        if #ways == 0 then
            trail[#trail] = nil
        else
            local step = ways[math.random(#ways)]
            grid[cell + step], grid[cell + 2 * step] = " ", " "
            trail[#trail + 1] = cell + 2 * step
        end
    end
    return words.pack { width, height } .. table.concat(grid, "", 0, width * height - 1)
end

---Keeps one hand on the wall, and forgets each move that the next one undoes.
---@param input string
---@param case Case
---@return string
local function solve(input, case)
    local steps = { [0] = -case.width, 1, case.width, -1 }
    local cell, goal = case.width + 1, case.width * (case.height - 1) - 2
    local heading, moves = 1, {}
    while cell ~= goal do
        heading = (heading + 1) % 4
        while input:byte(HEADER + 1 + cell + steps[heading]) == WALL do
            heading = (heading - 1) % 4
        end
        cell = cell + steps[heading]
        if moves[#moves] == (heading + 2) % 4 then
            moves[#moves] = nil
        else
            moves[#moves + 1] = heading
        end
    end
    for i, move in ipairs(moves) do moves[i] = ("NESW"):sub(move + 1, move + 1) end
    return table.concat(moves)
end

---@param input string
---@param case Case
---@return table
local function draw(input, case)
    local bits = input:sub(HEADER + 1):gsub(".", { ["#"] = "1", [" "] = "0" })
    local cells = (bits .. ("0"):rep(-#bits % 4)):gsub("....", function(four)
        return ("%x"):format(tonumber(four, 2))
    end)
    return {
        kind = "grid", caption = "The maze and its solution.",
        width = case.width, height = case.height, cells = cells,
        path = { x = 1, y = 1, moves = solve(input, case) },
    }
end

---@type Workload
return {
    about = "Solves a generated maze breadth first: graph traversal.",
    program = "maze.vmc",
    cases = {
        full = { width = 513, height = 511 },
        small = { width = 129, height = 127, quick = true },
    },
    input = generate,
    expect = solve,
    picture = draw,
}

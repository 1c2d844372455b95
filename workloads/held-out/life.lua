local words = require "words"

---@param rows integer[][]
---@return integer[][]
local function step(rows)
    local size, result = #rows, {}
    for y, row in ipairs(rows) do
        local above, below, new = rows[(y - 2) % size + 1], rows[y % size + 1], {}
        local left, middle = above[size] + row[size] + below[size], above[1] + row[1] + below[1]
        for x = 1, size do
            local beyond = x % size + 1
            local right = above[beyond] + row[beyond] + below[beyond]
            local block = left + middle + right
            new[x] = block == 3 and 1 or block == 4 and row[x] or 0
            left, middle = middle, right
        end
        result[y] = new
    end
    return result
end

---@type Workload
return {
    about = "Runs the Game of Life on a torus: a nine-point stencil.",
    program = "life.vmc",
    cases = {
        full = { size = 256, generations = 72 },
        small = { size = 64, generations = 12, quick = true },
    },
    input = function(case)
        return words.pack { case.size, case.generations } .. words.random(case.size ^ 2 // 4)
    end,
    expect = function(input, case)
        local rows = {}
        for y = 1, case.size do
            rows[y] = {}
            for x = 1, case.size do rows[y][x] = input:byte(8 + (y - 1) * case.size + x) & 1 end
        end
        for _ = 1, case.generations do rows = step(rows) end
        for y, row in ipairs(rows) do rows[y] = string.char(table.unpack(row)) end
        return table.concat(rows)
    end,
}

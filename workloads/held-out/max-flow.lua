-- The greatest flow equals the least cut, which in a plane grid is the cheapest way from top to
-- bottom through the faces between the pipes. Face (x, y) lies below the pipe that leaves junction
-- (x, y) to the right.

local words = require "words"

---@type Workload
return {
    about = "Finds the greatest flow across a grid by Dinic's method: graph search and recursion.",
    program = "max-flow.vmc",
    cases = { full = { size = 80 }, small = { size = 24, quick = true } },
    input = function(case) return words.pack { case.size } .. words.random(case.size ^ 2 // 2) end,
    expect = function(input, case)
        local size, cost, pending, least = case.size, {}, {}, math.maxinteger
        local function rightward(face) return input:byte(5 + 2 * face) end
        local function downward(face) return input:byte(6 + 2 * face) end
        local function reach(face, total)
            if face >= size * (size - 1) then
                least = math.min(least, total)
            elseif total < (cost[face] or math.maxinteger) then
                cost[face], pending[#pending + 1] = total, face
            end
        end
        for x = 0, size - 1 do reach(x, rightward(x)) end
        for _, face in ipairs(pending) do
            reach(face + size, cost[face] + rightward(face + size))
            if face >= size then reach(face - size, cost[face] + rightward(face)) end
            if face % size > 0 then reach(face - 1, cost[face] + downward(face)) end
            if face % size < size - 1 then reach(face + 1, cost[face] + downward(face + 1)) end
        end
        return words.pack { least }
    end,
}

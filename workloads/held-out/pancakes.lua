local words = require "words"

---@param permutation integer[]
---@return integer
local function count_flips(permutation)
    local pile, flips = { table.unpack(permutation) }, 0
    while pile[1] ~= 1 do
        local last = pile[1]
        for i = 1, last // 2 do pile[i], pile[last + 1 - i] = pile[last + 1 - i], pile[i] end
        flips = flips + 1
    end
    return flips
end

---@type Workload
return {
    about = "Flips the prefixes of permutations (fannkuch): very short loops.",
    program = "pancakes.vmc",
    cases = {
        full = { size = 10, count = 400000 },
        small = { size = 8, count = 6000, quick = true },
    },
    input = function(case) return words.pack { case.size, case.count } end,
    expect = function(_, case)
        local permutation, used, left, most, total = {}, {}, case.count, 0, 0
        local function extend(at)
            if at > case.size then
                local flips = count_flips(permutation)
                left, most, total = left - 1, math.max(most, flips), total + flips
                return
            end
            for item = case.size, 1, -1 do
                if not used[item] and left > 0 then
                    permutation[at], used[item] = item, true
                    extend(at + 1)
                    used[item] = false
                end
            end
        end
        extend(1)
        return words.pack { most, total }
    end,
}

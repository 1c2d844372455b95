local words = require "words"

---@type Workload
return {
    about = "Inserts into and searches a B-tree: short scans within scattered nodes.",
    program = "b-tree.vmc",
    cases = { full = { keys = 80000 }, small = { keys = 3000, quick = true } },
    input = function(case)
        return words.pack { case.keys } .. words.random(2 * case.keys, 4 * case.keys)
    end,
    expect = function(input, case)
        local keys, present, found, hash = words.unpack(input:sub(5)), {}, 0, 0
        for i = 1, case.keys do present[keys[i]] = true end
        for i = case.keys + 1, #keys do found = found + (present[keys[i]] and 1 or 0) end
        for key = 0, 4 * case.keys do hash = present[key] and hash * 31 + key or hash end
        return words.pack { found, hash }
    end,
}

local words = require "words"

---@type Workload
return {
    about = "Sorts 32-bit words: recursion and dependent reads.",
    program = "merge-sort.vmc",
    cases = { full = { words = 1 << 18 }, small = { words = 1 << 12, quick = true } },
    input = function(case) return words.pack { case.words } .. words.random(case.words) end,
    expect = function(input)
        local items = words.unpack(input:sub(5))
        table.sort(items)
        return words.pack(items)
    end,
}

local prose = require "prose"
local words = require "words"

-- No passage this long occurs twice, so the suffixes sort as their beginnings do.
local UNIQUE = 40

---@type Workload
return {
    about = "Builds a suffix array by prefix doubling: scattered reads and writes.",
    program = "suffix-array.vmc",
    cases = { full = { bytes = 300000 }, small = { bytes = 4000, quick = true } },
    input = function(case) return prose.text(case.bytes) end,
    expect = function(text)
        local beginnings, position = {}, {}
        for i = 1, #text do
            beginnings[i] = text:sub(i, i + UNIQUE - 1)
            assert(not position[beginnings[i]], "a long passage repeats")
            position[beginnings[i]] = i - 1
        end
        table.sort(beginnings)
        local hash, sum, before, byte = 0, 0, "", string.byte
        for _, beginning in ipairs(beginnings) do
            local at = 1
            while byte(beginning, at) == byte(before, at) do at = at + 1 end
            hash, sum, before = hash * 31 + position[beginning], sum + at - 1, beginning
        end
        return words.pack { hash, sum }
    end,
}

local words = require "words"

---@type Workload
return {
    about = "Sums a stream of 32-bit words: one predictable loop.",
    program = "array-sum.vmc",
    cases = { full = { words = 1 << 20 }, small = { words = 1 << 14, quick = true } },
    input = function(case) return words.random(case.words) end,
    expect = function(input)
        local sum = 0
        for _, word in ipairs(words.unpack(input)) do sum = sum + word end
        return words.pack { sum }
    end,
}

local prose = require "prose"
local words = require "words"

---@param case Case
---@return string[]
local function text(case)
    local next_word, list = prose.words(), {}
    for i = 1, case.words do list[i] = next_word() end
    return list
end

---@param case Case
---@return string
local function input(case)
    local list = text(case)
    for i, word in ipairs(list) do list[i] = ("s1"):pack(word) end
    return ("<i4s4"):pack(case.capacity, table.concat(list))
end

---The word to evict is at the earliest place in the text that is some kept word's latest.
---@param case Case
---@return string
local function expect(_, case)
    local list, kept, count, oldest = text(case), {}, 0, 1
    for at, word in ipairs(list) do
        if not kept[word] then kept[word], count = {}, count + 1 end
        table.insert(kept[word], at - 1)
        while count > case.capacity do
            local places = kept[list[oldest]]
            if places[#places] == oldest - 1 then kept[list[oldest]], count = nil, count - 1 end
            oldest = oldest + 1
        end
    end
    local sorted = {}
    for _, places in pairs(kept) do sorted[#sorted + 1] = places end
    table.sort(sorted, function(a, b) return #a > #b or #a == #b and a[1] < b[1] end)
    for i, places in ipairs(sorted) do sorted[i] = words.pack(places) end
    return table.concat(sorted)
end

---@type Workload
return {
    about = "uthash keeps a cache of words: hashing, linked lists, malloc and free.",
    program = "uthash.c",
    cases = {
        full = { words = 150000, capacity = 800 },
        small = { words = 6000, capacity = 300, quick = true },
    },
    input = input,
    expect = expect,
}

-- Text with the statistics of prose: made-up words, of which a few are common and most are rare.

local ONSETS = { "b", "ch", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "st", "t", "w" }
local RHYMES = { "a", "an", "e", "ed", "er", "i", "ing", "o", "on", "ou", "u", "y" }
local VOCABULARY = 4000

local prose = {}

---@return fun(): string next_word
function prose.words()
    local vocabulary = {}
    for rank = 1, VOCABULARY do
        local word = ""
        for _ = 1, math.random(rank < 50 and 1 or 3) do
            word = word .. ONSETS[math.random(#ONSETS)] .. RHYMES[math.random(#RHYMES)]
        end
        vocabulary[rank] = word
    end
    return function() return vocabulary[math.random(math.random(math.random(VOCABULARY)))] end
end

---@param size integer
---@return string
function prose.text(size)
    local next_word, pieces, length = prose.words(), {}, 0
    while length < size do
        pieces[#pieces + 1] = next_word() .. (math.random(12) == 1 and ".\n" or " ")
        length = length + #pieces[#pieces]
    end
    return table.concat(pieces):sub(1, size)
end

return prose

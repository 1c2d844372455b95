-- Canonical Huffman codes, as JPEG and DEFLATE both have them.

local huffman = {}

---@param counts table<integer, integer> of two symbols or more
---@param floor integer rarer symbols count as this
---@return table<integer, integer> lengths, integer longest
local function tree_depths(counts, floor)
    local trees, lengths, longest = {}, {}, 0
    for symbol, count in pairs(counts) do
        trees[#trees + 1], lengths[symbol] = { weight = math.max(count, floor), symbol }, 0
    end
    while #trees > 1 do
        table.sort(trees, function(a, b) return a.weight > b.weight end)
        local lightest, joined = table.remove(trees), trees[#trees]
        table.move(lightest, 1, #lightest, #joined + 1, joined)
        joined.weight = joined.weight + lightest.weight
        for _, symbol in ipairs(joined) do
            lengths[symbol] = lengths[symbol] + 1
            longest = math.max(longest, lengths[symbol])
        end
    end
    return lengths, longest
end

---@class Code
---@field symbols integer[] in the order of their codes
---@field lengths table<integer, integer>
---@field bits table<integer, integer>

---@param counts table<integer, integer> by symbol, for two or more
---@param limit integer the most bits that a code may have
---@return Code
function huffman.code(counts, limit)
    local floor, lengths, longest = 1, tree_depths(counts, 0)
    while longest > limit do
        floor, lengths, longest = 2 * floor, tree_depths(counts, floor)
    end
    local code, next_bits = { symbols = {}, lengths = lengths, bits = {} }, 0
    for length = 1, longest do
        for symbol, own_length in pairs(lengths) do
            if own_length == length then
                code.symbols[#code.symbols + 1], code.bits[symbol] = symbol, next_bits
                next_bits = next_bits + 1
            end
        end
        next_bits = next_bits << 1
    end
    return code
end

---@param number integer
---@return integer
function huffman.bit_length(number)
    local length = 0
    while number >> length > 0 do length = length + 1 end
    return length
end

return huffman

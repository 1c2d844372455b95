-- A zlib stream (RFCs 1950 and 1951) of one block, with greedy matches and codes of its own.

local huffman = require "lib.huffman"

local WINDOW, SHORTEST, LONGEST, END_OF_BLOCK = 32768, 4, 257, 256
local LENGTH_ORDER = { 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15 }

---Lengths and distances are each coded as their leading bits, and then the rest as they are.
---@param number integer from 0
---@param leading integer how many bits follow the highest one in the symbol
---@return integer symbol, integer rest, integer rest_bits
local function split(number, leading)
    local rest_bits = math.max(huffman.bit_length(number) - leading - 1, 0)
    return (rest_bits << leading) + (number >> rest_bits), number % (1 << rest_bits), rest_bits
end

---@param data string
---@param emit fun(alphabet: string, symbol: integer, rest: integer, rest_bits: integer)
local function tokenise(data, emit)
    local latest, at = {}, 1
    while at <= #data do
        local key = data:sub(at, at + SHORTEST - 1)
        local from, length = latest[key], 1
        latest[key] = at
        if from and at - from <= WINDOW then
            length = SHORTEST
            while length < LONGEST and data:byte(from + length) == data:byte(at + length) do
                length = length + 1
            end
            local symbol, rest, rest_bits = split(length - 3, 2)
            emit("literal", END_OF_BLOCK + 1 + symbol, rest, rest_bits)
            emit("distance", split(at - from - 1, 1))
        else
            emit("literal", data:byte(at), 0, 0)
        end
        at = at + length
    end
    emit("literal", END_OF_BLOCK, 0, 0)
end

---@param data string
---@return integer
local function adler32(data)
    local low, high = 1, 0
    for i = 1, #data do
        low = (low + data:byte(i)) % 65521
        high = (high + low) % 65521
    end
    return high << 16 | low
end

---Such a stream is filled from the lowest bit, but its codes go in from their highest.
---@param code Code
---@return Code
local function reversed(code)
    for symbol, bits in pairs(code.bits) do
        local mirror = 0
        for i = 0, code.lengths[symbol] - 1 do mirror = mirror << 1 | bits >> i & 1 end
        code.bits[symbol] = mirror
    end
    return code
end

---@param data string
---@return string
return function(data)
    local counts, codes = { literal = {}, distance = { [0] = 0, 0 }, length = {} }, {}
    tokenise(data, function(alphabet, symbol)
        counts[alphabet][symbol] = (counts[alphabet][symbol] or 0) + 1
    end)
    for length = 0, 15 do counts.length[length] = 1 end
    for alphabet, each in pairs(counts) do codes[alphabet] = reversed(huffman.code(each, 15)) end

    local bytes, pending, pending_bits = {}, 0, 0
    local function put(bits, count)
        pending, pending_bits = pending | bits << pending_bits, pending_bits + count
        while pending_bits >= 8 do
            bytes[#bytes + 1] = string.char(pending & 255)
            pending, pending_bits = pending >> 8, pending_bits - 8
        end
    end
    local function put_symbol(alphabet, symbol, rest, rest_bits)
        local length = codes[alphabet].lengths[symbol]
        put(codes[alphabet].bits[symbol] | rest << length, length + rest_bits)
    end
    put(1 | 2 << 1, 3) -- the last block, with dynamic codes
    put(286 - 257, 5)
    put(30 - 1, 5)
    put(#LENGTH_ORDER - 4, 4)
    for _, length in ipairs(LENGTH_ORDER) do put(codes.length.lengths[length] or 0, 3) end
    for symbol = 0, 285 do put_symbol("length", codes.literal.lengths[symbol] or 0, 0, 0) end
    for symbol = 0, 29 do put_symbol("length", codes.distance.lengths[symbol] or 0, 0, 0) end
    tokenise(data, put_symbol)
    put(0, 7)
    return "\x78\x01" .. table.concat(bytes) .. (">I4"):pack(adler32(data))
end

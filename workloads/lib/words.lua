-- Lists of 32-bit words, and their little-endian bytes.

local words = {}

words.MASK = 0xffffffff

local RUN = 256
local RUN_FORMAT = "<" .. ("I4"):rep(RUN)

---@param list integer[] each is cut to 32 bits
---@return string
function words.pack(list)
    local pieces, run = {}, {}
    for first = 1, #list, RUN do
        local count = math.min(RUN, #list - first + 1)
        for i = 1, count do run[i] = list[first + i - 1] & 0xffffffff end
        pieces[#pieces + 1] = RUN_FORMAT:sub(1, 1 + 2 * count):pack(table.unpack(run, 1, count))
    end
    return table.concat(pieces)
end

---@param bytes string any bytes after the last whole word are ignored
---@return integer[]
function words.unpack(bytes)
    local list, total = {}, #bytes // 4
    for first = 1, total, RUN do
        local count = math.min(RUN, total - first + 1)
        local run = { RUN_FORMAT:sub(1, 1 + 2 * count):unpack(bytes, 4 * first - 3) }
        table.move(run, 1, count, first, list)
    end
    return list
end

---@param count integer
---@param limit integer|nil the words lie below this; 2^32 by default
---@return string
function words.random(count, limit)
    local list, random, most = {}, math.random, (limit or 1 << 32) - 1
    for i = 1, count do list[i] = random(0, most) end
    return words.pack(list)
end

return words

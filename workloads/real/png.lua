local deflate = require "lib.deflate"
local image = require "lib.image"

-- PNG's filters 1 to 4 each predict a byte from its neighbours.
local PREDICTORS = {
    function(left) return left end,
    function(_, above) return above end,
    function(left, above) return (left + above) // 2 end,
    function(left, above, corner)
        local to_left, to_above = math.abs(above - corner), math.abs(left - corner)
        local to_corner = math.abs(left + above - 2 * corner)
        if to_left <= to_above and to_left <= to_corner then return left end
        return to_above <= to_corner and above or corner
    end,
}

-- Encoders choose Paeth's, the fourth, for most rows of a photograph.
local FILTERS = { 1, 2, 3, 3, 4, 4, 4, 4 }

---@param pixels string
---@param stride integer
---@return string
local function filter_rows(pixels, stride)
    local rows, above = {}, {}
    for start = 1, #pixels, stride do
        local filter = FILTERS[math.random(#FILTERS)]
        local row = { pixels:byte(start, start + stride - 1) }
        local predict, rest = PREDICTORS[filter], {}
        for i = 1, stride do
            rest[i] = row[i] - predict(row[i - 3] or 0, above[i] or 0, above[i - 3] or 0) & 255
        end
        rows[#rows + 1], above = string.char(filter, table.unpack(rest)), row
    end
    return table.concat(rows)
end

---@param kind string
---@param data string
---@return string
local function chunk(kind, data)
    local remainders, covered, crc = {}, kind .. data, 0xffffffff
    for byte = 0, 255 do
        local remainder = byte
        for _ = 1, 8 do remainder = remainder >> 1 ~ (remainder & 1) * 0xedb88320 end
        remainders[byte] = remainder
    end
    for i = 1, #covered do crc = crc >> 8 ~ remainders[(crc ~ covered:byte(i)) & 255] end
    return (">I4"):pack(#data) .. covered .. (">I4"):pack(crc ~ 0xffffffff)
end

---@param case Case
---@return string
local function input(case)
    local rows = filter_rows(image.landscape(case.width, case.height), 3 * case.width)
    local header = (">I4I4BBBBB"):pack(case.width, case.height, 8, 2, 0, 0, 0)
    return ("<s4"):pack("\x89PNG\r\n\x1a\n" .. chunk("IHDR", header)
        .. chunk("IDAT", deflate(rows)) .. chunk("IEND", ""))
end

---@type Workload
return {
    about = "stb_image decodes a PNG file: Huffman codes, copies and byte filters.",
    program = "png.c",
    cases = {
        full = { width = 768, height = 512 },
        small = { width = 160, height = 112, quick = true },
    },
    input = input,
    expect = function(_, case) return image.landscape(case.width, case.height) end,
}

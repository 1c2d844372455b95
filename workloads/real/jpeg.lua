-- Makes a baseline JPEG file with halved chroma, as cameras do. The reference decodes sample pixels
-- in floating point.

local huffman = require "lib.huffman"
local image = require "lib.image"

local TOLERANCE = 3 -- levels of 255: a decoder rounds after each of its three stages
local END_OF_BLOCK, SIXTEEN_ZEROS, RESERVED = 0, 0xf0, 256
local COMPONENTS = {
    { shrink = 1, 0.299, 0.587, 0.114, offset = -128 },
    { shrink = 2, -0.168736, -0.331264, 0.5, offset = 0 },
    { shrink = 2, 0.5, -0.418688, -0.081312, offset = 0 },
}

-- The 64 frequencies in zigzag order, each with its step of quantisation; and the cosines.
local frequencies, basis = {}, {}
for sum = 0, 14 do
    for i = math.max(0, sum - 7), math.min(sum, 7) do
        local u = sum % 2 == 0 and i or sum - i
        frequencies[#frequencies + 1] = { u = u, v = sum - u, step = 3 + 2 * sum }
    end
end
for u = 0, 7 do
    basis[u] = {}
    for x = 0, 7 do
        basis[u][x] = math.cos((2 * x + 1) * u * math.pi / 16) / math.sqrt(u == 0 and 8 or 4)
    end
end

---@return number
local function level_at(pixels, width, component, x, y)
    local sum, shrink = 0, component.shrink
    for row = y * shrink, (y + 1) * shrink - 1 do
        for column = x * shrink, (x + 1) * shrink - 1 do
            local at = 3 * (row * width + column)
            local red, green, blue = pixels:byte(at + 1, at + 3)
            sum = sum + component[1] * red + component[2] * green + component[3] * blue
        end
    end
    return sum / (shrink * shrink) + component.offset
end

---@return integer[] coefficients quantised, and in zigzag order
local function transform(pixels, width, component, left, top)
    local across, levels, block = {}, {}, {}
    for y = 0, 7 do
        for x = 0, 7 do levels[x] = level_at(pixels, width, component, left + x, top + y) end
        for u = 0, 7 do
            local sum, cosines = 0, basis[u]
            for x = 0, 7 do sum = sum + levels[x] * cosines[x] end
            across[8 * u + y] = sum
        end
    end
    for i, frequency in ipairs(frequencies) do
        local sum, first, cosines = 0, 8 * frequency.u, basis[frequency.v]
        for y = 0, 7 do sum = sum + across[first + y] * cosines[y] end
        block[i] = math.floor(sum / frequency.step + 0.5)
    end
    return block
end

---@return table[] planes for each component, its blocks by row and column
local function transform_all(case)
    local pixels, planes = image.landscape(case.width, case.height), {}
    for i, component in ipairs(COMPONENTS) do
        planes[i] = { width = case.width // component.shrink }
        planes[i].height = case.height // component.shrink
        for row = 0, planes[i].height // 8 - 1 do
            planes[i][row] = {}
            for column = 0, planes[i].width // 8 - 1 do
                planes[i][row][column] =
                    transform(pixels, case.width, component, 8 * column, 8 * row)
            end
        end
    end
    return planes
end

---@param emit fun(class: integer, symbol: integer, rest: integer) class 0 is DC, and 1 is AC
local function tokenise(planes, emit)
    local function emit_value(class, zeros, value)
        local size = huffman.bit_length(math.abs(value))
        emit(class, zeros << 4 | size, (value < 0 and value - 1 or value) % (1 << size))
    end
    local previous = { 0, 0, 0 }
    local function emit_block(component, row, column)
        local block, zeros = planes[component][row][column], 0
        emit_value(0, 0, block[1] - previous[component])
        previous[component] = block[1]
        for i = 2, 64 do
            if block[i] ~= 0 then
                for _ = 1, zeros // 16 do emit(1, SIXTEEN_ZEROS, 0) end
                emit_value(1, zeros % 16, block[i])
            end
            zeros = block[i] == 0 and zeros + 1 or 0
        end
        if zeros > 0 then emit(1, END_OF_BLOCK, 0) end
    end
    for row = 0, #planes[2] do
        for column = 0, #planes[2][row] do
            for i = 0, 3 do emit_block(1, 2 * row + i // 2, 2 * column + i % 2) end
            emit_block(2, row, column)
            emit_block(3, row, column)
        end
    end
end

local function segment(marker, data) return (">BBI2"):pack(0xff, marker, #data + 2) .. data end

---No code may be all ones, so the last one goes to a symbol that is never used.
local function code_segment(class, code)
    local per_length = { ("\0"):rep(16):byte(1, -1) }
    assert(table.remove(code.symbols) == RESERVED)
    for _, symbol in ipairs(code.symbols) do
        per_length[code.lengths[symbol]] = per_length[code.lengths[symbol]] + 1
    end
    return segment(0xc4, string.char(class << 4, table.unpack(per_length))
        .. string.char(table.unpack(code.symbols)))
end

---@return string
local function encode(planes)
    local counts = { [0] = { [RESERVED] = 0 }, { [RESERVED] = 0 } }
    tokenise(planes, function(class, symbol)
        counts[class][symbol] = (counts[class][symbol] or 0) + 1
    end)
    local codes = { [0] = huffman.code(counts[0], 16), huffman.code(counts[1], 16) }
    local bytes, pending, pending_bits, steps = {}, 0, 0, {}
    local function put(bits, count)
        pending, pending_bits = pending << count | bits, pending_bits + count
        while pending_bits >= 8 do
            pending_bits = pending_bits - 8
            local byte = pending >> pending_bits & 255
            bytes[#bytes + 1] = byte == 255 and "\xff\0" or string.char(byte)
        end
    end
    tokenise(planes, function(class, symbol, rest)
        put(codes[class].bits[symbol], codes[class].lengths[symbol])
        put(rest, symbol & 15)
    end)
    put(127, 7)
    for i, frequency in ipairs(frequencies) do steps[i] = frequency.step end
    local size = (">BI2I2"):pack(8, planes[1].height, planes[1].width)
    return "\xff\xd8" .. segment(0xdb, string.char(0, table.unpack(steps)))
        .. segment(0xc0, size .. "\3\1\x22\0\2\x11\0\3\x11\0")
        .. code_segment(0, codes[0]) .. code_segment(1, codes[1])
        .. segment(0xda, "\3\1\0\2\0\3\0\0\63\0") .. table.concat(bytes) .. "\xff\xd9"
end

---@return number level about 0; beyond an edge, that of the edge
local function decode(plane, x, y)
    x, y = math.max(0, math.min(x, plane.width - 1)), math.max(0, math.min(y, plane.height - 1))
    local sum = 0
    for i, coefficient in ipairs(plane[y // 8][x // 8]) do
        if coefficient ~= 0 then
            local each = frequencies[i]
            sum = sum + coefficient * each.step * basis[each.u][x % 8] * basis[each.v][y % 8]
        end
    end
    return math.max(-128, math.min(sum, 127))
end

---Interpolates between the four nearest levels of a halved plane.
local function decode_halved(plane, x, y)
    local near_x, near_y = x // 2, y // 2
    local far_x, far_y = near_x + x % 2 * 2 - 1, near_y + y % 2 * 2 - 1
    return (9 * decode(plane, near_x, near_y) + 3 * decode(plane, far_x, near_y)
        + 3 * decode(plane, near_x, far_y) + decode(plane, far_x, far_y)) / 16
end

---@param case Case
---@return string
local function input(case)
    local planes = transform_all(case)
    local function colour_at(x, y)
        local luma = decode(planes[1], x, y) + 128
        local blue, red = decode_halved(planes[2], x, y), decode_halved(planes[3], x, y)
        return luma + 1.402 * red, luma - 0.344136 * blue - 0.714136 * red, luma + 1.772 * blue
    end
    return ("<s4"):pack(encode(planes))
        .. image.samples(case.width, case.height, TOLERANCE, colour_at)
end

---@type Workload
return {
    about = "stb_image decodes a JPEG file: Huffman codes and fixed-point transforms.",
    program = "jpeg.c",
    cases = { -- multiples of 16
        full = { width = 896, height = 640 },
        small = { width = 176, height = 128, quick = true },
    },
    input = input,
    expect = function(_, case) return image.approval(case.width, case.height) end,
}

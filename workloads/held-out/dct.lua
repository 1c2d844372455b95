local words = require "words"

local BASIS, ZIGZAG = {}, {}
for u = 0, 7 do
    BASIS[u] = {}
    for x = 0, 7 do
        local wave = u == 0 and math.sqrt(0.5) or math.cos((2 * x + 1) * u * math.pi / 16)
        BASIS[u][x] = math.floor(512 * wave + 0.5)
        ZIGZAG[#ZIGZAG + 1] = 8 * u + x
    end
end

---@param cell integer
---@return integer
local function zigzag_rank(cell)
    local row, column = cell // 8, cell % 8
    return 8 * (row + column) + ((row + column) % 2 == 1 and row or column)
end
table.sort(ZIGZAG, function(a, b) return zigzag_rank(a) < zigzag_rank(b) end)

---@param tile table<integer, integer>
---@param first integer the cell where a row or a column starts
---@param stride integer
local function transform_line(tile, first, stride)
    local a, b, c, d = tile[first], tile[first + stride], tile[first + 2 * stride],
        tile[first + 3 * stride]
    local e, f, g, h = tile[first + 4 * stride], tile[first + 5 * stride],
        tile[first + 6 * stride], tile[first + 7 * stride]
    for u = 0, 7 do
        local w = BASIS[u]
        tile[first + u * stride] = (a * w[0] + b * w[1] + c * w[2] + d * w[3]
            + e * w[4] + f * w[5] + g * w[6] + h * w[7] + 512) // 1024
    end
end

---@param tile table<integer, integer>
---@return string
local function encode(tile)
    for i = 0, 7 do transform_line(tile, 8 * i, 1) end
    for i = 0, 7 do transform_line(tile, i, 8) end
    local code, last = "", 0
    for i, cell in ipairs(ZIGZAG) do
        local value = math.abs(tile[cell]) // (9 + i) * (tile[cell] < 0 and -1 or 1)
        if value ~= 0 then code, last = code .. string.char(i - last - 1, value & 0xff), i end
    end
    return code .. "\xff"
end

---Ripples, with some noise.
---@param case Case
---@return string
local function paint(case)
    local rows = { words.pack { case.width, case.height } }
    for y = 1, case.height do
        local row = {}
        for x = 1, case.width do row[x] = (x * x + 2 * y * y) // 256 % 224 + math.random(0, 31) end
        rows[y + 1] = string.char(table.unpack(row))
    end
    return table.concat(rows)
end

---@type Workload
return {
    about = "Transforms and quantises an image as JPEG does: nested loops of eight.",
    program = "dct.vmc",
    cases = {
        full = { width = 1024, height = 768 },
        small = { width = 128, height = 64, quick = true },
    },
    input = paint,
    expect = function(input, case)
        local codes, tile = {}, {}
        for top = 0, case.height - 1, 8 do
            for left = 0, case.width - 1, 8 do
                for i = 0, 63 do
                    tile[i] = input:byte(9 + (top + i // 8) * case.width + left + i % 8) - 128
                end
                codes[#codes + 1] = encode(tile)
            end
        end
        return table.concat(codes)
    end,
}

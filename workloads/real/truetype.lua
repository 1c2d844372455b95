-- The reference reads each glyph's outline from the font, and works out the area within it.

local prose = require "prose"

local SIZES = { 18, 20, 24, 32, 48 } -- pixels to the em
local TOLERANCE = 0.08 -- of the area: a rasteriser turns curves into straight lines
local ON_CURVE, REPEAT, SHORT_X, SAME_X = 1, 8, 2, 16 -- y's flags are one bit higher

---@class Font
---@field bytes string
---@field [string] integer where each table starts

---@return Font
local function open_font()
    local font = { bytes = assert(io.open("<DejaVuSerif.ttf>")):read("a") }
    for i = 0, (">I2"):unpack(font.bytes, 5) - 1 do
        local tag, _, offset = (">c4I4I4"):unpack(font.bytes, 13 + 16 * i)
        font[tag] = offset + 1
    end
    return font
end

---@return integer
local function number(font, format, at) return (string.unpack(">" .. format, font.bytes, at)) end

---Looks in the first character map, which has format 4.
---@return integer at where the character's outline starts
local function find_outline(font, character)
    local map = font.cmap + number(font, "I4", font.cmap + 8)
    local stride, at = number(font, "I2", map + 6), map + 14
    while number(font, "I2", at) < character do at = at + 2 end
    assert(number(font, "I2", map) == 4 and number(font, "I2", at + 2 + 3 * stride) == 0)
    local glyph = character + number(font, "I2", at + 2 + 2 * stride) & 0xffff
    if number(font, "I2", font.head + 50) == 0 then
        return font.glyf + 2 * number(font, "I2", font.loca + 2 * glyph)
    end
    return font.glyf + number(font, "I4", font.loca + 4 * glyph)
end

---@return { flags: integer, [1]: integer, [2]: integer }[]
local function read_points(font, at, count)
    local points = {}
    local function take(format)
        at = at + format:packsize()
        return number(font, format, at - format:packsize())
    end
    while #points < count do
        local flags = take("B")
        for _ = 0, flags & REPEAT ~= 0 and take("B") or 0 do
            points[#points + 1] = { flags = flags }
        end
    end
    for axis = 1, 2 do
        local place = 0
        for _, point in ipairs(points) do
            local flags = point.flags >> axis - 1
            if flags & SHORT_X ~= 0 then
                place = place + take("B") * (flags & SAME_X ~= 0 and 1 or -1)
            elseif flags & SAME_X == 0 then
                place = place + take("i2")
            end
            point[axis] = place
        end
    end
    return points
end

---The polygon of all the points, less a third of the triangle that each curve cuts off.
---@return number area signed
local function contour_area(points)
    local twice = 0
    for i, point in ipairs(points) do
        local before, after = points[i - 1] or points[#points], points[i + 1] or points[1]
        twice = twice + point[1] * after[2] - after[1] * point[2]
        if point.flags & ON_CURVE == 0 then
            local turn = (point[1] - before[1]) * (after[2] - point[2])
                - (point[2] - before[2]) * (after[1] - point[1])
            -- Between two control points, a curve ends half way.
            twice = twice - turn / 3 / (2 - (before.flags & ON_CURVE))
                / (2 - (after.flags & ON_CURVE))
        end
    end
    return twice / 2
end

---@return number area in square ems
local function glyph_area(font, character)
    local at = find_outline(font, character)
    local ends = { [0] = 0 }
    for i = 1, number(font, "i2", at) do ends[i] = number(font, "I2", at + 8 + 2 * i) + 1 end
    local hints = at + 10 + 2 * #ends
    local points, area = read_points(font, hints + 2 + number(font, "I2", hints), ends[#ends]), 0
    for i = 1, #ends do
        area = area + contour_area(table.move(points, ends[i - 1] + 1, ends[i], 1, {}))
    end
    return math.abs(area) / number(font, "I2", font.head + 18) ^ 2
end

---@param case Case
---@return string
local function input(case)
    local font, requests = open_font(), {}
    local text = prose.text(2 * case.glyphs):gsub("%f[%a]%a", string.upper):gsub("%A", "")
    for i = 1, case.glyphs do
        local size = SIZES[math.random(#SIZES)]
        local ink = 255 * size * size * glyph_area(font, text:byte(i))
        requests[i] = ("<i4i4i4i4"):pack(text:byte(i), size, ink * (1 - TOLERANCE) // 1,
            ink * (1 + TOLERANCE) // 1)
    end
    return ("<s4s4"):pack(font.bytes, table.concat(requests))
end

---@type Workload
return {
    about = "stb_truetype rasterises glyphs: floats, sorted edges and small allocations.",
    program = "truetype.c",
    cases = { full = { glyphs = 2000 }, small = { glyphs = 80, quick = true } },
    input = input,
    expect = function(_, case) return case.glyphs .. " glyphs, 0 wrong\n" end,
}

local image = require "lib.image"

local TOLERANCE = 1 -- level of 255, for rounding

---The cubic filter of Mitchell and Netravali, with B and C both a third.
---@param distance number
---@return number
local function mitchell(distance)
    local x = math.abs(distance)
    if x < 1 then return (16 + x * x * (21 * x - 36)) / 18 end
    return x < 2 and (32 + x * (-60 + x * (36 - 7 * x))) / 18 or 0
end

---The old columns or rows that go into a new one.
---@return { place: integer, weight: number }[]
local function taps(new_place, size, new_size)
    local scale, list, total = size / new_size, {}, 0
    local centre = (new_place + 0.5) * scale - 0.5
    for place = math.ceil(centre - 2 * scale), math.floor(centre + 2 * scale) do
        local weight = mitchell((place - centre) / scale)
        list[#list + 1] = { place = math.max(0, math.min(place, size - 1)), weight = weight }
        total = total + weight
    end
    for _, tap in ipairs(list) do tap.weight = tap.weight / total end
    return list
end

---@param case Case
---@return string
local function input(case)
    local pixels = image.landscape(case.width, case.height)
    local function colour_at(x, y)
        local columns, sums = taps(x, case.width, case.new_width), { 0, 0, 0 }
        for _, row in ipairs(taps(y, case.height, case.new_height)) do
            for _, column in ipairs(columns) do
                local at, weight = 3 * (row.place * case.width + column.place), column.weight
                for i = 1, 3 do sums[i] = sums[i] + row.weight * weight * pixels:byte(at + i) end
            end
        end
        return table.unpack(sums)
    end
    return ("<i4i4i4i4s4"):pack(case.width, case.height, case.new_width, case.new_height, pixels)
        .. image.samples(case.new_width, case.new_height, TOLERANCE, colour_at)
end

---@type Workload
return {
    about = "stb_image_resize shrinks an image: multiplying and adding floats.",
    program = "resize.c",
    cases = {
        full = { width = 544, height = 408, new_width = 340, new_height = 255 },
        small = { width = 128, height = 96, new_width = 80, new_height = 60, quick = true },
    },
    input = input,
    expect = function(_, case) return image.approval(case.new_width, case.new_height) end,
}

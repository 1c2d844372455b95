local words = require "words"

local ONE = 1 << 12

---@param real integer
---@param imaginary integer
---@param limit integer
---@return integer
local function escape_time(real, imaginary, limit)
    local x, y, time = 0, 0, 0
    while time < limit and x * x + y * y <= 4 * ONE * ONE do
        x, y, time = (x * x - y * y) // ONE + real, 2 * x * y // ONE + imaginary, time + 1
    end
    return time
end

---@type Workload
return {
    about = "Draws the Mandelbrot set in fixed point: one tight loop of multiplications.",
    program = "mandelbrot.vmc",
    cases = {
        full = { size = 400, step = 26, limit = 250 },
        small = { size = 40, step = 260, limit = 250, quick = true },
    },
    input = function(case) return words.pack { case.size, case.step, case.limit } end,
    expect = function(_, case)
        local pixels = {}
        for row = -case.size // 2, case.size // 2 - 1 do
            for column = 0, case.size - 1 do
                local time = escape_time(column * case.step - 2 * ONE, row * case.step, case.limit)
                pixels[#pixels + 1] = string.char(time)
            end
        end
        return table.concat(pixels)
    end,
}

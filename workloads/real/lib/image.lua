-- RGB images, three bytes to a pixel and row after row.

local image = {}

local GRID, RIDGES, PIXELS_PER_SAMPLE = 64, 4, 64

---@param level number
---@return integer
function image.clamp(level)
    return level < 0 and 0 or level > 255 and 255 or math.floor(level + 0.5)
end

---@return fun(x: number, y: number): number noise from -1 to 1, and smooth within a unit
local function smooth_noise()
    local grid = {}
    for i = 0, GRID * GRID - 1 do grid[i] = 2 * math.random() - 1 end
    return function(x, y)
        local across, down = x % 1, y % 1
        local left, right = x // 1 % GRID, (x + 1) // 1 % GRID
        local top, bottom = y // 1 % GRID * GRID, (y + 1) // 1 % GRID * GRID
        local upper = grid[top + left] * (1 - across) + grid[top + right] * across
        local lower = grid[bottom + left] * (1 - across) + grid[bottom + right] * across
        return upper * (1 - down) + lower * down
    end
end

---Has what a photograph has: a smooth sky with clouds, the sharp edges of ridges, and ground whose
---texture grows stronger towards the camera.
---@param width integer
---@param height integer
---@return string
function image.landscape(width, height)
    local noise, clamp, skylines, rows = smooth_noise(), image.clamp, {}, {}
    for ridge = 1, RIDGES do
        skylines[ridge] = {}
        for x = 1, width do
            local swell = 0.12 * noise(5 * x / width, 9 * ridge) + 0.015 * noise(x / 9, ridge)
            skylines[ridge][x] = height * (0.15 + 0.16 * ridge + swell)
        end
    end
    for y = 1, height do
        local row = {}
        for x = 1, width do
            local ridge = RIDGES
            while ridge > 0 and y < skylines[ridge][x] do ridge = ridge - 1 end
            local patch = noise(x / 60, y / 22 + 7 * ridge)
            local red, green, blue
            if ridge == 0 then
                local haze = 120 * y / height + 130 * math.max(patch - 0.2, 0)
                red, green, blue = 90 + haze, 140 + 0.7 * haze, 225 + 0.2 * haze
            else
                local light = ridge * (6 * noise(x / 2.7, y / 2.1) + math.random()) - 14 * ridge
                red, green = 135 + light + 28 * patch, 165 + light + 12 * patch
                blue = 175 + light - 20 * ridge
            end
            row[x] = string.char(clamp(red), clamp(green), clamp(blue))
        end
        rows[y] = table.concat(row)
    end
    return table.concat(rows)
end

---What check_samples in driver.h reads.
---@param width integer
---@param height integer
---@param tolerance integer
---@param colour_at fun(x: integer, y: integer): number, number, number counts from 0
---@return string
function image.samples(width, height, tolerance, colour_at)
    local samples, clamp = {}, image.clamp
    for i = 1, width * height // PIXELS_PER_SAMPLE do
        local x, y = math.random(0, width - 1), math.random(0, height - 1)
        local red, green, blue = colour_at(x, y)
        samples[i] = ("<I2I2I2I2I2"):pack(x, y, clamp(red), clamp(green), clamp(blue))
    end
    return ("<i4s4"):pack(tolerance, table.concat(samples))
end

---What check_samples prints of a good image.
---@param width integer
---@param height integer
---@return string
function image.approval(width, height)
    return ("%d x %d, 0 wrong\n"):format(width, height)
end

return image

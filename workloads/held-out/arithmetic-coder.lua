local prose = require "prose"

---@param text string
---@return string
local function encode(text)
    local odds, code, low, high, before = {}, {}, 0, 0xffffffff, 0
    for i = 1, #text do
        local byte, bits = text:byte(i), 1
        for shift = 7, 0, -1 do
            local context, bit = before * 256 + bits, byte >> shift & 1
            local chance = odds[context] or 2048
            local middle = low + (high - low) // 4096 * chance
            if bit == 1 then
                high, odds[context] = middle, chance + (4096 - chance) // 16
            else
                low, odds[context] = middle + 1, chance - chance // 16
            end
            while low >> 24 == high >> 24 do
                code[#code + 1] = string.char(low >> 24)
                low, high = (low & 0xffffff) * 256, (high & 0xffffff) * 256 + 255
            end
            bits = 2 * bits + bit
        end
        before = byte
    end
    return table.concat(code) .. (">I4"):pack(low)
end

---@type Workload
return {
    about = "Compresses and expands text with an arithmetic coder: a branch for each bit.",
    program = "arithmetic-coder.vmc",
    cases = { full = { bytes = 250000 }, small = { bytes = 3000, quick = true } },
    input = function(case) return ("<s4"):pack(prose.text(case.bytes)) end,
    expect = function(input) return encode(input:sub(5)) .. input:sub(5) end,
}

-- The reference uses Machin's formula: pi = 16 arctan(1/5) - 4 arctan(1/239).

local words = require "words"

local BASE = 1000000000

---Adds factor * arctan(1/x) to a number whose first limb is its whole part. Carries are left.
---@param sum integer[]
---@param factor integer
---@param x integer
local function add_arctangent(sum, factor, x)
    local power, sign = { math.abs(factor) * x }, factor < 0 and -1 or 1
    for odd = 1, math.ceil(9 * #sum / math.log(x, 10)), 2 do
        local power_rest, term_rest = 0, 0
        for i = 1, #sum do
            local value = power_rest * BASE + (power[i] or 0)
            power[i], power_rest = value // (x * x), value % (x * x)
            value = term_rest * BASE + power[i]
            sum[i], term_rest = sum[i] + sign * (value // odd), value % odd
        end
        sign = -sign
    end
end

---@type Workload
return {
    about = "Finds the digits of pi by a spigot: a chain of divisions.",
    program = "pi.vmc",
    cases = { full = { digits = 5200 }, small = { digits = 500, quick = true } },
    input = function(case) return words.pack { case.digits } end,
    expect = function(_, case)
        local sum = {}
        for i = 1, case.digits // 9 + 4 do sum[i] = 0 end
        add_arctangent(sum, 16, 5)
        add_arctangent(sum, -4, 239)
        for i = #sum, 2, -1 do
            sum[i - 1], sum[i] = sum[i - 1] + sum[i] // BASE, ("%09d"):format(sum[i] % BASE)
        end
        return table.concat(sum):sub(1, case.digits)
    end,
}

local words = require "words"

local PRIME, GENERATOR = 998244353, 3

---@param base integer
---@param exponent integer
---@return integer
local function power(base, exponent)
    if exponent == 0 then return 1 end
    return power(base * base % PRIME, exponent // 2) * (exponent % 2 == 1 and base or 1) % PRIME
end

---Evaluates a polynomial at the powers of `root`, from its even and its odd terms.
---@param terms integer[] missing ones are 0
---@param size integer
---@param root integer
---@return integer[]
local function evaluate(terms, size, root)
    if size == 1 then return { terms[1] or 0 } end
    local half, even, odd = size // 2, {}, {}
    for i = 1, half do even[i], odd[i] = terms[2 * i - 1], terms[2 * i] end
    even, odd = evaluate(even, half, root * root % PRIME), evaluate(odd, half, root * root % PRIME)
    local point = 1
    for i = 1, half do
        local low, high = even[i], odd[i] * point
        even[i], even[i + half] = (low + high) % PRIME, (low - high) % PRIME
        point = point * root % PRIME
    end
    return even
end

---@type Workload
return {
    about = "Multiplies polynomials by a number-theoretic transform: power-of-two strides.",
    program = "ntt.vmc",
    cases = { full = { terms = 1 << 14 }, small = { terms = 1 << 9, quick = true } },
    input = function(case)
        return words.pack { case.terms } .. words.random(2 * case.terms, PRIME)
    end,
    expect = function(input, case)
        local size = 2 * case.terms
        local root, reciprocal = power(GENERATOR, (PRIME - 1) // size), power(size, PRIME - 2)
        local a = evaluate(words.unpack(input:sub(5, 4 + 4 * case.terms)), size, root)
        local b = evaluate(words.unpack(input:sub(5 + 4 * case.terms)), size, root)
        for i = 1, size do a[i] = a[i] * b[i] % PRIME * reciprocal % PRIME end
        local product = evaluate(a, size, power(root, PRIME - 2))
        product[size] = nil
        return words.pack(product)
    end,
}

local words = require "words"

local MASK = words.MASK
local LAYOUT = "<I4I4s4s4"

-- SHA-256's constants are the fractions of the square and cube roots of the first primes.
local INITIAL, ROUND = {}, {}
for n = 2, 311 do
    local divisor = 2
    while n % divisor ~= 0 do divisor = divisor + 1 end
    if divisor == n then
        if #INITIAL < 8 then INITIAL[#INITIAL + 1] = math.floor(n ^ (1 / 2) % 1 * 2 ^ 32) end
        ROUND[#ROUND + 1] = math.floor(n ^ (1 / 3) % 1 * 2 ^ 32)
    end
end

---Rotates by shifting a word that is written twice over.
---@param state integer[]
---@param w integer[] the block's sixteen words
local function compress(state, w)
    for i = 17, 64 do
        local x, y = w[i - 15], w[i - 2]
        local xx, yy = x | x << 32, y | y << 32
        w[i] = w[i - 16] + (xx >> 7 ~ xx >> 18 ~ x >> 3)
            + w[i - 7] + (yy >> 17 ~ yy >> 19 ~ y >> 10) & MASK
    end
    local a, b, c, d, e, f, g, h = table.unpack(state)
    for i = 1, 64 do
        local aa, ee = a | a << 32, e | e << 32
        local t1 = h + (ee >> 6 ~ ee >> 11 ~ ee >> 25) + (g ~ e & (f ~ g)) + ROUND[i] + w[i]
        local t2 = (aa >> 2 ~ aa >> 13 ~ aa >> 22) + (a & b | c & (a | b))
        a, b, c, d, e, f, g, h = t1 + t2 & MASK, a, b, c, d + t1 & MASK, e, f, g
    end
    for i, word in ipairs { a, b, c, d, e, f, g, h } do state[i] = state[i] + word & MASK end
end

---@param message string
---@return string
local function sha256(message)
    local zeros = ("\0"):rep((55 - #message) % 64)
    local padded = message .. "\x80" .. zeros .. (">I8"):pack(8 * #message)
    local state = { table.unpack(INITIAL) }
    for at = 1, #padded, 64 do compress(state, { (">I4"):rep(16):unpack(padded, at) }) end
    return (">I4"):rep(8):pack(table.unpack(state))
end

---@param password string
---@return fun(message: string): string
local function keyed_hmac(password)
    local key = ("c64"):pack(#password > 64 and sha256(password) or password)
    local inner = key:gsub(".", function(c) return string.char(c:byte() ~ 0x36) end)
    local outer = key:gsub(".", function(c) return string.char(c:byte() ~ 0x5c) end)
    return function(message) return sha256(outer .. sha256(inner .. message)) end
end

---@param input string
---@return string
local function derive(input)
    local iterations, size, password, salt = LAYOUT:unpack(input)
    local hmac, key = keyed_hmac(password), ""
    while #key < size do
        local link, folded = salt .. (">I4"):pack(#key // 32 + 1), { 0, 0, 0, 0, 0, 0, 0, 0 }
        for _ = 1, iterations do
            link = hmac(link)
            for i, word in ipairs(words.unpack(link)) do folded[i] = folded[i] ~ word end
        end
        key = key .. words.pack(folded)
    end
    return key:sub(1, size)
end

---@type Workload
return {
    about = "Derives a key by PBKDF2-HMAC-SHA256: register pressure.",
    program = "pbkdf2.vmc",
    cases = { full = { iterations = 256 }, small = { iterations = 16, quick = true } },
    input = function(case)
        return LAYOUT:pack(case.iterations, 64, words.random(5), words.random(4))
    end,
    expect = derive,
}

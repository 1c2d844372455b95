-- The reference works on whole columns, with a table that substitutes and mixes at once.

local words = require "words"

---@param a integer
---@param b integer
---@return integer product in the field of AES
local function times(a, b)
    local product = 0
    for bit = 7, 0, -1 do product = product << 1 ~ (product >> 7) * 0x11b ~ (b >> bit & 1) * a end
    return product
end

local PLAIN, MIXED = {}, {}
for x = 0, 255 do
    local inverse, square = 1, x
    for _ = 1, 7 do
        square = times(square, square)
        inverse = times(inverse, square)
    end
    local twice = inverse * 0x101
    local s = (twice ~ twice >> 4 ~ twice >> 5 ~ twice >> 6 ~ twice >> 7 ~ 0x63) & 0xff
    PLAIN[x], MIXED[x] = s, times(s, 2) | s << 8 | s << 16 | times(s, 3) << 24
end

---Takes one byte from each of four columns through a table, each rotated to its row.
---@param through table<integer, integer>
---@param a integer
---@param b integer
---@param c integer
---@param d integer
---@return integer
local function column(through, a, b, c, d)
    local wide = through[a & 255] ~ through[b >> 8 & 255] << 8
        ~ through[c >> 16 & 255] << 16 ~ through[d >> 24] << 24
    return (wide ~ wide >> 32) & 0xffffffff
end

---@param input string
---@return string
local function encrypt(input)
    local keys, constant = words.unpack(input:sub(1, 16)), 1
    for i = 5, 44 do
        local word = keys[i - 1]
        if i % 4 == 1 then
            word = word >> 8 | (word & 255) << 24
            word, constant = column(PLAIN, word, word, word, word) ~ constant, times(constant, 2)
        end
        keys[i] = keys[i - 4] ~ word
    end
    local text, a, b, c, d = words.unpack(input:sub(17)), 0, 0, 0, 0
    for at = 1, #text, 4 do
        a, b, c, d = a ~ text[at], b ~ text[at + 1], c ~ text[at + 2], d ~ text[at + 3]
        for k = 1, 37, 4 do
            a, b, c, d = a ~ keys[k], b ~ keys[k + 1], c ~ keys[k + 2], d ~ keys[k + 3]
            local through = k < 37 and MIXED or PLAIN
            a, b, c, d = column(through, a, b, c, d), column(through, b, c, d, a),
                column(through, c, d, a, b), column(through, d, a, b, c)
        end
        a, b, c, d = a ~ keys[41], b ~ keys[42], c ~ keys[43], d ~ keys[44]
        text[at], text[at + 1], text[at + 2], text[at + 3] = a, b, c, d
    end
    return words.pack(text)
end

---@type Workload
return {
    about = "Encrypts with AES-128: byte tables and short fixed loops.",
    program = "aes.vmc",
    cases = { full = { blocks = 1 << 15 }, small = { blocks = 1 << 8, quick = true } },
    input = function(case) return words.random(4 + 4 * case.blocks) end,
    expect = encrypt,
}

local prose = require "prose"
local words = require "words"

local P1, P2, P3 = 0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9
local P4, P5 = 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5
local Q1, Q2, Q3 = 0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D -- the primes of 32 bits
local LOW, SECRET_BYTES, STRIPE, LEAST_FOR_XXH3 = 0xffffffff, 192, 64, 2048
local EIGHT_WORDS = "<" .. ("i8"):rep(8)

local function rotate(word, count) return word << count | word >> 64 - count end
local function mix(lane, word) return rotate(lane + word * P2, 31) * P1 end

---@param text string
---@param seed integer
---@return integer
local function xxh64(text, seed)
    local hash, at = seed + P5, 1
    if #text >= 32 then
        local a, b, c, d = seed + P1 + P2, seed + P2, seed, seed - P1
        while at + 31 <= #text do
            local w, x, y, z = ("<i8i8i8i8"):unpack(text, at)
            a, b, c, d, at = mix(a, w), mix(b, x), mix(c, y), mix(d, z), at + 32
        end
        hash = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18)
        for _, lane in ipairs { a, b, c, d } do hash = (hash ~ mix(0, lane)) * P1 + P4 end
    end
    hash = hash + #text
    while at + 7 <= #text do
        hash, at = rotate(hash ~ mix(0, ("<i8"):unpack(text, at)), 27) * P1 + P4, at + 8
    end
    if at + 3 <= #text then
        hash, at = rotate(hash ~ ("<I4"):unpack(text, at) * P1, 23) * P2 + P3, at + 4
    end
    for i = at, #text do hash = rotate(hash ~ text:byte(i) * P5, 11) * P1 end
    hash = (hash ~ hash >> 33) * P2
    hash = (hash ~ hash >> 29) * P3
    return hash ~ hash >> 32
end

---The two halves of a product of 128 bits, joined by exclusive or.
local function folded_product(a, b)
    local middle = (a >> 32) * (b & LOW) + ((a & LOW) * (b & LOW) >> 32)
    local other = (a & LOW) * (b >> 32) + (middle & LOW)
    return a * b ~ (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32)
end

---@param text string of more than 240 bytes
---@param keys integer[][] the secret's eight words from each offset
---@return integer
local function xxh3(text, keys)
    local lanes, per_block = { Q3, P1, P2, P3, P4, Q2, P5, Q1 }, (SECRET_BYTES - STRIPE) // 8
    local function accumulate(offset, key)
        local stripe = { EIGHT_WORDS:unpack(text, offset + 1) }
        for i = 1, 8 do
            local keyed = stripe[i] ~ key[i]
            lanes[i] = lanes[i] + stripe[(i - 1 ~ 1) + 1] + (keyed & LOW) * (keyed >> 32)
        end
    end
    for stripe = 0, (#text - 1) // STRIPE - 1 do
        accumulate(stripe * STRIPE, keys[stripe % per_block * 8])
        if (stripe + 1) % per_block == 0 then
            local key = keys[SECRET_BYTES - STRIPE]
            for i, lane in ipairs(lanes) do lanes[i] = (lane ~ lane >> 47 ~ key[i]) * Q1 end
        end
    end
    accumulate(#text - STRIPE, keys[SECRET_BYTES - STRIPE - 7])
    local hash, key = #text * P1, keys[11]
    for i = 1, 8, 2 do
        hash = hash + folded_product(lanes[i] ~ key[i], lanes[i + 1] ~ key[i + 1])
    end
    hash = (hash ~ hash >> 37) * 0x165667919E3779F9
    return hash ~ hash >> 32
end

---Sizes spread evenly over the powers of two, from keys to pages.
---@param case Case
---@return string
local function input(case)
    local sizes, total = {}, 0
    while total < case.bytes do
        local least = 1 << math.random(3, 11)
        sizes[#sizes + 1] = math.random(least, 2 * least - 1)
        total = total + sizes[#sizes]
    end
    return ("<i4i4s4s4s4"):pack(case.rounds, LEAST_FOR_XXH3, words.random(SECRET_BYTES // 4),
        prose.text(total + case.rounds), words.pack(sizes))
end

---@param given string
---@return string
local function expect(given)
    local rounds, _, secret, text, sizes = ("<i4i4s4s4s4"):unpack(given)
    local keys, hashes, hash = {}, {}, 0
    for at = 0, SECRET_BYTES - STRIPE do keys[at] = { EIGHT_WORDS:unpack(secret, at + 1) } end
    for round = 1, rounds do
        local at = round
        for _, size in ipairs(words.unpack(sizes)) do
            local piece = text:sub(at, at + size - 1)
            hash = size < LEAST_FOR_XXH3 and xxh64(piece, hash) or hash ~ xxh3(piece, keys)
            at = at + size
        end
        hashes[round] = ("<i8"):pack(hash)
    end
    return table.concat(hashes)
end

---@type Workload
return {
    about = "xxHash hashes keys and pages: multiplying and rotating 64-bit words.",
    program = "xxhash.c",
    cases = {
        full = { bytes = 1 << 20, rounds = 32 },
        small = { bytes = 256 << 10, rounds = 4, quick = true },
    },
    input = input,
    expect = expect,
}

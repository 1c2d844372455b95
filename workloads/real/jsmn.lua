-- The documents are pages of posts, as from a web service. What writes them also notes where each
-- token lies, so the reference parses nothing.

local prose = require "prose"
local words = require "words"

local POSTS = 40
local ORNAMENTS = { "\\n", '\\"', "\\u00e9", "\\/", "ü" }

---A value is a string of JSON, or a list of values; an object's has keys and values in turn.
---@param next_word fun(): string
---@return table
local function random_page(next_word)
    local function phrase(most)
        local pieces = {}
        for i = 1, math.random(most) do
            pieces[i] = next_word() .. (ORNAMENTS[math.random(12 * #ORNAMENTS)] or "")
        end
        return '"' .. table.concat(pieces, " ") .. '"'
    end
    local function count(most) return tostring(math.random(0, most)) end
    local function degrees() return ("%.5f"):format(180 * math.random() - 90) end
    local function post(depth)
        local tags, replies = {}, {}
        for i = 1, math.random(0, 4) do tags[i] = phrase(1) end
        for i = 1, math.random(0, 2 - depth) do replies[i] = post(depth + 1) end
        local author = { is_object = true, "name", phrase(2), "followers", count(50000),
            "verified", tostring(math.random(9) == 1) }
        return { is_object = true, "id", count(1 << 40), "author", author, "text", phrase(30),
            "place", math.random(3) == 1 and { degrees(), degrees() } or "null",
            "tags", tags, "likes", count(900), "replies", replies }
    end
    local posts = {}
    for i = 1, POSTS do posts[i] = post(0) end
    return { is_object = true, "total", count(9999), "posts", posts }
end

---@param page table
---@param is_indented boolean
---@return string text, string tokens the start, end and number of children of each
local function write(page, is_indented)
    local pieces, size, tokens = {}, 0, {}
    local function put(text) pieces[#pieces + 1], size = text, size + #text end
    local function put_scalar(text, children)
        local quote = text:find('^"') and 1 or 0
        table.move({ size + quote, size + #text - quote, children }, 1, 3, #tokens + 1, tokens)
        put(text)
    end
    local function put_value(value, depth)
        if type(value) == "string" then return put_scalar(value, 0) end
        local row, step = #tokens, value.is_object and 2 or 1
        table.move({ size, 0, #value // step }, 1, 3, row + 1, tokens)
        put(value.is_object and "{" or "[")
        for i = step, #value, step do
            put((i > step and "," or "") .. (is_indented and "\n" .. ("  "):rep(depth) or ""))
            if value.is_object then
                put_scalar('"' .. value[i - 1] .. '"', 1)
                put(is_indented and ": " or ":")
            end
            put_value(value[i], depth + 1)
        end
        put(value.is_object and "}" or "]")
        tokens[row + 2] = size
    end
    put_value(page, 1)
    return table.concat(pieces), words.pack(tokens)
end

---@param case Case
---@return string input, string output
local function generate(case)
    local next_word, texts, tokens = prose.words(), {}, {}
    for i = 1, case.documents do
        texts[i], tokens[i] = write(random_page(next_word), i % 2 == 0)
        texts[i] = ("<s4"):pack(texts[i])
    end
    return ("<i4"):pack(case.documents) .. table.concat(texts), table.concat(tokens)
end

---@type Workload
return {
    about = "jsmn splits JSON into tokens: a branch on every byte.",
    program = "jsmn.c",
    cases = { full = { documents = 180 }, small = { documents = 4, quick = true } },
    input = function(case) return (generate(case)) end,
    expect = function(_, case) return select(2, generate(case)) end,
}

-- The reference does the five jobs of duktape.js in Lua.

local prose = require "prose"

local JOB = '{"text": "%s", "orders": [%s], "keys": [%s], "steps": %d, "letters": %d}'

---@param case Case
---@return table
local function make_job(case)
    local job = { text = prose.text(case.bytes):gsub("\n", " "), orders = {}, keys = {} }
    for i = 1, case.orders do
        job.orders[i] = {}
        for j = 1, math.random(6) do
            job.orders[i][j] = { count = math.random(4), price = math.random(99, 9999) }
        end
    end
    for i = 1, case.keys do job.keys[i] = math.random(10000) end
    return job
end

---@param case Case
---@return string
local function input(case)
    local job, orders = make_job(case), {}
    for i, order in ipairs(job.orders) do
        for j, item in ipairs(order) do
            order[j] = ('{"count": %d, "price": %d}'):format(item.count, item.price)
        end
        orders[i] = ('{"id": %d, "items": [%s]}'):format(i, table.concat(order, ", "))
    end
    local json = JOB:format(job.text, table.concat(orders, ", "), table.concat(job.keys, ", "),
        case.steps, case.letters)
    return ("<s4s4"):pack(assert(io.open("duktape.js")):read("a"), json)
end

local function commonest_words(text)
    local counts, list = {}, {}
    for word in text:gmatch("%l+") do counts[word] = (counts[word] or 0) + 1 end
    for word in pairs(counts) do list[#list + 1] = word end
    table.sort(list, function(a, b) return counts[a] > counts[b] end) -- ties stay in order
    for i = 1, 10 do list[i] = list[i]:upper() .. "=" .. counts[list[i]] end
    return table.concat(list, " ", 1, 10)
end

local function takings(orders)
    local sums = {}
    for i, order in ipairs(orders) do
        sums[i] = 0
        for _, item in ipairs(order) do
            if item.count > 1 then sums[i] = sums[i] + item.count * item.price end
        end
    end
    return "[" .. table.concat(sums, ",") .. "]"
end

local function tree_shape(keys)
    local root, total = { key = 5000 }, 0
    for _, key in ipairs(keys) do
        local node = root
        while node[key < node.key] do node, total = node[key < node.key], total + 1 end
        node[key < node.key], total = { key = key }, total + 1
    end
    return total
end

local function orbit(steps)
    local x, y, vx, vy = 1.0, 0.0, 0.0, 1.1
    for _ = 1, steps do
        local square = x * x + y * y
        local pull = 0.01 / (square * math.sqrt(square))
        vx, vy = vx - x * pull, vy - y * pull
        x, y = x + vx * 0.01, y + vy * 0.01
    end
    return math.floor(x * 1e9) .. " " .. math.floor(y * 1e9)
end

local function overlap(a, b)
    local above = {}
    for i = 1, #a do
        local row = {}
        for j = 1, #b do
            row[j] = a:byte(i) == b:byte(j) and (above[j - 1] or 0) + 1
                or math.max(above[j] or 0, row[j - 1] or 0)
        end
        above = row
    end
    return above[#b]
end

---@param case Case
---@return string
local function expect(_, case)
    local job = make_job(case)
    return table.concat({
        commonest_words(job.text), takings(job.orders), tree_shape(job.keys), orbit(case.steps),
        overlap(job.text:sub(1, case.letters), job.text:sub(-case.letters)), "",
    }, "\n")
end

---@type Workload
return {
    about = "Duktape compiles and runs JavaScript: a large interpreter, with its collector.",
    program = "duktape.c",
    include = { "lib/no-setjmp" },
    cases = {
        full = { bytes = 2500, orders = 250, keys = 200, steps = 3000, letters = 80 },
        small = { bytes = 120, orders = 4, keys = 8, steps = 30, letters = 8, quick = true },
    },
    input = input,
    expect = expect,
}

-- Replaces the functions whose results differ between processes: Lua's own go by addresses, by a
-- hash that is seeded from the clock, and by random pivots.

---@type Natives, table
local natives, environment = ...

local birth, sort, move = natives.birth, table.sort, table.move
local find, format, gsub = string.find, string.format, string.gsub

local REFERENCES = { table = true, ["function"] = true, thread = true, userdata = true }

-- Values that have no birth number are numbered as they are first met, from far above those.
local met, met_count = {}, 1 << 30

---@param value any a reference or a string
---@return integer
local function number_of(value)
    local number = birth(value) or met[value]
    if number then return number end
    met_count = met_count + 1
    met[value] = met_count
    return met_count
end

---@param a any
---@param b any
---@return boolean
local function key_precedes(a, b)
    local kind = type(a)
    if kind ~= type(b) then return kind < type(b) end
    if kind == "number" or kind == "string" then return a < b end
    if kind == "boolean" then return b and not a end
    return number_of(a) < number_of(b)
end

---@param container table
---@return any[]
local function sorted_keys(container)
    local keys = {}
    for key in next, container do keys[#keys + 1] = key end
    sort(keys, key_precedes)
    return keys
end

---@param value any
---@param name string of the function that it was given to
local function check_table(value, name)
    if type(value) ~= "table" then error(name .. " needs a table, not " .. type(value), 0) end
end

function environment.pairs(container)
    local metatable = debug.getmetatable(container)
    if metatable and metatable.__pairs then return pairs(container) end
    check_table(container, "pairs")
    local keys, index = sorted_keys(container), 0
    return function()
        repeat index = index + 1 until keys[index] == nil or container[keys[index]] ~= nil
        local key = keys[index]
        if key ~= nil then return key, container[key] end
        return nil
    end
end

---The keys of each table that `next` is going through, and the index of the one that it gave last.
---@type table<table, {keys: any[], index: integer}>
local walks = setmetatable({}, { __mode = "k" })

---@param keys any[]
---@param key any
---@return integer count of the keys up to this one, which need not be among them
local function count_up_to(keys, key)
    local low, high = 0, #keys
    while low < high do
        local middle = (low + high + 1) // 2
        if key_precedes(key, keys[middle]) then high = middle - 1 else low = middle end
    end
    return low
end

-- The first key is found without sorting, since a script often wants no more than that.
function environment.next(container, key)
    check_table(container, "next")
    if key == nil then
        walks[container] = nil
        for each in next, container do
            if key == nil or key_precedes(each, key) then key = each end
        end
    else
        local walk = walks[container] or { keys = sorted_keys(container), index = 0 }
        local keys, index = walk.keys, walk.index
        if not rawequal(keys[index], key) then index = count_up_to(keys, key) end
        repeat index = index + 1 until keys[index] == nil or rawget(container, keys[index]) ~= nil
        key, walk.index = keys[index], index
        walks[container] = key ~= nil and walk or nil
    end
    if key == nil then return nil end
    return key, rawget(container, key)
end

---@param list any[]
---@return boolean
local function ties_are_alike(list)
    local first = math.type(list[1]) or type(list[1])
    for i = 2, #list do
        if (math.type(list[i]) or type(list[i])) ~= first then return false end
    end
    return first == "integer" or first == "string"
end

---@param a any
---@param b any
---@return boolean
local function is_less(a, b) return a < b end

-- A merge sort, which leaves ties in the order that they came in.
function environment.table.sort(list, precedes)
    check_table(list, "table.sort")
    if precedes == nil and ties_are_alike(list) then return sort(list) end
    precedes = precedes or is_less
    local count, width = #list, 1
    local from, to = move(list, 1, count, 1, {}), {}
    while width < count do
        for start = 1, count, 2 * width do
            local middle, finish = start + width, math.min(start + 2 * width, count + 1)
            local left, right = start, middle
            for i = start, finish - 1 do
                if right < finish and (left == middle or precedes(from[right], from[left])) then
                    to[i], right = from[right], right + 1
                else
                    to[i], left = from[left], left + 1
                end
            end
        end
        from, to, width = to, from, 2 * width
    end
    move(from, 1, count, 1, list)
end

---@param value any
---@return string
local function address_of(value)
    if not REFERENCES[type(value)] and type(value) ~= "string" then return "(null)" end
    return format("0x%08x", number_of(value))
end

function environment.tostring(...)
    local text, value = tostring(...), ...
    if not REFERENCES[type(value)] then return text end
    local shown = io.type(value) and "0x%x+" or format("%p", value)
    return (gsub(text, shown, address_of(value)))
end

---@param ... any
---@return boolean
local function any_is_reference(...)
    for i = 1, select("#", ...) do
        if REFERENCES[type((select(i, ...)))] then return true end
    end
    return false
end

local to_text = environment.tostring
local CONVERSION = "(%%[^%a%%]*)([%a%%])"

function environment.string.format(template, ...)
    local is_text = type(template) == "string"
    if not (is_text and (find(template, "p", 1, true) or any_is_reference(...))) then
        return format(template, ...)
    end
    local values, index = table.pack(...), 0
    template = gsub(template, CONVERSION, function(flags, letter)
        index = letter == "%" and index or index + 1
        if letter == "s" and index <= values.n then values[index] = to_text(values[index]) end
        if letter == "p" then values[index] = address_of(values[index]) end
        return letter == "p" and flags .. "s"
    end)
    return format(template, table.unpack(values, 1, values.n))
end

function environment.math.randomseed(seed, ...)
    if seed == nil then error("math.randomseed needs a seed, so that runs repeat", 0) end
    return math.randomseed(seed, ...)
end

-- The memory in use depends on the hash's seed, and on the length of the script's path.
function environment.collectgarbage(option, ...)
    if option == "count" then return 0.0 end
    local result = collectgarbage(option, ...)
    return option == "step" or result
end

-- The libraries' own functions are met in a fixed order, in case they serve as keys.
for _, library in environment.pairs(environment) do
    for _, member in environment.pairs(type(library) == "table" and library or { library }) do
        if type(member) == "function" then number_of(member) end
    end
end

-- The globals that a workload's script sees. It can compute, and read what lies in its folder. It
-- cannot run programs, write files or load native code, and it finds nothing that varies by run.

---@type Natives
local natives = ...

local SHARED = [[assert collectgarbage error getmetatable ipairs next pcall rawequal rawget rawlen
    rawset select setmetatable tonumber tostring type xpcall _VERSION]]

local environment = {}
for name in SHARED:gmatch("%S+") do environment[name] = _G[name] end
for _, name in ipairs { "coroutine", "math", "string", "table", "utf8" } do
    environment[name] = {}
    for key, value in pairs(_G[name]) do environment[name][key] = value end
end
environment._G = environment

-- The script has copies of the libraries, so that nothing it changes can alter the checks below.
getmetatable("").__index = environment.string
local find, format, gsub, write = string.find, string.format, string.gsub, io.stderr.write

---Gives a library whose missing members explain themselves.
---@param name string
---@param members table
---@return table
local function restricted(name, members)
    return setmetatable(members, {
        __index = function(_, key)
            error(format("%s.%s is not available: a workload's script cannot run programs, "
                .. "write files, load native code or read the clock", name, key), 0)
        end,
    })
end

---@param name string relative to the script's folder
---@return string|nil path nil if there is no such file
local function beside(name)
    if type(name) ~= "string" then error("a file's name must be a string", 0) end
    local folder = gsub(natives.folder, "/?$", "/", 1)
    local path = natives.real_path(find(name, "^/") and name or folder .. name)
    if path and find(path, folder, 1, true) ~= 1 then
        error(format("cannot read %s: a script reads only files in its own folder", name), 0)
    end
    return path
end

---@param name string
---@return string
local function missing(name)
    return format("there is no file %s beside the script", name)
end

---@param name string
---@return string
local function existing(name)
    return beside(name) or error(missing(name), 0)
end

environment.os = restricted("os", {})
environment.debug = restricted("debug", {})
environment.package = restricted("package", {})
environment.io = restricted("io", {
    type = io.type,
    lines = function(name, ...) return io.lines(existing(name), ...) end,
    open = function(name, mode)
        if mode and mode ~= "r" and mode ~= "rb" then
            error("a workload's script cannot write files", 0)
        end
        local path = beside(name)
        if not path then return nil, missing(name) end
        return io.open(path, "rb")
    end,
})

-- Standard output carries results.
function environment.print(...)
    local words = table.pack(...)
    for i = 1, words.n do words[i] = tostring(words[i]) end
    write(io.stderr, table.concat(words, "\t"), "\n")
end

-- Lua does not verify precompiled chunks, so only text is loaded.
function environment.load(chunk, name, _, globals)
    return load(chunk, name, "t", globals or environment)
end

function environment.dofile(name)
    return natives.compile(environment, existing(name))()
end

local modules = {}

function environment.require(name)
    if modules[name] == nil then
        local file = gsub(name, "%.", "/") .. ".lua"
        local path = beside(file) or natives.real_path(natives.share .. "/workloads/lib/" .. file)
        local module = natives.compile(environment, path or error(missing(file), 0))(name)
        modules[name] = module == nil or module
    end
    return modules[name]
end

function environment.math.randomseed(seed, ...)
    if seed == nil then error("math.randomseed needs a seed, so that runs repeat", 0) end
    return math.randomseed(seed, ...)
end

---@param a any
---@param b any
---@return boolean
local function key_precedes(a, b)
    if type(a) ~= type(b) then return type(a) < type(b) end
    if type(a) == "number" or type(a) == "string" then return a < b end
    return tostring(a) < tostring(b)
end

-- Lua's own order of string keys changes with every process.
function environment.pairs(container)
    local metatable = debug.getmetatable(container)
    if metatable and metatable.__pairs then return pairs(container) end
    if type(container) ~= "table" then error("pairs needs a table, not " .. type(container), 0) end
    local keys, index = {}, 0
    for key in next, container do keys[#keys + 1] = key end
    table.sort(keys, key_precedes)
    return function()
        repeat index = index + 1 until keys[index] == nil or container[keys[index]] ~= nil
        return keys[index], container[keys[index]]
    end
end

return environment

-- The globals that a workload's script sees. It can compute, and read what lies in its folder. It
-- cannot run programs, write files or load native code. repeatable.lua completes the set.

---@type Natives
local natives = ...

local SHARED = [[assert error getmetatable ipairs pcall rawequal rawget rawlen rawset select
    setmetatable tonumber type xpcall _VERSION]]

local environment = {}
for name in SHARED:gmatch("%S+") do environment[name] = _G[name] end
for _, name in ipairs { "coroutine", "math", "string", "table", "utf8" } do
    environment[name] = {}
    for key, value in pairs(_G[name]) do environment[name][key] = value end
end
environment._G = environment

-- The script has copies of the libraries, so that nothing it changes can alter the checks below.
getmetatable("").__index = environment.string
local find, format, gsub, match = string.find, string.format, string.gsub, string.match
local write = io.stderr.write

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

---@param name string relative to the script's folder, or <NAME> for a package's file
---@return string|nil path nil if there is no such file
local function beside(name)
    if type(name) ~= "string" then error("a file's name must be a string", 0) end
    local packaged = match(name, "^<(.+)>$")
    if packaged then
        return natives.packaged(packaged)
            or error(format("no installed package of workloads/packages.txt supplies %s", name), 0)
    end
    local whole = find(name, "^/") and name or natives.folder .. "/" .. name
    local path = natives.find(whole, natives.folder)
    if path == false then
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
    for i = 1, words.n do words[i] = environment.tostring(words[i]) end
    write(io.stderr, table.concat(words, "\t"), "\n")
end

-- Lua does not verify precompiled chunks, so only text is loaded.
function environment.load(chunk, name, _, globals)
    return load(chunk, name, "t", globals or environment)
end

function environment.dofile(name)
    return natives.compile(environment, existing(name))()
end

local LIBRARY = natives.share .. "/workloads/lib/"
local modules = {}

function environment.require(name)
    if modules[name] == nil then
        local file = gsub(name, "%.", "/") .. ".lua"
        local path = beside(file) or natives.find(LIBRARY .. file, LIBRARY)
        local module = natives.compile(environment, path or error(missing(file), 0))(name)
        modules[name] = module == nil or module
    end
    return modules[name]
end

return environment

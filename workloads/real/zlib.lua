local prose = require "prose"

---@type Workload
return {
    about = "stb compresses a text and inflates it: hash chains, matching and bit streams.",
    program = "zlib.c",
    cases = { full = { bytes = 256 << 10 }, small = { bytes = 12 << 10, quick = true } },
    input = function(case) return ("<s4"):pack(prose.text(case.bytes)) end,
    expect = function(_, case) return prose.text(case.bytes) end,
}

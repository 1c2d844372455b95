local image = require "lib.image"

---@type Workload
return {
    about = "QOI encodes an image and decodes it: a branch on every pixel.",
    program = "qoi.c",
    cases = {
        full = { width = 896, height = 640 },
        small = { width = 176, height = 128, quick = true },
    },
    input = function(case)
        return ("<i4i4s4"):pack(case.width, case.height, image.landscape(case.width, case.height))
    end,
    expect = function(_, case) return image.landscape(case.width, case.height) end,
}

local words = require "words"

---@type Workload
return {
    about = "Scans, filters and aggregates rows: through generators, and through arrays.",
    cases = {
        generators = { program = "generators.vmc", rows = 1 << 16 },
        materialised = { program = "materialised.vmc", rows = 1 << 16 },
        ["generators-small"] = { program = "generators.vmc", rows = 1 << 11, quick = true },
        ["materialised-small"] = { program = "materialised.vmc", rows = 1 << 11, quick = true },
    },
    input = function(case)
        local limits = {}
        for limit = 4, 252, 8 do limits[#limits + 1] = string.char(limit) end
        return words.pack { case.rows } .. words.random(case.rows) .. table.concat(limits)
    end,
    expect = function(input, case)
        local rows, output = words.unpack(input:sub(5, 4 + 4 * case.rows)), {}
        for i, limit in ipairs { input:byte(5 + 4 * case.rows, -1) } do
            local totals = { 0, 0, 0, 0, 0, 0, 0, 0 }
            for _, row in ipairs(rows) do
                local price, quantity, region = row & 0xffff, row >> 16 & 0xff, (row >> 24) % 8 + 1
                if quantity < limit then totals[region] = totals[region] + price * quantity end
            end
            output[i] = words.pack(totals)
        end
        return table.concat(output)
    end,
}

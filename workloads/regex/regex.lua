local prose = require "prose"
local words = require "words"

-- Each expression, with the Lua patterns that together match the same lines.
---@type { regex: string, patterns: string[] }[]
local SEARCHES = {
    { regex = "(ch|st)[aeiou]+ng", patterns = { "ch[aeiou]+ng", "st[aeiou]+ng" } },
    { regex = " w[^ ]*ou?n ", patterns = { " w[^ ]*ou?n " } },
    { regex = "ka.*ly.*(ed|er)[.]", patterns = { "ka.*ly.*ed%.", "ka.*ly.*er%." } },
    { regex = "([b-h]an)+ [m-t]y", patterns = { "[b-h]an [m-t]y" } },
}

---@type Workload
return {
    about = "Matches regular expressions by simulating an NFA: small tables and recursion.",
    program = "regex.vmc",
    cases = { full = { bytes = 160 << 10 }, small = { bytes = 6 << 10, quick = true } },
    input = function(case)
        local lines = {}
        for i, search in ipairs(SEARCHES) do lines[i] = search.regex .. "\n" end
        return table.concat(lines) .. "\n" .. prose.text(case.bytes) .. "\n"
    end,
    expect = function(input)
        local counts = {}
        for i, search in ipairs(SEARCHES) do
            counts[i] = 0
            for line in input:match("\n\n(.*)"):gmatch("(.-)\n") do
                local found = false
                for _, pattern in ipairs(search.patterns) do found = found or line:find(pattern) end
                counts[i] = counts[i] + (found and 1 or 0)
            end
        end
        return words.pack(counts)
    end,
}

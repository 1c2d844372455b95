local words = require "words"

---@type Workload
return {
    about = "Follows a random ring of pointers through 64 MiB: cache and TLB misses.",
    program = "pointer-chase.vmc",
    memory = 64 << 20,
    cases = {
        full = { nodes = 1 << 19, hops = 3 << 18 },
        small = { nodes = 1 << 13, hops = 1 << 16, quick = true },
    },
    input = function(case)
        local order = {}
        for i = 1, case.nodes do
            local j = math.random(i)
            order[i] = order[j]
            order[j] = i - 1
        end
        return words.pack { case.hops, case.nodes } .. words.pack(order)
    end,
    expect = function(input, case)
        local order, hash = words.unpack(input:sub(9)), 0
        for hop = 1, case.hops do hash = hash * 31 + order[hop % #order + 1] end
        return words.pack { hash }
    end,
}

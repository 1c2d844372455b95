local words = require "words"

---@type Workload
return {
    about = "Sieves the primes below four million: strided stores over 4 MB.",
    program = "sieve.vmc",
    cases = { full = { limit = 4000000 }, small = { limit = 100000, quick = true } },
    input = function(case) return words.pack { case.limit } end,
    expect = function(_, case)
        local last, prime, count, sum = (case.limit - 2) // 2, {}, 1, 2
        for i = 1, last do prime[i] = true end -- of the odd number 2i + 1
        for i = 1, last do
            if prime[i] then
                count, sum = count + 1, sum + 2 * i + 1
                for j = 2 * i * (i + 1), last, 2 * i + 1 do prime[j] = false end
            end
        end
        return words.pack { count, sum }
    end,
}

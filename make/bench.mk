# `make bench` runs the suite and writes report.html; BENCH_FLAGS=--quick makes it short.
# `make benchmark` times vmduel's own commands.

.PHONY: bench benchmark

bench: all
	$(BUILD)/vmduel bench --html report.html $(BENCH_FLAGS)

benchmark: all
	tests/benchmark/commands.sh $(BUILD)/vmduel

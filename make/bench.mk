# `make bench` runs the suite and writes report.html; BENCH_FLAGS=--quick makes it short.
# `make benchmark` times vmduel's own commands.

.PHONY: bench benchmark benchmark-instructions

bench: all
	$(BUILD)/vmduel bench $(if $(HAS_PAGE),--html report.html) $(BENCH_FLAGS)

benchmark: all
	tools/benchmark/commands.sh $(BUILD)/vmduel

benchmark-instructions: all
	tools/benchmark/instructions.sh $(BUILD)/vmduel $(or $(ENGINES),$(shell sed -n 's/^bench=//p' vms/defaults.ini | tr , ' '))

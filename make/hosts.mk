# `make test-hosts` runs the examples of docs/hosts.md against an sshd and a Slurm of its own.

.PHONY: test-hosts
test-hosts: all
	VMDUEL_CACHE=$(abspath $(BUILD))/test-cache tests/hosts/check.sh $(BUILD)/vmduel $(BENCH_FLAGS)

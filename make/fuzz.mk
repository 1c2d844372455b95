# Searches that run longer than the tests. docs/testing.md describes them.

SEEDS ?= 100000
FROM ?= 1
ENGINES ?=

.PHONY: fuzz

fuzz: $(BUILD)/fuzz all
	@VMDUEL_CACHE=$(abspath $(BUILD))/test-cache $< '$(FROM)' '$(SEEDS)' '$(ENGINES)'

$(BUILD)/fuzz: $(BUILD)/objects/tests/fuzz/fuzz.o $(BUILD)/libtests.a $(BUILD)/libvmduel.a \
		| $(BUILD)/share
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

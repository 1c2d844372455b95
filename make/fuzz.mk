# Searches that run longer than the tests. docs/internals/testing.md describes them.

SEEDS ?= 100000
FROM ?= 1
ENGINES ?=

.PHONY: fuzz

fuzz: $(BUILD)/fuzz all
	@VMDUEL_CACHE=$(abspath $(BUILD))/test-cache $< '$(FROM)' '$(SEEDS)' '$(ENGINES)'

$(BUILD)/fuzz: $(BUILD)/objects/tests/fuzz/fuzz.o $(BUILD)/libtests.a $(BUILD)/libvmduel.a \
		| $(BUILD)/share
	$(LINK)

FUZZ_SECONDS ?= 600
FUZZ_TARGETS := vmc isa verifier wasm
FUZZ_BUILD = $(BUILD)/libfuzzer
# clang 19 takes the end of an empty list, NULL + 0, for a pointer overflow. `make sanitize` has
# gcc's form of that check, which does not.
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=pointer-overflow \
	-fno-sanitize-recover=all
FUZZ_ENVIRONMENT = VMDUEL_CACHE=$(abspath $(BUILD))/test-cache G_SLICE=always-malloc
FUZZ_HARNESS = $(BUILD)/objects/tests/libfuzzer/harness.o $(BUILD)/libtests.a $(BUILD)/libvmduel.a

.PHONY: libfuzzer libfuzzer-prepare $(FUZZ_TARGETS:%=libfuzzer-%)

libfuzzer: $(FUZZ_TARGETS:%=libfuzzer-%)

$(FUZZ_TARGETS:%=libfuzzer-%): libfuzzer-%: libfuzzer-prepare
	$(FUZZ_ENVIRONMENT) $(FUZZ_BUILD)/target-$* -max_total_time=$(FUZZ_SECONDS) -timeout=30 \
		-max_len=8192 -artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_BUILD)/corpus/$*

libfuzzer-prepare: $(BUILD)/libfuzzer-seeds
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang-19 CFLAGS='$(FUZZ_FLAGS)' \
		$(FUZZ_TARGETS:%=$(FUZZ_BUILD)/target-%)
	mkdir -p $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/corpus/%)
	$(FUZZ_ENVIRONMENT) $< $(FUZZ_BUILD)/corpus
	tests/libfuzzer/wasm_seeds.sh $(FUZZ_BUILD)/corpus/wasm

$(BUILD)/libfuzzer-seeds: $(BUILD)/objects/tests/libfuzzer/seeds.o $(FUZZ_HARNESS) | $(BUILD)/share
	$(LINK)

$(FUZZ_TARGETS:%=$(BUILD)/target-%): $(BUILD)/target-%: $(BUILD)/objects/tests/libfuzzer/%.o \
		$(FUZZ_HARNESS) | $(BUILD)/share
	$(LINK) -fsanitize=fuzzer

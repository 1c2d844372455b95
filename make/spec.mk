# `make spec SPEC=FOLDER` runs WebAssembly's specification tests. SPEC may also list .wast files,
# and ENGINES chooses the engines. docs/internals/testing.md describes it.

.PHONY: spec
spec: $(BUILD)/spec all
	@VMDUEL_CACHE=$(abspath $(BUILD))/test-cache $< '$(ENGINES)' $(SPEC)

$(BUILD)/spec: $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard tools/spec/*.c)) \
		$(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)

test-wasm: $(BUILD)/spec

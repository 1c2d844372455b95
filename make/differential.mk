# Random WebAssembly, on our engines and on Node. docs/internals/testing.md describes it.

ANSWERS ?= $(BUILD)/answers

# Without the first, Node 20's WASI aborts on a program that grows its memory.
NODE_FLAGS := --no-turbo-fast-api-calls --experimental-wasm-type-reflection --no-warnings

# $(call against_node,KIND,FROM,COUNT)
against_node = answers=$$(CLANG=$$(make/find.sh clang) node $(NODE_FLAGS) \
		tools/differential/prepare.mjs $(1) '$(ANSWERS)/$(1)' '$(2)' '$(3)') && \
	VMDUEL_CACHE=$(abspath $(BUILD))/test-cache $(BUILD)/differential '$(ENGINES)' $$answers

.PHONY: csmith wasm-fuzz test test-node

csmith wasm-fuzz test-node test-differential: $(BUILD)/differential all

csmith:
	@$(call against_node,$@,$(FROM),$(or $(COUNT),2000))

wasm-fuzz:
	@$(call against_node,$@,$(FROM),$(or $(COUNT),5000))

test: test-node
test-node:
	$(call step,TEST,csmith) $(call against_node,csmith,1,8)
	$(call step,TEST,wasm-fuzz) $(call against_node,wasm-fuzz,1,40)

$(BUILD)/differential: $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard tools/differential/*.c)) \
		$(BUILD)/libtests.a $(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)

# The JIT's LLVM half, a library beside the executable. Without LLVM 19 it is left out.

LLVM := $(shell $(if $(filter undefined,$(origin LLVM_CONFIG)),,LLVM_CONFIG='$(LLVM_CONFIG)') \
	make/find.sh llvm-config)

ifeq ($(LLVM),)
OMISSIONS += 'the JIT, which needs LLVM 19 and its headers'
else
JIT_LIBRARY := $(BUILD)/vmduel-jit.so
JIT_FLAGS := -isystem $(shell $(LLVM) --includedir)
JIT_OBJECTS := $(patsubst %.c,$(BUILD)/objects/jit/%.o,$(wildcard vms/jit/llvm/*.c) \
	compiler/ops/op.c)

all: $(JIT_LIBRARY)

# The cache keeps the JIT's code under this hash.
$(BUILD)/hashes/engines.checked: $(sort $(wildcard vms/jit/llvm/*.[ch]))

$(JIT_OBJECTS): $(BUILD)/objects/jit/%.o: %.c
	@mkdir -p $(@D)
	$(call step,CC,$<) $(CC) $(PROJECT_FLAGS) $(JIT_FLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC \
		-fvisibility=hidden -MMD -MP -c $< -o $@

$(JIT_LIBRARY): $(JIT_OBJECTS)
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -shared $^ \
		$(shell $(LLVM) --link-shared --ldflags --libs) $(shell pkg-config --libs glib-2.0) -o $@

-include $(JIT_OBJECTS:.o=.d)
endif

.PHONY: benchmark-auto benchmark-thresholds
benchmark-auto: all
	tools/benchmark/auto.sh $(BUILD)/vmduel

benchmark-thresholds: all
	tools/benchmark/calibrate.sh $(BUILD)/vmduel

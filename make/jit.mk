# The JIT's LLVM half, a module beside the executable. Without LLVM 19 it is left out.

LLVM_CONFIG ?= $(shell command -v llvm-config-19 || command -v llvm-config)
LLVM_INCLUDE := $(if $(LLVM_CONFIG),$(shell $(LLVM_CONFIG) --version 2>/dev/null | \
	grep -q '^19\.' && $(LLVM_CONFIG) --includedir))

ifneq ($(and $(LLVM_INCLUDE),$(wildcard $(LLVM_INCLUDE)/llvm-c/LLJIT.h)),)
JIT_MODULE := $(BUILD)/vmduel-jit.so
JIT_FLAGS := -isystem $(LLVM_INCLUDE)
JIT_OBJECTS := $(patsubst %.c,$(BUILD)/objects/jit/%.o,$(wildcard vms/jit/module/*.c) \
	compiler/support/op.c)

all: $(JIT_MODULE)

$(JIT_OBJECTS): $(BUILD)/objects/jit/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(JIT_FLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -MP \
		-c $< -o $@

$(JIT_MODULE): $(JIT_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ $(shell $(LLVM_CONFIG) --link-shared --ldflags --libs) \
		$(shell pkg-config --libs glib-2.0) -o $@

-include $(JIT_OBJECTS:.o=.d)
endif

.PHONY: benchmark-auto benchmark-thresholds
benchmark-auto: all
	tests/benchmark/auto.sh $(BUILD)/vmduel

benchmark-thresholds: all
	tests/benchmark/calibrate.sh $(BUILD)/vmduel

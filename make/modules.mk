# Mined rows are cached under a hash that includes the sources which decide them.

MINING_SOURCES := $(sort $(wildcard compiler/*/*.[ch] vms/mine/*.[ch] vms/direct/*.[ch]) \
	vms/generate/skeleton/cells.h vms/generate/operation.c)
OBJECTS += $(BUILD)/objects/fingerprint.o

$(BUILD)/objects/fingerprint.o: $(MINING_SOURCES)
	@mkdir -p $(@D)
	@echo 'const char source_fingerprint[] = "'"$$(cat $^ | md5sum | cut -c-32)"'";' | \
		$(CC) $(CFLAGS) -xc -c - -o $@

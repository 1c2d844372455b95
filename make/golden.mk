# The bytes, steps and direct cells of every workload on every shipped ISA. `make test-golden` fails
# if any has changed, and `make golden` records them anew.

GOLDEN := tests/golden/figures.txt
RECORD_GOLDEN = VMDUEL_CACHE=$(abspath $(BUILD))/test-cache $(BUILD)/record-golden >$(BUILD)/figures.txt

.PHONY: golden test test-golden
test: test-golden

test-golden: $(BUILD)/record-golden all
	$(call step,TEST,golden) $(RECORD_GOLDEN)
	@diff -U0 $(GOLDEN) $(BUILD)/figures.txt || \
		{ echo "If these changes are meant, run make golden." >&2; exit 1; }

golden: $(BUILD)/record-golden all
	$(call step,RECORD,$(GOLDEN)) $(RECORD_GOLDEN)
	@cp $(BUILD)/figures.txt $(GOLDEN)

$(BUILD)/record-golden: $(BUILD)/objects/tests/golden/record.o $(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)

# `make patterns` mines the patterns that get handlers in direct dispatch, and rewrites their list.

.PHONY: patterns
patterns: $(BUILD)/patterns
	$(call step,MINE,vms/direct/patterns.txt) $< > $<.txt && mv $<.txt vms/direct/patterns.txt

$(BUILD)/patterns: $(BUILD)/objects/tools/patterns/patterns.o $(BUILD)/libvmduel.a | $(BUILD)/share
	$(LINK)

# Measurements of the method itself, for a quiet machine; docs/method.md says what each shows.

TRUST_CHECKS := same slowdown layouts kills history

.PHONY: $(TRUST_CHECKS:%=trust-%)
$(TRUST_CHECKS:%=trust-%): trust-%: all
	@PATH="$(abspath $(BUILD)):$$PATH" tools/trust/$*.sh

"""How good next pieces are, beside three simpler ways of choosing them."""

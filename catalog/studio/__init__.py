"""A teacher's pupils: their records, what is assigned to them, and the accounts that join them."""

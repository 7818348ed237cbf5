"""The third tier: a person reads a few claims, and their labels give an estimate for all."""

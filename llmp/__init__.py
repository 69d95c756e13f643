"""Turn a task typed in prose into a plan that is proven to work."""

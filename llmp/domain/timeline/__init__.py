"""One real timeline. Every time is resolved here, once, before the rules run."""

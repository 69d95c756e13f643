"""What can be learnt about a problem without searching for a plan."""

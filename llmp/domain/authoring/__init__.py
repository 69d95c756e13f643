"""Help for a domain's author: a first folder, and every fault in one."""

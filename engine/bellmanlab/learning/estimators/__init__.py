"""What a learner changes as it goes: a table, traces over a table, or weights. Each gives results a snapshot."""

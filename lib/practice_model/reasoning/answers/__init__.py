"""What the simulator says in words: results, recall, the almanac and declines."""

"""Source that is copied into a learner's agent.py, and runs there without Looplab."""

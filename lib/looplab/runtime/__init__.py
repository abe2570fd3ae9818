"""The running cell: its limits, Stop, questions for the learner, databases and error hints."""

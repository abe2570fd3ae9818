"""`pyfetch`, and what stands between it and a model: routing, faults and role play."""

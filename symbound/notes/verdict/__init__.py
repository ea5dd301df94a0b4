"""The fifth stage: the shared prover and refuter gather evidence, and one policy says what to make of it."""

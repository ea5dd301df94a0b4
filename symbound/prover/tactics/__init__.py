"""The ways to prove a goal with binders. `prover.search` says what a tactic is, `prover.strategy` orders them."""

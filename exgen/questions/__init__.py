"""What question types are made with: dice, steps, stories and fairness."""

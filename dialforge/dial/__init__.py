"""What a dial says: states, scales, pointer angles, answers and the steps that lead to them."""

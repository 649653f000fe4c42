"""Reading what a visitor typed: its words, sums, budgets and pointers. Imports no Django."""

"""Write a dataset again in the layout of another tool. Every format streams."""

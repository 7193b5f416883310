"""The three ways to count the tilings of a Cover, and the sampling that prices them."""

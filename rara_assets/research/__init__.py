"""Answers worked out from the tables: securities, adjusted prices, facts and the panel."""

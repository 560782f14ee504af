"""FINRA Reg SHO daily short sale volume."""

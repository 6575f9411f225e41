"""The corpus: its database, and everything that goes in or comes out."""

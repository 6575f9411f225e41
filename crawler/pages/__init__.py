"""HTML in, dataclasses out: no network and no database."""

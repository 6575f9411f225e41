"""The `scrapy` commands. Scrapy imports them all on every start, so each loads its work late."""

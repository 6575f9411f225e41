"""Scrapy's way in to a crawl and a probe."""

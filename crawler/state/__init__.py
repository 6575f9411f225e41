"""What a crawl keeps in the database. Every function works inside its caller's transaction."""

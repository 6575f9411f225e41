"""From an address to a page, with good manners. Nothing here touches the database."""

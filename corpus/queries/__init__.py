"""A linguist's questions: keywords, frequencies and concordances."""

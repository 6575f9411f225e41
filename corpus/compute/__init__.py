"""Running heavy work: spread over cores or a cluster, and cached on disk."""

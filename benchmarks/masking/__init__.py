"""What masking finds and misses. Run it with `python -m benchmarks.masking`."""

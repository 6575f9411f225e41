"""Speed and accuracy, measured beside baselines. See docs/benchmarks.md."""

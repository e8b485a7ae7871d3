"""Measurements that are run from a clone. They are not installed."""
